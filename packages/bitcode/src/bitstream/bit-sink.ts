/** Packs fields of any width into little-endian 32-bit words. */
export class BitSink {
  /** Small enough at first for V8 to allocate it cheaply. */
  private buffer = new Uint8Array(64);
  /** In bytes, and always a multiple of 4. */
  private length = 0;
  /** The bits of the word that is not yet full. */
  private pending = 0;
  private pendingBits = 0;

  /** A field of 1 to 31 bits, which `value` must fit. */
  fixed(value: number, width: number): void {
    const { pendingBits } = this;
    const word = this.pending | (value << pendingBits);
    if (pendingBits + width < 32) {
      this.pending = word;
      this.pendingBits = pendingBits + width;
    } else {
      this.addWord(word);
      this.pending = value >>> (32 - pendingBits);
      this.pendingBits = pendingBits + width - 32;
    }
  }

  /** An unsigned 32-bit value, in chunks whose top bit says that another follows. */
  variable(value: number, width: number): void {
    this.field(value, width, width - 1);
  }

  /** `fixed` if each chunk has as many bits of `payload` as it is wide, and `variable` if it has one less. */
  field(value: number, width: number, payload: number): void {
    let rest = value;
    do {
      const chunk = rest & ~(-1 << payload);
      rest >>>= payload;
      this.fixed(rest === 0 ? chunk : chunk | (1 << payload), width);
    } while (rest !== 0);
  }

  /** A length, and then a `field` for each value. */
  array(values: Int32Array, start: number, end: number, width: number, payload: number): void {
    this.variable(end - start, 6);
    for (let i = start; i < end; i++) this.field(values[i]!, width, payload);
  }

  /** As `variable`, for a value of two words. */
  variable64(lowWord: number, highWord: number, width: number): void {
    const step = width - 1;
    let low = lowWord;
    for (let high = highWord; high !== 0; high >>>= step) {
      this.fixed((low & ((1 << step) - 1)) | (1 << step), width);
      low = (low >>> step) | (high << (32 - step));
    }
    this.variable(low, width);
  }

  /** Pads to a whole word, and gives the length in bytes. */
  align(): number {
    if (this.pendingBits > 0) this.addWord(this.pending);
    this.pending = 0;
    this.pendingBits = 0;
    return this.length;
  }

  /** Bytes, with padding to a word before and after. */
  bytes(bytes: Uint8Array): void {
    const start = this.align();
    this.length = start + Math.ceil(bytes.length / 4) * 4;
    if (this.length > this.buffer.length) this.grow();
    this.buffer.set(bytes, start);
  }

  /** Leaves an aligned word for `setWord` to fill, and gives its byte offset. */
  reserveWord(): number {
    const offset = this.align();
    this.addWord(0);
    return offset;
  }

  setWord(offset: number, word: number): void {
    const { buffer } = this;
    buffer[offset] = word;
    buffer[offset + 1] = word >> 8;
    buffer[offset + 2] = word >> 16;
    buffer[offset + 3] = word >> 24;
  }

  /** All that has been written, padded to a word. It is a view, good until the next write. */
  finish(): Uint8Array {
    const length = this.align();
    return this.buffer.subarray(0, length);
  }

  private addWord(word: number): void {
    this.length += 4;
    if (this.length > this.buffer.length) this.grow();
    this.setWord(this.length - 4, word);
  }

  private grow(): void {
    const { buffer } = this;
    this.buffer = new Uint8Array(Math.max(buffer.length * 2, this.length));
    this.buffer.set(buffer);
  }
}
