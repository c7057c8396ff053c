/** Appends instructions, blocks and edges to a `LowFunction`, and establishes its invariants at the end. */
import type { IrFunction, MetadataNode } from "@wyrm/ir-core";
import { grown } from "../machine/arrays.ts";
import { LowFunction, type LowValue } from "./function.ts";
import { Likely, type LowOp, Op, operandCounts, Trait, traits } from "./opcodes.ts";
import type { Signature } from "./signature.ts";
import { type LowType, Ty } from "./types.ts";

/** Names a block before it has its place. */
export type Label = number;

export class LowWriter {
  readonly fn = new LowFunction();
  /** False between a terminator and the next block. */
  isOpen = false;
  private poolSize = 0;
  private currentLocation = 0;
  private labelCount = 0;
  private blockOfLabel = new Int32Array(256);
  private isLabelUsed = new Uint8Array(256);

  /** Starts a function. The labels below `labelCount` exist already. */
  start(source: IrFunction, labelCount: number): void {
    const { fn } = this;
    fn.source = source;
    fn.count = fn.blockCount = fn.edgeCount = 0;
    fn.locations.length = 1;
    fn.slots.length = fn.handlers.length = fn.typeInfos.length = fn.rootSlots.length = 0;
    if (fn.sites.size > 0) fn.sites.clear();
    fn.movesStackPointer = fn.needsFramePointer = fn.startsVaList = fn.callsReturnsTwice = false;
    this.poolSize = this.currentLocation = 0;
    this.isLabelUsed.fill(0, 0, this.labelCount);
    this.labelCount = labelCount;
    this.reserveLabels();
  }

  setLocation(location: MetadataNode | null): void {
    const { locations } = this.fn;
    if (locations[this.currentLocation] === location) return;
    this.currentLocation = location === null ? 0 : locations.push(location) - 1;
  }

  /** Appends an instruction exactly as given. */
  emit(op: LowOp, type: LowType, a = 0, b = 0, c = 0, imm = 0, imm2 = 0): LowValue {
    const { fn } = this;
    const id = fn.count++;
    if (id === fn.op.length) this.growInstructions();
    fn.op[id] = op;
    fn.type[id] = type;
    fn.a[id] = a;
    fn.b[id] = b;
    fn.c[id] = c;
    fn.imm[id] = imm;
    fn.imm2[id] = imm2;
    fn.uses[id] = 0;
    fn.location[id] = this.currentLocation;
    return id;
  }

  private growInstructions(): void {
    const { fn } = this;
    for (const name of ["op", "type"] as const) fn[name] = grown(fn[name], fn.count);
    for (const name of ["a", "b", "c", "imm", "imm2", "uses", "location"] as const)
      fn[name] = grown(fn[name], fn.count);
  }

  private reserve(length: number): number {
    const { fn } = this;
    this.poolSize += length;
    if (this.poolSize > fn.pool.length) fn.pool = grown(fn.pool, this.poolSize);
    return this.poolSize - length;
  }

  /** Copies numbers to the pool, and says where. */
  list(items: readonly number[]): number {
    const start = this.reserve(items.length);
    const { pool } = this.fn;
    for (let i = 0; i < items.length; i++) pool[start + i] = items[i]!;
    return start;
  }

  newLabel(): Label {
    this.labelCount++;
    this.reserveLabels();
    return this.labelCount - 1;
  }

  private reserveLabels(): void {
    if (this.labelCount <= this.blockOfLabel.length) return;
    this.blockOfLabel = grown(this.blockOfLabel, this.labelCount);
    this.isLabelUsed = grown(this.isLabelUsed, this.labelCount);
  }

  /** Whether any edge leads to it so far. */
  isEntered(label: Label): boolean {
    return this.isLabelUsed[label] === 1;
  }

