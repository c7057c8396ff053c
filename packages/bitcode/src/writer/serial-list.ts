/** A list of types or constants that finds an item by its serial number, several times faster than a `Map` would. */
export class SerialList<T extends { readonly serial: number }> {
  readonly items: T[] = [];
  /** By serial number. An entry counts only if `items` confirms it, so none ever needs clearing. */
  private indices = new Int32Array(16);

  /** -1 if it is not in the list. */
  indexOf(item: T): number {
    const { serial } = item;
    const index = serial < this.indices.length ? this.indices[serial]! : 0;
    return index < this.items.length && this.items[index] === item ? index : -1;
  }

  /** Gives its index. */
  add(item: T): number {
    const { indices } = this;
    const { serial } = item;
    if (serial >= indices.length) {
      this.indices = new Int32Array(serial * 2);
      this.indices.set(indices);
    }
    this.indices[serial] = this.items.length;
    return this.items.push(item) - 1;
  }
}
