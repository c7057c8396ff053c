/**
 * Exactly where each value is live, and where it is used. A value that leaves its block is followed from its uses up to
 * its definition. Once that has cost a fixed multiple of the function's size, the rest keep their one covering
 * interval, which is safe and only wastes registers.
 */
import { filled, grown } from "../../machine/arrays.ts";
import { Rule, ValueKind } from "../../machine/machine-function.ts";
import { argumentCountOf } from "../lifetimes.ts";
import type { Workspace } from "../workspace.ts";

const stepsPerPosition = 48;
const stepsForFree = 20_000;

export class LiveRanges {
  /** By position. */
  ranks = new Int32Array(256);
  /** By value: its span of `usePoints`, which are in order. Each is the point where that use lets go of the value. */
  useStarts = new Int32Array(256);
  usePoints = new Int32Array(256);
  /** By value: its span of `bounds`, which has the start and the end of each range, in order. */
  boundStarts = new Int32Array(256);
  bounds = new Int32Array(256);
  private boundCount = 0;
  private readonly workspace: Workspace;
  private nextUses = new Int32Array(256);
  /** By rank: the value that was last found live in the block, and up to which point. */
  private marks = new Int32Array(64);
  private liveUntil = new Int32Array(64);
  private found = new Int32Array(64);

  constructor(workspace: Workspace) {
    this.workspace = workspace;
  }

  /** Also narrows each of the lifetimes to its ranges. */
  compute(): void {
    const { fn, order, lifetimes } = this.workspace;
    this.listUses();
    this.marks = filled(this.marks, order.count, -1);
    this.liveUntil = grown(this.liveUntil, order.count);
    this.found = grown(this.found, order.count);
    this.boundStarts = grown(this.boundStarts, fn.valueCount + 1);
    this.boundCount = 0;
    let steps = stepsForFree + stepsPerPosition * lifetimes.heads[order.count]!;
    for (let value = 0; value < fn.valueCount; value++) {
      if (lifetimes.useCounts[value]! > 0 && fn.valueKinds[value] === ValueKind.variable) {
        if (lifetimes.escapes[value] === 1 && steps > 0) steps -= this.explore(value);
        else this.addRange(lifetimes.starts[value]!, lifetimes.ends[value]!);
      }
      this.boundStarts[value + 1] = this.boundCount;
    }
  }

  covers(value: number, point: number): boolean {
    const { bounds } = this;
    let low = this.boundStarts[value]!;
    let high = this.boundStarts[value + 1]!;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (bounds[middle]! <= point) low = middle + 1;
      else high = middle;
    }
    return (low & 1) === 1;
  }

  /** Live on entry to the block, and not as one of its parameters. */
  isLiveInto(value: number, rank: number): boolean {
    const { heads, definitionRanks } = this.workspace.lifetimes;
    return definitionRanks[value] !== rank && this.covers(value, 2 * heads[rank]!);
  }

  private listUses(): void {
    const { fn, order, lifetimes } = this.workspace;
    const { valueCount, operandStarts, operandRules, operandValues } = fn;
    this.useStarts = grown(this.useStarts, valueCount + 1);
    this.nextUses = grown(this.nextUses, valueCount);
    this.usePoints = grown(this.usePoints, fn.operandCount + fn.argumentCount);
    this.ranks = grown(this.ranks, lifetimes.heads[order.count]!);
    const { useStarts, nextUses, usePoints, ranks } = this;
    for (let value = 0; value < valueCount; value++) {
      nextUses[value] = useStarts[value]!;
      useStarts[value + 1] = useStarts[value]! + lifetimes.useCounts[value]!;
    }
    for (let rank = 0, position = 0; rank < order.count; rank++) {
      const block = order.blocks[rank]!;
      ranks[position++] = rank;
      for (let instruction = fn.blockStarts[block]!, last = fn.blockEnds[block]!; instruction < last; instruction++) {
        for (
          let operand = operandStarts[instruction]!, end = operandStarts[instruction + 1]!;
          operand < end;
          operand++
        ) {
          if ((operandRules[operand]! & Rule.definition) === 0)
            usePoints[nextUses[operandValues[operand]!]!++] = 2 * position + 1;
        }
        ranks[position++] = rank;
      }
      for (let edge = fn.edgeStarts[block]!; edge < fn.edgeEnds[block]!; edge++) {
        const first = fn.argumentStarts[edge]!;
        for (let i = first, end = first + argumentCountOf(fn, edge); i < end; i++)
          usePoints[nextUses[fn.arguments[i]!]!++] = 2 * position;
      }
    }
  }

  /** Gives the steps that it took. */
  private explore(value: number): number {
    const { fn, order, lifetimes } = this.workspace;
    const { incomingStarts, incomingEdges } = order;
    const { marks, liveUntil, found } = this;
    const { heads } = lifetimes;
    const home = lifetimes.definitionRanks[value]!;
    let count = 0;
    let steps = 0;
    marks[home] = value;
    found[count++] = home;
    for (let use = this.useStarts[value]!; use < this.useStarts[value + 1]!; use++) {
      const point = this.usePoints[use]!;
      const rank = this.ranks[(point - 1) >> 1]!;
      if (marks[rank] !== value) found[count++] = rank;
      marks[rank] = value;
      liveUntil[rank] = point;
    }
    let last = found[count - 1]!;
    for (let next = 1; next < count; next++) {
      const block = order.blocks[found[next]!]!;
      for (let i = incomingStarts[block]!, end = incomingStarts[block + 1]!; i < end; i++, steps++) {
        const rank = order.ranks[fn.edgeSources[incomingEdges[i]!]!]!;
        liveUntil[rank] = 2 * heads[rank + 1]!;
        if (marks[rank] === value) continue;
        marks[rank] = value;
        found[count++] = rank;
        if (rank > last) last = rank;
      }
    }
    this.addRange(lifetimes.starts[value]!, liveUntil[home]!);
    if (last - home < 16 * count + 64) {
      for (let rank = home + 1; rank <= last; rank++)
        if (marks[rank] === value) this.extend(2 * heads[rank]!, liveUntil[rank]!);
    } else for (const rank of found.subarray(1, count).sort()) this.extend(2 * heads[rank]!, liveUntil[rank]!);
    lifetimes.ends[value] = liveUntil[last]!;
    return steps;
  }

  private extend(start: number, end: number): void {
    if (this.bounds[this.boundCount - 1] === start) this.bounds[this.boundCount - 1] = end;
    else this.addRange(start, end);
  }

  private addRange(start: number, end: number): void {
    if (this.boundCount === this.bounds.length) this.bounds = grown(this.bounds, this.boundCount * 2);
    this.bounds[this.boundCount++] = start;
    this.bounds[this.boundCount++] = end;
  }
}
