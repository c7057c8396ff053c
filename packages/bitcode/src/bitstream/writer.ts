/**
 * Writes LLVM's bitstream container: nested blocks of records. It knows nothing of IR.
 *
 * Push a record's operands, then `emit` it. The writer takes the first of the block's abbreviations that fits, or
 * none, so abbreviations are pure data and one that does not fit can never spoil a record.
 */
import { bytesOfText } from "@wyrm/ir-core";
import { BitSink } from "./bit-sink.ts";
import {
  ARRAY,
  BLOB,
  BLOCK_INFO,
  CHAR6,
  CHAR6_ALPHABET,
  DEFINE_ABBREVIATION,
  END_BLOCK,
  ENTER_BLOCK,
  FIRST_ABBREVIATION,
  FIXED,
  LITERAL,
  SET_BLOCK_ID,
  UNABBREVIATED_RECORD,
  VARIABLE,
} from "./format.ts";

const CHAR6_INDEXES = Int8Array.from({ length: 128 }, (_, code) => CHAR6_ALPHABET.indexOf(String.fromCharCode(code)));

export interface Field {
  readonly encoding: number;
  /** The width, or a literal's value. */
  readonly value: number;
  /** An operand fits if its bits under `mask` are `expected`. A `char6` needs a further check. */
  readonly mask: number;
  readonly expected: number;
}

const field = (encoding: number, value: number, mask = 0, expected = 0): Field => ({ encoding, value, mask, expected });

export const literal = (value: number): Field => field(LITERAL, value, -1, value);
/** At most 31 bits. */
export const fixed = (width: number): Field => field(FIXED, width, -1 << width);
export const variable = (width: number): Field => field(VARIABLE, width);
/** Only for the elements of an array. */
export const char6: Field = field(CHAR6, 6, -1 << 7);
export const blob: Field = field(BLOB, 0);

/** The layout of a record: some single operands, and perhaps a `rest`, which is a blob or an array's element. */
export interface Abbreviation {
  readonly code: number;
  readonly scalars: readonly Field[];
  readonly rest: Field | null;
}

export function abbreviation(code: number, scalars: readonly Field[], rest: Field | null = null): Abbreviation {
  return { code, scalars, rest };
}

/** A kind of block and its abbreviations. */
export class BlockLayout {
  readonly id: number;
  readonly abbreviations: readonly Abbreviation[];
  readonly abbreviationWidth: number;
  /** For each record code, the indices of its abbreviations. */
  readonly candidates: readonly (readonly number[])[];

  constructor(id: number, abbreviations: readonly Abbreviation[] = []) {
    const codeLimit = Math.max(-1, ...abbreviations.map(({ code }) => code)) + 1;
    const candidates = Array.from({ length: codeLimit }, (): number[] => []);
    for (const [index, { code }] of abbreviations.entries()) candidates[code]!.push(index);
    this.id = id;
    this.abbreviations = abbreviations;
    this.abbreviationWidth = 32 - Math.clz32(FIRST_ABBREVIATION - 1 + abbreviations.length);
    this.candidates = candidates;
  }
}

export class BitstreamWriter {
  private readonly sink = new BitSink();
  private layout = new BlockLayout(-1);
  /** For each open block, the one around it and the byte offset of its contents. */
  private readonly openBlocks: { outer: BlockLayout; start: number }[] = [];
  private describedBlocks: readonly BlockLayout[] = [];
  /** The operands pushed so far, as two words each. `high` is all zero unless `isWide`. */
  private low = new Int32Array(64);
  private high = new Int32Array(64);
  private isWide = false;
  private count = 0;

  /** All that has been written, padded to a word. It is a view, good until the next write. */
  finish(): Uint8Array {
    return this.sink.finish();
  }

  writeMagic(word: number): void {
    this.sink.setWord(this.sink.reserveWord(), word);
  }

  /** Adds what a `branch` has written. */
  append(bytes: Uint8Array): void {
    this.sink.bytes(bytes);
  }

  /** A second writer, for what is ready early. It must be appended just after a block, and end with one. */
  branch(): BitstreamWriter {
    const branch = new BitstreamWriter();
    branch.layout = this.layout;
    branch.describedBlocks = this.describedBlocks;
    return branch;
  }

  enterBlock(layout: BlockLayout): void {
    const { sink } = this;
    sink.fixed(ENTER_BLOCK, this.layout.abbreviationWidth);
    sink.variable(layout.id, 8);
    sink.variable(layout.abbreviationWidth, 4);
    this.openBlocks.push({ outer: this.layout, start: sink.reserveWord() + 4 });
    this.layout = layout;
    if (!this.describedBlocks.includes(layout)) this.define(layout);
  }

  leaveBlock(): void {
    const { sink } = this;
    const { outer, start } = this.openBlocks.pop()!;
    sink.fixed(END_BLOCK, this.layout.abbreviationWidth);
    sink.setWord(start - 4, (sink.align() - start) / 4);
    this.layout = outer;
  }

  /** Defines the abbreviations of blocks that occur many times, once for all of them. */
  writeBlockInfo(layouts: readonly BlockLayout[]): void {
    this.enterBlock(new BlockLayout(BLOCK_INFO));
    for (const layout of layouts) {
      this.push(layout.id);
      this.emit(SET_BLOCK_ID);
      this.define(layout);
    }
    this.leaveBlock();
    this.describedBlocks = layouts;
  }

