/** A number for each type or constant, 0 at first. Indexing by serial number is several times faster than a `Map`. */
export class SerialTable {
  private numbers = new Int32Array(256);

  get(serial: number): number {
    return serial < this.numbers.length ? this.numbers[serial]! : 0;
  }

  set(serial: number, number: number): number {
    if (serial >= this.numbers.length) {
      const { numbers } = this;
      this.numbers = new Int32Array(serial * 2);
      this.numbers.set(numbers);
    }
    this.numbers[serial] = number;
    return number;
  }
}
