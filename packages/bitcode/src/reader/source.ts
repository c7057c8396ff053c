import { type Context, IrError, type Module, type Release, type Type } from "@wyrm/ir-core";
import { invalid, type RawOrigin } from "@wyrm/ir-core/internal";
import type { BitstreamReader, Entry } from "../bitstream/reader.ts";
import type { BitstreamRecord } from "../bitstream/record.ts";
import type { Encoding } from "../format/encodings.ts";

/** What any file may spend beyond one unit for each of its bits. */
const FREE_ALLOWANCE = 2 ** 20;

/**
 * The stream and the module that it is read into, with a cursor over the operands of the current record. Errors are
 * thrown with no position, and get that of the current record on their way out.
 */
export class Source {
  readonly stream: BitstreamReader;
  readonly record: BitstreamRecord;
  readonly module: Module;
  readonly origin: RawOrigin;
  readonly context: Context;
  /** The release that the file names as its producer, or null. */
  readonly release: Release | null;
  /** The format version of the module block. */
  version = 0;
  readonly types: Type[] = [];
  hasTypedPointers = false;
  /** The index of the next operand. */
  at = 0;
  private allowance: number;

  constructor(stream: BitstreamReader, module: Module, origin: RawOrigin, release: Release | null, byteCount: number) {
    this.stream = stream;
    this.record = stream.record;
    this.module = module;
    this.origin = origin;
    this.context = module.context;
    this.release = release;
    this.allowance = FREE_ALLOWANCE + byteCount * 8;
  }

  next(): Entry {
    this.at = 0;
    return this.stream.next();
  }

  nextRecord(): boolean {
    this.at = 0;
    return this.stream.nextRecord();
  }

  /** How many operands are left. */
  get remaining(): number {
    return this.record.count - this.at;
  }

  /** Steps over the next operand and gives its index. */
  step(): number {
    if (this.at >= this.record.count) throw this.tooShort();
    return this.at++;
  }

  /** The next operand, for a field of at most 32 bits. */
  take(): number {
    return this.record.low[this.step()]!;
  }

  /** As `take`, for a field that older releases did not write. */
  takeOr(absent: number): number {
    return this.at < this.record.count ? this.record.low[this.at++]! : absent;
  }

  /** All the operands that are left. */
  takeRest(): number[] {
    const rest: number[] = [];
    while (this.remaining > 0) rest.push(this.take());
    return rest;
  }

  /** The next operand, which says how many things follow in the record. */
  takeCount(): number {
    const count = this.record.number(this.step());
    if (count > this.remaining) throw invalid(`expected ${count} more operands, found ${this.remaining}`);
    return count;
  }

  /** The string that the next operands spell, by default all that are left. */
  takeText(length = this.remaining): string {
    this.at += length;
    return this.record.text(this.at - length, this.at);
  }

  /** A 64-bit integer whose sign is in the lowest bit. */
  takeSigned(): number | bigint {
    const index = this.step();
    const low = this.record.low[index]!;
    if (this.record.highWord(index) === 0) {
      if ((low & 1) === 0) return low >>> 1;
      // There is no negative zero, so its code stands for the one value whose magnitude does not fit.
      return low === 1 ? -(2n ** 63n) : -(low >>> 1);
    }
    const magnitude = this.record.bigint(index) >> 1n;
    return (low & 1) === 0 ? magnitude : -magnitude;
  }

  /** An unsigned integer in 64-bit words, least significant first, each written as by `takeSigned`. */
  takeWide(wordCount: number): bigint {
    const words: string[] = [];
    while (words.length < wordCount) {
      words.push(BigInt.asUintN(64, BigInt(this.takeSigned())).toString(16).padStart(16, "0"));
    }
    return BigInt(`0x0${words.reverse().join("")}`);
  }

  takeType(): Type {
    return this.type(this.take());
  }

  type(id: number): Type {
    return entryOf(this.types, id, "type");
  }

  /** The type of the address of something, which names it in a file with typed pointers. */
  pointerTo(pointee: Type, addressSpace: number): Type & { kind: "pointer" } {
    const { context } = this;
    return this.hasTypedPointers ? context.typedPointerType(pointee, addressSpace) : context.pointerType(addressSpace);
  }

  /** Accounts for objects that take no bits of their own, such as the arguments of a declaration. */
  spend(count: number, what: string): void {
    this.allowance -= count;
    if (this.allowance < 0) throw unsupported(`the file asks for far more ${what} than its size can explain`);
  }

  noteClue(spelling: string, since: Release, until: Release): void {
    this.origin.noteClue(spelling, since, until, this.stream.offset);
  }

  noteOmission(what: string, matters: boolean): void {
    this.origin.noteOmission(what, matters, this.stream.offset);
  }

  unknownRecord(): IrError {
    return unsupported(`no release from LLVM 3.0 to 22 has a record with code ${this.record.code} here`);
  }

  tooShort(): IrError {
    return invalid(`expected more than the record's ${this.record.count} operands`);
  }

  /** Refuses operands that nothing has read, which would be lost in silence. */
  expectEnd(): void {
    if (this.at < this.record.count) throw invalid(`expected ${this.at} operands, found ${this.record.count}`);
  }
}

export function unsupported(problem: string): IrError {
  return new IrError("unsupported", null, problem);
}

/** The entry that an id from the file names. */
export function entryOf<T>(table: readonly T[], id: number, what: string): T {
  if (id >= 0 && id < table.length) return table[id]!;
  throw invalid(`expected one of the ${table.length} ${what} ids defined so far, found ${id}`);
}

export function decode<T>(encoding: Encoding<T>, code: number, what: string): T {
  const value = encoding.decode(code);
  if (value === undefined) throw invalid(`expected the code of ${what}, found ${code}`);
  return value;
}

/** The bytes for an alignment's logarithm plus one, or 0 for none. */
export function alignmentOf(code: number): number {
  if (code <= 30) return (1 << code) >> 1;
  if (code > 33) throw invalid(`expected an alignment of at most 2^32, found 2^${code - 1}`);
  return 2 ** (code - 1);
}
