/** Numbers things from 0, in the order in which they are first asked for. */
export class Numbering<T> {
  readonly items: T[] = [];
  /** Made on first need, since most of those that a function has stay empty. */
  private ids: Map<T, number> | null = null;

  constructor(first: readonly T[] = []) {
    for (const item of first) this.idOf(item);
  }

  idOf(item: T): number {
    this.ids ??= new Map();
    let id = this.ids.get(item);
    if (id === undefined) {
      id = this.items.push(item) - 1;
      this.ids.set(item, id);
    }
    return id;
  }
}
