import { IrError, textOfBytes } from "@wyrm/ir-core";

/** A stretch of a file. Every read is checked, and every error has a position in the whole file. */
export class Region {
  readonly bytes: Uint8Array;
  readonly fileName: string;
  /** Where it starts in the file. */
  readonly offset: number;
  /** A noun phrase for errors. */
  readonly name: string;
  readonly isBigEndian: boolean;

  constructor(bytes: Uint8Array, fileName: string, offset = 0, name = "the file", isBigEndian = false) {
    this.bytes = bytes;
    this.fileName = fileName;
    this.offset = offset;
    this.name = name;
    this.isBigEndian = isBigEndian;
  }

  get length(): number {
    return this.bytes.length;
  }

  /** The same bytes, read in another byte order. */
  ordered(isBigEndian: boolean): Region {
    return new Region(this.bytes, this.fileName, this.offset, this.name, isBigEndian);
  }

  part(start: number, length: number, name: string): Region {
    this.need(start, length, name);
    const bytes = this.bytes.subarray(start, start + length);
    return new Region(bytes, this.fileName, this.offset + start, name, this.isBigEndian);
  }

  /** The part from `start` to the end. */
  rest(start: number, name: string): Region {
    return this.part(start, Math.max(this.length - start, 0), name);
  }

  /** Where one of its parts ends. */
  endOf(part: Region): number {
    return part.offset + part.length - this.offset;
  }

  /** The `count` entries of a table. */
  *entries(start: number, count: number, entrySize: number, name: string): IterableIterator<Region> {
    this.need(start, count * entrySize, `a table of ${count} entries`);
    for (let i = 0; i < count; i++) yield this.part(start + i * entrySize, entrySize, name);
  }

  /** An unsigned integer of `size` bytes. It is rounded above 2^53, which no sound offset reaches. */
  uint(start: number, size: number): number {
    this.need(start, size, "a field");
    let value = 0;
    for (let i = 0; i < size; i++) value = value * 256 + this.bytes[start + (this.isBigEndian ? i : size - 1 - i)]!;
    return value;
  }

  /** The text in a field of `size` bytes, up to any zero. */
  text(start: number, size: number): string {
    const { bytes } = this.part(start, size, "a name");
    const end = bytes.indexOf(0);
    return textOfBytes(end < 0 ? bytes : bytes.subarray(0, end));
  }

  /** Whether it has these characters, each taken as a byte, at `start`. */
  has(text: string, start = 0): boolean {
    for (let i = 0; i < text.length; i++) if (this.bytes[start + i] !== text.charCodeAt(i)) return false;
    return true;
  }

  error(start: number, problem: string, kind: IrError["kind"] = "invalid"): IrError {
    return new IrError(kind, { file: this.fileName, bit: (this.offset + Math.min(start, this.length)) * 8 }, problem);
  }

  private need(start: number, length: number, what: string): void {
    if (start + length <= this.length) return;
    throw this.error(start, `${what} needs ${length} bytes from byte ${start}, but ${this.name} has ${this.length}`);
  }
}
