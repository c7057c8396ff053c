import {
  type BasicBlock,
  type DebugRecord,
  type DIArgList,
  type IrFunction,
  type MetadataOperand,
  MetadataValue,
  type Value,
} from "@wyrm/ir-core";
import { invalid, RawInstruction, RawNode, rawInstruction } from "@wyrm/ir-core/internal";
import type { MetadataScope } from "./metadata-table.ts";
import type { Tables } from "./tables.ts";
import type { PooledValue } from "./value-table.ts";

/**
 * The ids within one function. Values continue from the module's: arguments, constants, then results. Metadata
 * continues likewise: the function's scope, the values that its instructions hold as metadata, then their lists.
 */
export class LocalTable {
  readonly fn: IrFunction;
  readonly blockCount: number;
  readonly firstResultId: number;
  /** Each with its position. */
  readonly heldValues = new Map<Value, number>();
  readonly heldLists = new Map<DIArgList, number>();
  /** Whether any argument, block or instruction has a name, and any instruction an attachment. */
  hasNames = false;
  hasAttachments = false;
  private readonly tables: Tables;
  private readonly firstHeldId: number;
  /** By the id of an instruction or a block: its position plus one. */
  private readonly results: number[];
  private readonly blocks: number[];

  /** The value table must be inside the function. */
  constructor(tables: Tables, fn: IrFunction, scope: MetadataScope) {
    this.tables = tables;
    this.fn = fn;
    this.firstHeldId = tables.metadata.ofModule.size + scope.size;
    this.results = new Array<number>(fn.valueIdLimit).fill(0);
    this.blocks = new Array<number>(fn.blockIdLimit).fill(0);
    this.hasNames = fn.arguments.some(({ name }) => name !== "");
    for (const value of scope.values) tables.values.idOf(value);
    this.blockCount = this.numberBody();
    this.firstResultId = tables.values.limit;
  }

  idOf(value: Value): number {
    if (value instanceof RawInstruction) {
      if (value.function !== this.fn || this.results[value.id] === 0) throw strayError("an instruction's result");
      return this.firstResultId + this.results[value.id]! - 1;
    }
    switch (value.kind) {
      case "argument":
        if (value.parent !== this.fn) throw strayError("an argument");
        return this.tables.values.firstLocalId + value.index;
      case "metadata":
        return this.metadataIdOf(value.content);
      case "block":
        throw invalid("bitcode cannot hold a block where a value is expected");
      default:
        return this.tables.values.idOf(value as PooledValue);
    }
  }

  blockIdOf(value: Value): number {
    if (value.kind !== "block" || value.parent !== this.fn) throw strayError("a block");
    return this.blocks[value.id]! - 1;
  }

  metadataIdOf(operand: MetadataOperand): number {
    if (!isValueOrList(operand)) return this.tables.metadata.idOf(operand);
    if (operand.kind !== "DIArgList") return this.firstHeldId + this.heldValues.get(operand)!;
    return this.firstHeldId + this.heldValues.size + this.heldLists.get(operand)!;
  }

  /** Gives the number of blocks. */
  private numberBody(): number {
    const { results, blocks, fn } = this;
    const voidType = fn.module.context.void;
    let blockCount = 0;
    let resultCount = 0;
    for (let block: BasicBlock | null = fn.entry; block !== null; block = block.next) {
      if (block.terminator === null) throw invalid("a block does not end in a terminator");
      blocks[block.id] = ++blockCount;
      if (block.name !== "") this.hasNames = true;
      for (let at = block.first; at !== null; at = at.next) {
        const { id, type, name, operands, extras } = rawInstruction(at);
        if (type !== voidType) results[id] = ++resultCount;
        if (name !== "") this.hasNames = true;
        for (let i = 0; i < operands.length; i++) this.noteOperand(operands[i]!);
        if (extras === null) continue;
        if (extras.attachments.length > 0) this.hasAttachments = true;
        for (let i = 0; i < extras.debugRecords.length; i++) this.noteRecord(extras.debugRecords[i]!);
      }
    }
    return blockCount;
  }

  private noteOperand(value: Value): void {
    if (value instanceof RawInstruction) return;
    const { kind } = value;
    if (kind === "block" || kind === "argument") return;
    if (value instanceof MetadataValue) {
      this.noteHeld(value.content);
    } else {
      this.tables.values.idOf(value as PooledValue);
      this.tables.values.blockAddresses.noteUse(value as PooledValue, this.fn);
    }
  }

  private noteRecord(record: DebugRecord): void {
    const value = soleValueOf(record);
    const isLater = value instanceof RawInstruction && !this.results[value.id];
    if (value !== null && !isLater) this.noteOperand(value);
    else for (const operand of record.operands) this.noteHeld(operand);
  }

  private noteHeld(operand: MetadataOperand): void {
    if (!isValueOrList(operand)) return;
    if (operand.kind === "DIArgList") {
      for (const value of operand.values) this.noteHeld(value);
      if (!this.heldLists.has(operand)) this.heldLists.set(operand, this.heldLists.size);
    } else if (!this.heldValues.has(operand)) {
      this.noteOperand(operand);
      this.heldValues.set(operand, this.heldValues.size);
    }
  }
}

/** The value of a `#dbg_value` that has just one. Its record names it directly, unless it comes later. */
export function soleValueOf({ kind, operands }: DebugRecord): Value | null {
  const location = operands[0]!;
  return kind === "value" && isValueOrList(location) && location.kind !== "DIArgList" ? location : null;
}

function isValueOrList(operand: MetadataOperand): operand is Value | DIArgList {
  return typeof operand !== "string" && !(operand instanceof RawNode);
}

function strayError(what: string): Error {
  return invalid(`an operand should be ${what} of the same function, but is not`);
}
