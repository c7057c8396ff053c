import { BasicBlock, type IrFunction } from "@wyrm/ir-core";
import { uniqueLocalNames } from "@wyrm/ir-core/internal";
import type { Output } from "./output.ts";

const PERCENT = 0x25;
/** What stands for a value of another function or of none, which only an invalid module has. */
export const BAD_REFERENCE = "<badref>";

/** The numbers of one function's unnamed values and blocks, and the edges that enter each block. */
export class Locals {
  private readonly out: Output;
  private fn: IrFunction | null = null;
  // The tables are indexed by id and reused from one function to the next, since most functions are small.
  private valueSlots = new Int32Array(0);
  private blockSlots = new Int32Array(0);
  private lastEdges = new Int32Array(0);
  private edgeCount = 0;
  private readonly edgeSources: BasicBlock[] = [];
  /** For each edge, the one before it that enters the same block, or -1. */
  private readonly earlierEdges: number[] = [];

  constructor(out: Output) {
    this.out = out;
  }

  enter(fn: IrFunction): void {
    const { entry } = fn;
    this.fn = fn;
    if (this.valueSlots.length < fn.valueIdLimit) this.valueSlots = new Int32Array(fn.valueIdLimit * 2);
    if (this.blockSlots.length < fn.blockIdLimit) {
      this.blockSlots = new Int32Array(fn.blockIdLimit * 2);
      this.lastEdges = new Int32Array(fn.blockIdLimit * 2);
    }
    const { valueSlots, blockSlots } = this;
    const voidType = fn.module.context.void;
    this.lastEdges.fill(-1, 0, fn.blockIdLimit);
    let slotCount = 0;
    let nameCount = 0;
    this.edgeCount = 0;
    for (const { id, name } of fn.arguments) {
      if (name === "") valueSlots[id] = slotCount++;
      else nameCount++;
    }
    for (let block = entry; block !== null; block = block.next) {
      if (block.name === "") blockSlots[block.id] = slotCount++;
      else nameCount++;
      for (let at = block.first; at !== null; at = at.next) {
        if (at.type === voidType) continue;
        if (at.name === "") valueSlots[at.id] = slotCount++;
        else nameCount++;
      }
      this.noteEdges(block);
    }
    if (nameCount > 0) uniqueLocalNames(fn);
  }

  private noteEdges(block: BasicBlock): void {
    const { terminator } = block;
    if (terminator === null) return;
    const { operands } = terminator;
    for (let i = 0; i < operands.length; i++) {
      const successor = operands[i];
      if (!(successor instanceof BasicBlock) || successor.parent !== this.fn) continue;
      this.edgeSources[this.edgeCount] = block;
      this.earlierEdges[this.edgeCount] = this.lastEdges[successor.id]!;
      this.lastEdges[successor.id] = this.edgeCount++;
    }
  }

  /** An instruction or an argument. `owner` is its function. */
  writeValue(name: string, id: number, owner: IrFunction | null): void {
    this.out.byte(PERCENT);
    if (name !== "") this.out.name(name);
    else if (owner === this.fn && owner !== null) this.out.digits(this.valueSlots[id]!);
    else this.out.text(BAD_REFERENCE);
  }

  writeBlock(block: BasicBlock): void {
    this.out.byte(PERCENT);
    this.writeLabel(block);
  }

  writeLabel({ name, id, parent }: BasicBlock): void {
    if (name !== "") this.out.name(name);
    else if (parent === this.fn && parent !== null) this.out.digits(this.blockSlots[id]!);
    else this.out.text(BAD_REFERENCE);
  }

  /** The last edge in the text that enters `block`, or -1. LLVM lists predecessors from the last to the first. */
  lastEdgeInto(block: BasicBlock): number {
    return this.lastEdges[block.id]!;
  }

  edgeBefore(edge: number): number {
    return this.earlierEdges[edge]!;
  }

  sourceOf(edge: number): BasicBlock {
    return this.edgeSources[edge]!;
  }
}
