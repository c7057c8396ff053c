import { textOfBytes } from "@wyrm/ir-core";

const LONGEST_SPELLED_TEXT = 4096;

/**
 * The record that a reader met last. One object and its buffers serve every record, and each 64-bit operand is kept
 * as two words, so reading allocates nothing.
 */
export class BitstreamRecord {
  code = 0;
  /** How many operands it has. */
  count = 0;
  /** The lower 32 bits of each operand. What lies at `count` and beyond is stale. */
  low: Uint32Array = new Uint32Array(64);
  blob: Uint8Array | null = null;
  /** The index of the first operand that came from an abbreviation's array, or -1. */
  arrayStart = -1;
  /** The upper 32 bits of each operand; all zero unless `isWide`. */
  private high: Uint32Array = new Uint32Array(64);
  private isWide = false;
  private scratch = new Uint8Array(0);
  private readonly characters: number[] = [];

  /** Makes it an empty record. */
  clear(): void {
    if (this.isWide) this.high.fill(0, 0, this.count);
    this.isWide = false;
    this.count = 0;
    this.blob = null;
  }

  /** Makes room for `count` operands, keeping those that it has. */
  reserve(count: number): Uint32Array {
    if (count > this.low.length) {
      const { low, high } = this;
      this.low = new Uint32Array(Math.max(count, low.length * 2));
      this.high = new Uint32Array(this.low.length);
      this.low.set(low);
      if (this.isWide) this.high.set(high);
    }
    return this.low;
  }

  setHigh(index: number, word: number): void {
    this.high[index] = word;
    this.isWide = true;
  }

  /** The upper 32 bits of an operand. */
  highWord(index: number): number {
    return this.isWide ? this.high[index]! : 0;
  }

  /** An operand, rounded above 2^53. */
  number(index: number): number {
    const high = this.highWord(index);
    return high === 0 ? this.low[index]! : high * 2 ** 32 + this.low[index]!;
  }

  bigint(index: number): bigint {
    return (BigInt(this.highWord(index)) << 32n) | BigInt(this.low[index]!);
  }

  /** An operand: a number if it is a safe integer, otherwise a bigint. */
  exact(index: number): number | bigint {
    return this.highWord(index) < 2 ** 21 ? this.number(index) : this.bigint(index);
  }

  /** A copy of the lowest byte of some operands. */
  bytes(start = 0, end = this.count): Uint8Array {
    return new Uint8Array(this.low.subarray(start, end));
  }

  /** The lowest byte of each operand, then zeros up to `length`. It is good until the next call. */
  borrowBytes(length: number): Uint8Array {
    if (length > this.scratch.length) this.scratch = new Uint8Array(length * 2);
    const { scratch, low, count } = this;
    for (let i = 0; i < length; i++) scratch[i] = i < count ? low[i]! : 0;
    return scratch.subarray(0, length);
  }

  /** The string whose bytes are some operands. */
  text(start = 0, end = this.count): string {
    if (end - start > LONGEST_SPELLED_TEXT) return textOfBytes(this.bytes(start, end));
    // Names are short and nearly always ASCII, for which a call to the decoder costs several times as much.
    const { low, characters } = this;
    let seen = 0;
    characters.length = Math.max(end - start, 0);
    for (let i = start; i < end; i++) {
      characters[i - start] = low[i]! & 0xff;
      seen |= low[i]!;
    }
    return (seen & 0x80) === 0 ? String.fromCharCode(...characters) : textOfBytes(this.bytes(start, end));
  }
}