  begin(label: Label): void {
    const { fn } = this;
    const block = fn.blockCount++;
    if (block + 1 === fn.blockStart.length) {
      for (const name of ["blockStart", "edgeStart", "paramCount", "predecessorCount"] as const) {
        fn[name] = grown(fn[name], block + 2);
      }
    }
    fn.blockStart[block] = fn.count;
    fn.edgeStart[block] = fn.edgeCount;
    fn.paramCount[block] = fn.predecessorCount[block] = 0;
    this.blockOfLabel[label] = block;
    this.isOpen = true;
  }

  param(type: LowType): LowValue {
    return this.emit(Op.Param, type, 0, 0, 0, this.fn.paramCount[this.fn.blockCount - 1]!++);
  }

  /** Ends the block. Its edges follow. */
  terminate(op: LowOp, a = 0, imm = 0, imm2 = 0): void {
    this.emit(op, Ty.Void, a, 0, 0, imm, imm2);
    this.isOpen = false;
  }

  /** `values` comes from `list`. */
  edge(target: Label, values = 0): void {
    const { fn } = this;
    const edge = fn.edgeCount++;
    if (edge === fn.edgeTarget.length) {
      fn.edgeTarget = grown(fn.edgeTarget, fn.edgeCount);
      fn.edgeValues = grown(fn.edgeValues, fn.edgeCount);
    }
    fn.edgeTarget[edge] = target;
    fn.edgeValues[edge] = values;
    this.isLabelUsed[target] = 1;
  }

  jump(target: Label, values = 0): void {
    this.terminate(Op.Jump);
    this.edge(target, values);
  }

  branch(
    test: LowValue,
    yes: Label,
    yesValues: number,
    no: Label,
    noValues = 0,
    likely: number = Likely.Unknown,
  ): void {
    this.terminate(Op.Branch, test, likely);
    this.edge(yes, yesValues);
    this.edge(no, noValues);
  }

  return(values: readonly LowValue[]): void {
    this.terminate(Op.Return, 0, this.list(values), values.length);
  }

  /** A `Call`, or with `handlers` an `Invoke` whose edges must follow. */
  call(callee: LowValue, signature: Signature, values: readonly LowValue[], flags = 0, handlers = -1): void {
    const details = this.reserve(3);
    this.fn.pool[details] = handlers;
    this.fn.pool[details + 1] = flags;
    this.fn.pool[details + 2] = signature.id;
    const start = this.list(values);
    if (handlers < 0) this.emit(Op.Call, Ty.Void, callee, 0, 0, start, values.length);
    else this.terminate(Op.Invoke, callee, start, values.length);
  }

  results({ results }: Signature): LowValue[] {
    const values = new Array<LowValue>(results.length);
    for (let i = 0; i < results.length; i++) values[i] = this.emit(Op.Result, results[i]!.type, 0, 0, 0, i);
    return values;
  }

  /** Turns labels into blocks, counts uses and drops what has none. */
  finish(): LowFunction {
    const { fn } = this;
    const { op, uses, pool, edgeTarget, a, b, c } = fn;
    fn.blockStart[fn.blockCount] = fn.count;
    fn.edgeStart[fn.blockCount] = fn.edgeCount;
    for (let edge = 0; edge < fn.edgeCount; edge++) {
      const target = this.blockOfLabel[edgeTarget[edge]!]!;
      edgeTarget[edge] = target;
      fn.predecessorCount[target]!++;
      for (let i = fn.paramCount[target]! - 1; i >= 0; i--) uses[fn.edgeValue(edge, i)]!++;
    }
    // Users follow their operands, so going backwards finds whole dead chains.
    for (let id = fn.count - 1; id >= 0; id--) {
      const code = op[id]!;
      if (uses[id] === 0 && (traits[code]! & Trait.Pinned) === 0 && !fn.hasEffect(id)) {
        op[id] = Op.Nop;
        continue;
      }
      const count = operandCounts[code]!;
      if (count > 0) uses[a[id]!]!++;
      if (count > 1) uses[b[id]!]!++;
      if (count > 2) uses[c[id]!]!++;
      if (traits[code]! & Trait.List) for (let i = fn.imm2[id]! - 1; i >= 0; i--) uses[pool[fn.imm[id]! + i]!]!++;
    }
    return fn;
  }
}
