/**
 * Reads LLVM's bitstream container: nested blocks of records. It knows nothing of IR.
 *
 * `next` steps over a block and leaves its extent in `block`. `enter` goes into that block, at once or at any later
 * time, and when the block ends, reading goes on from where it was entered. So skipping is free and lazy reading
 * needs nothing more.
 */
import { type ErrorKind, IrError } from "@wyrm/ir-core";
import { invalid } from "@wyrm/ir-core/internal";
import { type Abbreviation, NO_ABBREVIATION, readAbbreviation, readRecord } from "./abbreviation-reader.ts";
import { BitCursor } from "./bit-cursor.ts";
import {
  BLOCK_INFO,
  DEFINE_ABBREVIATION,
  END_BLOCK,
  ENTER_BLOCK,
  FIRST_ABBREVIATION,
  SET_BLOCK_ID,
  UNABBREVIATED_RECORD,
} from "./format.ts";
import { BitstreamRecord } from "./record.ts";

/** What `next` met. `end` is the end of the current block or, outside all blocks, of the bytes. */
export type Entry = "record" | "block" | "end";

/** Where a block lies. */
export interface BlockExtent {
  readonly id: number;
  readonly abbreviationWidth: number;
  /** Byte offsets of its contents, after the header. */
  readonly start: number;
  readonly end: number;
}

/** Where an entry is, for an error that is found later. */
export interface EntryPlace {
  /** In bits. */
  readonly offset: number;
  /** -1 outside all blocks. */
  readonly blockId: number;
  /** -1 for an entry that is not a record. */
  readonly code: number;
}

/** Names for the blocks and records that errors mention. */
interface BitstreamNames {
  block(id: number): string | undefined;
  record(blockId: number, code: number): string | undefined;
}

interface BitstreamOptions {
  readonly fileName?: string;
  /** The byte offset of these bytes in their file, for the positions in errors. */
  readonly baseOffset?: number;
  readonly names?: BitstreamNames;
}

interface Scope {
  readonly block: BlockExtent;
  /** The abbreviations that block info gives this kind of block, and those that it defines itself. */
  readonly inherited: readonly Abbreviation[];
  readonly own: Abbreviation[];
  readonly outer: Scope | null;
  readonly returnPosition: number;
}

const MAGIC_BYTES = 4;
const NO_ABBREVIATIONS: readonly Abbreviation[] = [];

export class BitstreamReader {
  /** The record that `next` met last. Its contents change with the next one. */
  readonly record = new BitstreamRecord();
  /** The block that `next` met last. */
  block: BlockExtent;
  /** The abbreviation id of the last entry; 3 for a record that uses none. */
  abbreviationId = 0;
  private readonly cursor: BitCursor;
  private readonly options: BitstreamOptions;
  private readonly baseBit: number;
  private readonly topLevel: Scope;
  private scope: Scope;
  private entryPosition = 0;
  private blockInfo = new Map<number, Abbreviation[]>();
  /** Inside block info, the list that definitions go to. */
  private describedAbbreviations: Abbreviation[] | null = null;

  /** Starts after the four bytes of the magic number, which are the caller's to check. */
  constructor(bytes: Uint8Array, options: BitstreamOptions = {}) {
    this.cursor = new BitCursor(bytes);
    this.options = options;
    this.baseBit = (options.baseOffset ?? 0) * 8;
    this.block = { id: -1, abbreviationWidth: 2, start: MAGIC_BYTES, end: bytes.length };
    this.topLevel = { block: this.block, inherited: NO_ABBREVIATIONS, own: [], outer: null, returnPosition: 0 };
    this.scope = this.topLevel;
    this.cursor.seek(MAGIC_BYTES);
  }

  /** The bit of the bytes at which the next entry starts. */
  get position(): number {
    return this.cursor.position;
  }

  /** The bit of the file at which the last entry started. */
  get offset(): number {
    return this.entryPosition;
  }

  /** Where the last entry is. */
  get place(): EntryPlace {
    const code = this.abbreviationId >= UNABBREVIATED_RECORD ? this.record.code : -1;
    return { offset: this.entryPosition, blockId: this.scope.block.id, code };
  }

  /** Reads up to and including the next record, block or end. Definitions of abbreviations are taken in on the way. */
  next(): Entry {
    try {
      return this.readEntry();
    } catch (error) {
      throw this.placed(error);
    }
  }

  /** Reads the next record of the current block, stepping over inner blocks. False at its end. */
  nextRecord(): boolean {
    let entry = this.next();
    while (entry === "block") entry = this.next();
    return entry === "record";
  }

  /** Goes into a block. Entering block info replaces what any earlier block info said. */
  enter(block: BlockExtent = this.block): void {
    if (block.id === BLOCK_INFO) {
      this.blockInfo = new Map();
      this.describedAbbreviations = null;
    }
    const inherited = this.blockInfo.get(block.id) ?? NO_ABBREVIATIONS;
    this.scope = { block, inherited, own: [], outer: this.scope, returnPosition: this.cursor.position };
    this.cursor.seek(block.start);
  }

