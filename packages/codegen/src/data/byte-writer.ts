import { bytesOfText, IrError } from "@wyrm/ir-core";

/** Offsets stay within what 32-bit integer arithmetic and every engine's arrays can hold. */
const MAX_LENGTH = 2 ** 31 - 1;
/** Below this a loop is quicker than making a view to copy from. */
const SHORT_COPY = 96;

/** Little-endian bytes that grow at the end. Every byte past `length` is zero. */
export class ByteWriter {
  bytes: Uint8Array;
  length = 0;

  constructor(capacity = 64) {
    this.bytes = new Uint8Array(capacity);
  }

  /** Makes room for `count` more bytes, and gives the array to write them in. */
  reserve(count: number): Uint8Array {
    const needed = this.length + count;
    if (needed <= this.bytes.length) return this.bytes;
    if (needed > MAX_LENGTH) throw new IrError("unsupported", null, "the output would need 2 GB or more");
    const larger = new Uint8Array(Math.min(MAX_LENGTH, Math.max(needed, this.bytes.length * 2)));
    larger.set(this.bytes);
    this.bytes = larger;
    return larger;
  }

  u8(value: number): void {
    this.reserve(1)[this.length++] = value;
  }

  u16(value: number): void {
    this.integer(2, value);
  }

  u32(value: number): void {
    this.zeros(4);
    this.setU32(this.length - 4, value);
  }

  u64(value: number): void {
    this.zeros(8);
    this.setU32(this.length - 8, value);
    this.setU32(this.length - 4, Math.floor(value / 2 ** 32));
  }

  setU32(at: number, value: number): void {
    const { bytes } = this;
    bytes[at] = value;
    bytes[at + 1] = value >> 8;
    bytes[at + 2] = value >> 16;
    bytes[at + 3] = value >> 24;
  }

  /** The low `size` bytes of the value in two's complement. */
  integer(size: number, value: number | bigint): void {
    this.zeros(size);
    this.setInteger(this.length - size, size, value);
  }

  setInteger(at: number, size: number, value: number | bigint): void {
    const { bytes } = this;
    if (typeof value === "number") {
      for (let i = 0, rest = value; i < size; i++, rest = Math.floor(rest / 256)) bytes[at + i] = rest;
    } else if (size <= 16) {
      for (let i = 0, rest = value; i < size; i++, rest >>= 8n) bytes[at + i] = Number(rest & 0xffn);
    } else {
      // By halves, so that a very wide integer is not shifted once for each of its bytes.
      const half = size >> 1;
      this.setInteger(at, half, BigInt.asUintN(half * 8, value));
      this.setInteger(at + half, size - half, value >> BigInt(half * 8));
    }
  }

  /** LEB128 of a value below 2^32. */
  unsignedLeb(value: number): void {
    let rest = value;
    for (; rest > 0x7f; rest >>>= 7) this.u8(rest | 0x80);
    this.u8(rest);
  }

  /** LEB128 of a signed 32-bit value. */
  signedLeb(value: number): void {
    let rest = value;
    for (; rest < -0x40 || rest > 0x3f; rest >>= 7) this.u8(rest | 0x80);
    this.u8(rest & 0x7f);
  }

  zeros(count: number): void {
    this.reserve(count);
    this.length += count;
  }

  alignTo(alignment: number): void {
    this.zeros(alignUp(this.length, alignment) - this.length);
  }

  append(source: ArrayLike<number>): void {
    this.reserve(source.length).set(source, this.length);
    this.length += source.length;
  }

  copy(source: Uint8Array, start: number, end: number): void {
    const bytes = this.reserve(end - start);
    if (end - start > SHORT_COPY) bytes.set(source.subarray(start, end), this.length);
    else for (let from = start, to = this.length; from < end; ) bytes[to++] = source[from++]!;
    this.length += end - start;
  }

  /** The bytes that a name stands for, then a zero. */
  terminatedString(text: string): void {
    const bytes = this.reserve(text.length + 1);
    let seen = 0;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      bytes[this.length + i] = code;
      seen |= code;
    }
    if (seen < 0x80) this.length += text.length;
    else this.append(bytesOfText(text));
    this.u8(0);
  }

  clear(): void {
    this.bytes.fill(0, 0, this.length);
    this.length = 0;
  }

  /** What has been written. It shares memory with the writer. */
  view(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }
}

export const alignUp = (offset: number, alignment: number): number => Math.ceil(offset / alignment) * alignment;
