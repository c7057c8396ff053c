/** Numbers things from 0, in the order in which they are first asked for. */
export class Numbering<T> {
  readonly items: T[] = [];
  private readonly ids = new Map<T, number>();

  constructor(first: readonly T[] = []) {
    for (const item of first) this.idOf(item);
  }

  idOf(item: T): number {
    let id = this.ids.get(item);
    if (id === undefined) {
      id = this.items.push(item) - 1;
      this.ids.set(item, id);
    }
    return id;
  }
}
