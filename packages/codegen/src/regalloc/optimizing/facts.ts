import { filled, grown } from "../../machine/arrays.ts";
import { Frequencies } from "../../machine/frequencies.ts";
import { Loops } from "../../machine/loops.ts";
import { ValueKind } from "../../machine/machine-function.ts";
import { countOf, RegisterClass } from "../../machine/registers.ts";
import type { Workspace } from "../workspace.ts";
import { LiveRanges } from "./live-ranges.ts";

/** What the optimising allocator knows of a function before it sweeps. */
export class Facts {
  readonly loops = new Loops();
  readonly frequencies = new Frequencies();
  readonly ranges: LiveRanges;
  /** By position: the summed frequencies of the calls before it. */
  callsBefore = new Float64Array(256);
  /** At `2 * position + class`: how many values are live after it. Only for a function that has loops. */
  pressures = new Int32Array(256);
  private readonly workspace: Workspace;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
    this.ranges = new LiveRanges(workspace);
  }

  compute(): void {
    const { fn, order, lifetimes } = this.workspace;
    this.loops.compute(fn, order);
    this.frequencies.compute(fn, order, this.loops);
    lifetimes.compute(fn, order);
    this.ranges.compute();
    this.sumCalls();
    if (this.loops.count > 0) this.countPressure();
  }

  /** A call is whatever clobbers most of the caller-saved registers. */
  isCall(instruction: number): boolean {
    const { fn, allocatable, calleeSaved } = this.workspace;
    const clobbers = fn.clobbers[2 * instruction + RegisterClass.integer]!;
    return (
      clobbers !== 0 &&
      2 * countOf(clobbers) > countOf(allocatable[RegisterClass.integer]! & ~calleeSaved[RegisterClass.integer]!)
    );
  }

  /** The summed frequencies of the calls that a value crosses if it lives from one point to the other. */
  callsBetween(start: number, end: number): number {
    return Math.max(this.callsBefore[end >> 1]! - this.callsBefore[(start >> 1) + 1]!, 0);
  }

  frequencyAt(position: number): number {
    return this.frequencies.ofBlocks[this.workspace.order.blocks[this.ranges.ranks[position]!]!]!;
  }

  startOfLoop(header: number): number {
    return 2 * this.workspace.lifetimes.heads[this.workspace.order.ranks[header]!]!;
  }

  endOfLoop(header: number): number {
    return 2 * this.workspace.lifetimes.heads[this.workspace.order.ranks[header]! + this.loops.sizes[header]!]!;
  }

  private sumCalls(): void {
    const { fn, order, lifetimes } = this.workspace;
    this.callsBefore = grown(this.callsBefore, lifetimes.heads[order.count]! + 2);
    const { callsBefore } = this;
    let position = 0;
    let sum = 0;
    for (let rank = 0; rank < order.count; rank++) {
      const block = order.blocks[rank]!;
      callsBefore[position++] = sum;
      for (let instruction = fn.blockStarts[block]!, end = fn.blockEnds[block]!; instruction < end; instruction++) {
        callsBefore[position++] = sum;
        if (this.isCall(instruction)) sum += this.frequencies.ofBlocks[block]!;
      }
    }
    callsBefore[position] = callsBefore[position + 1] = sum;
  }

  private countPressure(): void {
    const { fn, order, lifetimes } = this.workspace;
    const { boundStarts, bounds } = this.ranges;
    const length = 2 * lifetimes.heads[order.count]! + 2;
    this.pressures = filled(this.pressures, length, 0);
    const { pressures } = this;
    for (let value = 0; value < fn.valueCount; value++) {
      if (fn.valueKinds[value] !== ValueKind.variable) continue;
      const kind = fn.valueClasses[value]!;
      for (let i = boundStarts[value]!; i < boundStarts[value + 1]!; i += 2) {
        pressures[(bounds[i]! & ~1) + kind]!++;
        pressures[(bounds[i + 1]! & ~1) + kind]!--;
      }
    }
    for (let i = 2; i < length; i++) pressures[i]! += pressures[i - 2]!;
  }
}
