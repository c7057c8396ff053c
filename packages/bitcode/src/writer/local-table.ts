import type { BasicBlock, DebugRecord, DIArgList, InlineAsm, IrFunction, MetadataOperand, Value } from "@wyrm/ir-core";
import { invalid, RawInstruction, RawNode, rawInstruction } from "@wyrm/ir-core/internal";
import type { MetadataScope } from "./metadata-table.ts";
import { Numbering } from "./numbering.ts";
import type { Tables } from "./tables.ts";
import type { ValueTable } from "./value-table.ts";

/**
 * The ids within one function. Values continue from the module's: arguments, constants, inline assembly, then results.
 * Metadata continues likewise: the function's scope, the values that instructions hold as metadata, then their lists.
 */
export class LocalTable {
  readonly fn: IrFunction;
  readonly blockCount: number = 0;
  readonly firstResultId: number = 0;
  readonly assembly = new Numbering<InlineAsm>();
  readonly heldValues = new Numbering<Value>();
  readonly heldLists = new Numbering<DIArgList>();
  /** Whether any argument, block or instruction has a name. */
  hasNames = false;
  /** The instructions that have attachments, each with its position among all. */
  readonly attached: { readonly position: number; readonly instruction: RawInstruction }[] = [];
  private readonly tables: Tables;
  private readonly values: ValueTable;
  private readonly firstHeldId: number;
  /** By the id of an instruction or a block: its position among the results or the blocks, plus one. */
  private readonly results: number[];
  private readonly blocks: number[];

  /** The value table must be inside the function. */
  constructor(tables: Tables, fn: IrFunction, scope: MetadataScope) {
    this.tables = tables;
    this.values = tables.values;
    this.fn = fn;
    this.firstHeldId = tables.metadata.ofModule.size + scope.size;
    this.results = new Array<number>(fn.valueIdLimit).fill(0);
    this.blocks = new Array<number>(fn.blockIdLimit).fill(0);
    for (const argument of fn.arguments) if (argument.name !== "") this.hasNames = true;
    for (const value of scope.values) this.values.idOf(value);
    this.blockCount = this.numberBody();
    this.firstResultId = this.values.limit + this.assembly.items.length;
  }

  idOf(value: Value): number {
    if (!(value instanceof RawInstruction)) return this.idOfOther(value);
    const position = value.function === this.fn ? this.results[value.id]! : 0;
    if (position === 0) throw strayError("an instruction's result");
    return this.firstResultId + position - 1;
  }

  private idOfOther(value: Value): number {
    switch (value.kind) {
      case "argument":
        if (value.parent !== this.fn) throw strayError("an argument");
        return this.values.firstLocalId + value.index;
      case "metadata":
        return this.metadataIdOf(value.content);
      case "asm":
        return this.values.limit + this.assembly.idOf(value);
      case "block":
      case "instruction":
        throw invalid("bitcode cannot hold a block where a value is expected");
      default:
        return this.values.idOf(value);
    }
  }

  blockIdOf(value: Value): number {
    if (value.kind !== "block" || value.parent !== this.fn) throw strayError("a block");
    return this.blocks[value.id]! - 1;
  }

  metadataIdOf(operand: MetadataOperand): number {
    if (!isValueOrList(operand)) return this.tables.metadata.idOf(operand);
    if (operand.kind !== "DIArgList") return this.firstHeldId + this.heldValues.idOf(operand);
    return this.firstHeldId + this.heldValues.items.length + this.heldLists.idOf(operand);
  }

  /** Gives the number of blocks. */
  private numberBody(): number {
    const { results, blocks, fn } = this;
    const voidType = fn.module.context.void;
    let blockCount = 0;
    let resultCount = 0;
    let position = 0;
    for (let block: BasicBlock | null = fn.entry; block !== null; block = block.next) {
      blocks[block.id] = ++blockCount;
      if (block.name !== "") this.hasNames = true;
      for (let at = block.first; at !== null; at = at.next, position++) {
        const instruction = rawInstruction(at);
        const { id, type, name, operands, extras } = instruction;
        if (type !== voidType) results[id] = ++resultCount;
        if (name !== "") this.hasNames = true;
        for (let i = 0; i < operands.length; i++) this.noteOperand(operands[i]!);
        if (extras === null) continue;
        if (extras.attachments.length > 0) this.attached.push({ position, instruction });
        for (let i = 0; i < extras.debugRecords.length; i++) this.noteRecord(extras.debugRecords[i]!);
      }
      if (block.terminator === null) throw invalid("a block does not end in a terminator");
    }
    return blockCount;
  }

  private noteOperand(value: Value): void {
    if (value instanceof RawInstruction) return;
    switch (value.kind) {
      case "int":
        this.values.idOf(value);
        return;
      case "block":
      case "argument":
      case "function":
      case "variable":
      case "instruction":
        return;
      case "metadata":
        this.noteHeld(value.content);
        return;
      case "asm":
        this.assembly.idOf(value);
        return;
      default:
        this.values.idOf(value);
        this.values.blockAddresses.noteUse(value, this.fn);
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
      this.heldLists.idOf(operand);
    } else {
      this.noteOperand(operand);
      this.heldValues.idOf(operand);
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
