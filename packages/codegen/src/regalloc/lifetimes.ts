/**
 * One interval for each value that covers all of its life, found in one walk with no data flow.
 *
 * Each block has a position for its head and then one for each instruction. Position `p` has two points: `2p` before
 * the instruction and `2p + 1` after it. Intervals are half open. An edge's arguments live to the next block's head.
 */
import { IrError } from "@wyrm/ir-core";
import { filled, grown } from "../machine/arrays.ts";
import type { BlockOrder } from "../machine/block-order.ts";
import { type MachineFunction, Rule, ruleShift, ValueKind } from "../machine/machine-function.ts";

export class Lifetimes {
  /** By rank: the position of the block's head. One more entry ends the last block. */
  heads = new Int32Array(64);
  /** By value. They mean nothing for a constant, or a value that has no uses. */
  starts = new Int32Array(256);
  ends = new Int32Array(256);
  /** By value: the rank of the block that defines it, or -1. */
  definitionRanks = new Int32Array(256);
  useCounts = new Int32Array(256);
  /** By value: 1 if a block other than its own uses it. */
  escapes = new Uint8Array(256);
  /** By rank: how many blocks up to this one are the target of a backward edge. */
  private backwardTargets = new Int32Array(64);
  /** By rank: the point after the overlapping backward edges that span the block, or 0. */
  private cycleEnds = new Int32Array(64);

  compute(fn: MachineFunction, order: BlockOrder): void {
    const { valueCount, operandStarts, operandValues, operandRules, parameterStarts, parameterEnds } = fn;
    this.numberBlocks(fn, order);
    this.starts = grown(this.starts, valueCount);
    this.ends = grown(this.ends, valueCount);
    this.definitionRanks = filled(this.definitionRanks, valueCount, -1);
    this.useCounts = filled(this.useCounts, valueCount, 0);
    this.escapes = filled(this.escapes, valueCount, 0);
    for (let rank = 0; rank < order.count; rank++) {
      const block = order.blocks[rank]!;
      let point = 2 * this.heads[rank]!;
      for (let i = parameterStarts[block]!; i < parameterEnds[block]!; i++)
        this.define(fn.parameters[i]!, rank, point, point + 1);
      for (let instruction = fn.blockStarts[block]!, last = fn.blockEnds[block]!; instruction < last; instruction++) {
        point += 2;
        const first = operandStarts[instruction]!;
        for (let operand = first, end = operandStarts[instruction + 1]!; operand < end; operand++) {
          const rule = operandRules[operand]!;
          const value = operandValues[operand]!;
          if ((rule & Rule.definition) === 0) this.use(fn, value, rank, point + 1);
          // A slot that the instruction writes must not be one that it reads for another value.
          else this.define(value, rank, definesSlot(fn, first, rule) ? point : point + 1, point + 2);
        }
      }
      for (let edge = fn.edgeStarts[block]!; edge < fn.edgeEnds[block]!; edge++) {
        const first = fn.argumentStarts[edge]!;
        for (let i = first, end = first + argumentCountOf(fn, edge); i < end; i++)
          this.use(fn, fn.arguments[i]!, rank, point + 2);
      }
    }
  }

  private numberBlocks(fn: MachineFunction, { count, blocks, ranks, incomingStarts, incomingEdges }: BlockOrder): void {
    this.heads = grown(this.heads, count + 1);
    this.backwardTargets = grown(this.backwardTargets, count);
    this.cycleEnds = grown(this.cycleEnds, count);
    const { heads, backwardTargets, cycleEnds } = this;
    let targets = 0;
    let cycleStart = 0;
    let cycleLast = -1;
    for (let rank = 0; rank < count; rank++) {
      const block = blocks[rank]!;
      heads[rank + 1] = heads[rank]! + 1 + fn.blockEnds[block]! - fn.blockStarts[block]!;
      let latest = -1;
      for (let i = incomingStarts[block]!; i < incomingStarts[block + 1]!; i++) {
        latest = Math.max(latest, ranks[fn.edgeSources[incomingEdges[i]!]!]!);
      }
      if (latest >= rank) {
        targets++;
        if (cycleLast < rank) cycleStart = rank;
        cycleLast = Math.max(cycleLast, latest);
      }
      backwardTargets[rank] = targets;
      cycleEnds[rank] = 0;
      if (cycleLast === rank) cycleEnds.fill(2 * heads[rank + 1]!, cycleStart, rank + 1);
    }
  }

  private define(value: number, rank: number, start: number, end: number): void {
    this.definitionRanks[value] = rank;
    this.starts[value] = start;
    this.ends[value] = end;
  }

  private use(fn: MachineFunction, value: number, rank: number, point: number): void {
    this.useCounts[value]!++;
    const defined = this.definitionRanks[value]!;
    let end = point;
    if (defined !== rank) {
      if (defined < 0) {
        if (fn.valueKinds[value] !== ValueKind.variable) return;
        throw new IrError("internal", null, `machine value v${value} is used before it is defined`);
      }
      this.escapes[value] = 1;
      // A backward edge to a block between the definition and the use may bring us here again.
      if (this.backwardTargets[rank]! > this.backwardTargets[defined]!) end = Math.max(end, this.cycleEnds[rank]!);
    }
    if (end > this.ends[value]!) this.ends[value] = end;
  }
}

export function argumentCountOf(fn: MachineFunction, edge: number): number {
  const target = fn.edgeTargets[edge]!;
  return fn.parameterEnds[target]! - fn.parameterStarts[target]!;
}

function definesSlot(fn: MachineFunction, firstOperand: number, rule: number): boolean {
  const constraint = rule & Rule.constraintMask;
  if (constraint !== Rule.reuse) return constraint === Rule.stack;
  return (fn.operandRules[firstOperand + (rule >> ruleShift)]! & Rule.constraintMask) === Rule.stack;
}
