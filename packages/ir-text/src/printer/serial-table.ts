/** Facts about types and constants. Indexing by serial number is several times faster than a `Map`. */
export class SerialTable<T> {
  /** One more than the index in `entries`, or 0. */
  private places = new Int32Array(256);
  private readonly entries: T[] = [];

  get(serial: number): T | undefined {
    const place = serial < this.places.length ? this.places[serial]! : 0;
    return place === 0 ? undefined : this.entries[place - 1];
  }

  set(serial: number, entry: T): T {
    if (serial >= this.places.length) {
      const { places } = this;
      this.places = new Int32Array(serial * 2);
      this.places.set(places);
    }
    this.places[serial] = this.entries.push(entry);
    return entry;
  }
}