  /** An operand of 32 bits. A negative one stands for its two's complement. */
  push(operand: number): void {
    if (this.count === this.low.length) this.grow();
    this.low[this.count++] = operand;
  }

  /** An operand of 64 bits. A negative one stands for its two's complement. */
  push64(operand: number | bigint): void {
    const isNumber = typeof operand === "number";
    const high = isNumber ? Math.floor(operand / 2 ** 32) : Number(BigInt.asIntN(32, operand >> 32n));
    this.push(isNumber ? operand : Number(BigInt.asIntN(32, operand)));
    if (high === 0) return;
    this.high[this.count - 1] = high;
    this.isWide = true;
  }

  pushAll(operands: ArrayLike<number>): void {
    while (this.count + operands.length > this.low.length) this.grow();
    this.low.set(operands, this.count);
    this.count += operands.length;
  }

  /** One operand for each byte of a string. */
  pushText(text: string): void {
    // Names are short and nearly always ASCII, for which a call to the encoder costs several times as much.
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code >= 0x80) {
        this.pushAll(bytesOfText(text.slice(i)));
        return;
      }
      this.push(code);
    }
  }

  /** Writes a record that has nothing but a string. */
  emitText(code: number, text: string): void {
    this.pushText(text);
    this.emit(code);
  }

  /** Writes a record of the operands pushed since the last. */
  emit(code: number): void {
    const index = this.isWide ? -1 : this.fittingAbbreviation(code);
    if (index < 0) this.writeUnabbreviated(code);
    else this.writeAbbreviated(index);
    this.count = 0;
  }

  /** Writes a record that ends in a blob, for which the block must have an abbreviation. */
  emitBlob(code: number, ...parts: Uint8Array[]): void {
    this.writeAbbreviated(this.layout.candidates[code]![0]!);
    this.count = 0;
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    this.sink.variable(length, 6);
    for (const part of parts) this.sink.bytes(part);
  }

  private grow(): void {
    const { low, high } = this;
    this.low = new Int32Array(low.length * 2);
    this.high = new Int32Array(low.length * 2);
    this.low.set(low);
    if (this.isWide) this.high.set(high);
  }

  private fittingAbbreviation(code: number): number {
    const { candidates, abbreviations } = this.layout;
    if (code >= candidates.length) return -1;
    const indices = candidates[code]!;
    for (let i = 0; i < indices.length; i++) if (this.operandsFit(abbreviations[indices[i]!]!)) return indices[i]!;
    return -1;
  }

  private operandsFit({ scalars, rest }: Abbreviation): boolean {
    const { low, count } = this;
    if (rest === null ? count !== scalars.length : count < scalars.length) return false;
    for (let i = 0; i < scalars.length; i++) if ((low[i]! & scalars[i]!.mask) !== scalars[i]!.expected) return false;
    return rest === null || rest.encoding === VARIABLE || this.elementsFit(scalars.length, rest);
  }

  private elementsFit(start: number, { encoding, mask }: Field): boolean {
    const { low, count } = this;
    for (let i = start; i < count; i++) {
      if ((low[i]! & mask) !== 0 || (encoding === CHAR6 && CHAR6_INDEXES[low[i]!]! < 0)) return false;
    }
    return encoding !== BLOB;
  }

  private writeAbbreviated(index: number): void {
    const { sink, layout, low, count } = this;
    const { scalars, rest } = layout.abbreviations[index]!;
    sink.fixed(FIRST_ABBREVIATION + index, layout.abbreviationWidth);
    for (let i = 0; i < scalars.length; i++) {
      const { encoding, value: width } = scalars[i]!;
      if (encoding !== LITERAL) sink.field(low[i]!, width, encoding === VARIABLE ? width - 1 : width);
    }
    if (rest === null || rest === blob) return;
    if (rest === char6) for (let i = scalars.length; i < count; i++) low[i] = CHAR6_INDEXES[low[i]!]!;
    sink.array(low, scalars.length, count, rest.value, rest.encoding === VARIABLE ? rest.value - 1 : rest.value);
  }

  private writeUnabbreviated(code: number): void {
    const { sink, low, high, count } = this;
    sink.fixed(UNABBREVIATED_RECORD, this.layout.abbreviationWidth);
    sink.variable(code, 6);
    if (!this.isWide) {
      sink.array(low, 0, count, 6, 5);
      return;
    }
    sink.variable(count, 6);
    for (let i = 0; i < count; i++) sink.variable64(low[i]!, high[i]!, 6);
    high.fill(0, 0, count);
    this.isWide = false;
  }

  private define({ abbreviations }: BlockLayout): void {
    const { sink } = this;
    for (const { code, scalars, rest } of abbreviations) {
      const fields = [literal(code), ...scalars];
      if (rest !== null && rest !== blob) fields.push(field(ARRAY, 0));
      if (rest !== null) fields.push(rest);
      sink.fixed(DEFINE_ABBREVIATION, this.layout.abbreviationWidth);
      sink.variable(fields.length, 5);
      for (const { encoding, value } of fields) {
        sink.fixed(encoding === LITERAL ? 1 : 0, 1);
        if (encoding === LITERAL) sink.variable(value, 8);
        else sink.fixed(encoding, 3);
        if (encoding === FIXED || encoding === VARIABLE) sink.variable(value, 5);
      }
    }
  }
}