  /** Leaves the current block without reading the rest of it. */
  abandonBlock(): void {
    const { outer, returnPosition } = this.scope;
    this.scope = outer ?? this.topLevel;
    this.cursor.seekBit(returnPosition);
  }

  /** Takes in the block info that `next` has just met. */
  readBlockInfo(): void {
    this.enter();
    while (this.nextRecord());
  }

  /** An error at an entry, by default the last, which names its block and record. */
  error(problem: string, kind: ErrorKind = "invalid", { offset, blockId, code }: EntryPlace = this.place): IrError {
    const { fileName: file = "<bitcode>", names } = this.options;
    const record = code < 0 ? "" : `, record ${names?.record(blockId, code) ?? code}`;
    const where = blockId < 0 ? "" : ` (in block ${names?.block(blockId) ?? blockId}${record})`;
    return new IrError(kind, { file, bit: offset }, problem + where);
  }

  /** Puts an `IrError` that has no position at an entry, by default the last. Anything else comes back unchanged. */
  placed(error: unknown, place: EntryPlace = this.place): unknown {
    return error instanceof IrError && error.at === null ? this.error(error.problem, error.kind, place) : error;
  }

  private readEntry(): Entry {
    const { cursor, scope } = this;
    const { abbreviationWidth, end } = scope.block;
    for (;;) {
      this.entryPosition = cursor.position + this.baseBit;
      if (scope.outer === null && cursor.position + 32 > end * 8) return "end";
      const id = cursor.fixed(abbreviationWidth);
      this.abbreviationId = id;
      if (id === END_BLOCK) return this.leave();
      if (id === ENTER_BLOCK) return this.stepOverBlock();
      if (id === DEFINE_ABBREVIATION) this.define(readAbbreviation(cursor, end));
      else readRecord(cursor, end, id === UNABBREVIATED_RECORD ? NO_ABBREVIATION : this.layoutOf(id), this.record);
      if (cursor.position > end * 8) throw invalid("the block ends in the middle of an entry");
      if (cursor.hasOverlongValue) throw invalid("expected a value of at most 64 bits, found a longer one");
      if (id === DEFINE_ABBREVIATION) continue;
      if (scope.block.id === BLOCK_INFO) this.noteBlockInfoRecord();
      return "record";
    }
  }

  private layoutOf(id: number): Abbreviation {
    const { inherited, own } = this.scope;
    const index = id - FIRST_ABBREVIATION;
    if (index < inherited.length) return inherited[index]!;
    if (index - inherited.length < own.length) return own[index - inherited.length]!;
    this.abbreviationId = DEFINE_ABBREVIATION;
    throw invalid(`abbreviation ${id} is used but not defined`);
  }

  private define(abbreviation: Abbreviation): void {
    const list = this.scope.block.id === BLOCK_INFO ? this.describedAbbreviations : this.scope.own;
    if (list === null) throw invalid("block info defines an abbreviation before it says for which block");
    list.push(abbreviation);
  }

  private noteBlockInfoRecord(): void {
    const { record, blockInfo } = this;
    if (record.code !== SET_BLOCK_ID) return;
    if (record.count === 0) throw invalid("expected a block id, found an empty record");
    const id = record.number(0);
    this.describedAbbreviations = blockInfo.get(id) ?? [];
    blockInfo.set(id, this.describedAbbreviations);
  }

  private stepOverBlock(): Entry {
    const { cursor, scope } = this;
    const id = cursor.variableNumber(8);
    const abbreviationWidth = cursor.variableNumber(4);
    const start = cursor.align() + 4;
    const length = (cursor.fixed(32) >>> 0) * 4;
    const name = (): string => `block ${this.options.names?.block(id) ?? id}`;
    if (start + length > scope.block.end) {
      const left = Math.max(scope.block.end - start, 0);
      const within = scope.outer === null ? "the file, which may have been cut short" : "the enclosing block";
      throw invalid(`${name()} needs ${length} bytes, but only ${left} are left in ${within}`);
    }
    if (abbreviationWidth < 1 || abbreviationWidth > 31) {
      throw invalid(`${name()} cannot have abbreviation ids of ${abbreviationWidth} bits`);
    }
    this.block = { id, abbreviationWidth, start, end: start + length };
    cursor.seek(start + length);
    return "block";
  }

  private leave(): Entry {
    const { cursor } = this;
    const { block, outer } = this.scope;
    if (outer === null) throw invalid("expected a block, found the end of one that never began");
    const length = cursor.align() - block.start;
    if (length !== block.end - block.start) {
      throw invalid(`the block ends after ${length} bytes, but its header says ${block.end - block.start}`);
    }
    this.abandonBlock();
    return "end";
  }
}
