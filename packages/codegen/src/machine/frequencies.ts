/**
 * How often each block and edge runs for one call of the function, after Wu and Larus: guess each branch, find from the
 * inside out how often each loop comes round, then let the entry's 1 flow through.
 */
import { filled, grown } from "./arrays.ts";
import type { BlockOrder } from "./block-order.ts";
import type { Loops } from "./loops.ts";
import { BlockFlag, InstructionFlag, type MachineFunction } from "./machine-function.ts";

/** Guessed weights, beside 1 for an ordinary edge. */
const loopExitWeight = 1 / 16;
const coldWeight = 1 / 65536;
const mostTrips = 1024;
/** No block gets 0, so that ratios of frequencies exist. */
const leastFrequency = 1e-30;

export class Frequencies {
  ofBlocks = new Float64Array(64);
  ofEdges = new Float64Array(64);
  /** By block: 1 if it runs only on the way to or from a cold block or a landing pad. */
  cold = new Uint8Array(64);
  private probabilities = new Float64Array(64);
  /** By header: runs of it for each entry of the loop. */
  private trips = new Float64Array(64);

  compute(fn: MachineFunction, order: BlockOrder, loops: Loops): void {
    this.ofBlocks = grown(this.ofBlocks, fn.blockCount);
    this.ofEdges = grown(this.ofEdges, fn.edgeCount);
    this.probabilities = grown(this.probabilities, fn.edgeCount);
    this.trips = filled(this.trips, fn.blockCount, 1);
    this.cold = grown(this.cold, fn.blockCount);
    this.findColdBlocks(fn, order);
    for (let rank = 0; rank < order.count; rank++) this.guessBranch(fn, order, loops, order.blocks[rank]!);
    for (let rank = order.count - 1; rank > 0; rank--) {
      const header = order.blocks[rank]!;
      if (loops.loopOf[header] !== header) continue;
      const returning = this.flow(fn, order, rank, rank + loops.sizes[header]!);
      this.trips[header] = 1 / Math.max(1 - returning, 1 / mostTrips);
    }
    this.flow(fn, order, 0, order.count);
  }

  private findColdBlocks(
    fn: MachineFunction,
    { count, blocks, ranks, incomingStarts, incomingEdges }: BlockOrder,
  ): void {
    const { cold } = this;
    const { edgeStarts, edgeEnds, edgeTargets, edgeSources } = fn;
    for (let rank = count - 1; rank >= 0; rank--) {
      const block = blocks[rank]!;
      let onlyToCold = edgeEnds[block]! > edgeStarts[block]!;
      for (let edge = edgeStarts[block]!; onlyToCold && edge < edgeEnds[block]!; edge++) {
        const target = edgeTargets[edge]!;
        onlyToCold = isUnwindEdge(fn, edge) || (ranks[target]! > rank && cold[target] === 1);
      }
      cold[block] = onlyToCold || (fn.blockFlags[block]! & BlockFlag.cold) !== 0 ? 1 : 0;
    }
    cold[0] = 0;
    for (let rank = 1; rank < count; rank++) {
      const block = blocks[rank]!;
      let onlyFromCold = true;
      for (let i = incomingStarts[block]!; onlyFromCold && i < incomingStarts[block + 1]!; i++) {
        const edge = incomingEdges[i]!;
        const source = edgeSources[edge]!;
        onlyFromCold = ranks[source]! >= rank || cold[source] === 1 || isUnwindEdge(fn, edge);
      }
      if (onlyFromCold) cold[block] = 1;
    }
  }

  private guessBranch(fn: MachineFunction, { ranks }: BlockOrder, loops: Loops, block: number): void {
    const { probabilities } = this;
    const start = fn.edgeStarts[block]!;
    const end = fn.edgeEnds[block]!;
    const loop = loops.loopOf[block]!;
    let given = 0;
    for (let edge = start; edge < end; edge++) given += fn.edgeWeights[edge]!;
    let total = 0;
    for (let edge = start; edge < end; edge++) {
      const target = fn.edgeTargets[edge]!;
      let weight = 1;
      if (given > 0) weight = Math.max(fn.edgeWeights[edge]! / given, coldWeight);
      else if (this.cold[target]! > this.cold[block]! || isUnwindEdge(fn, edge)) weight = coldWeight;
      else if (loop >= 0 && (ranks[target]! - ranks[loop]!) >>> 0 >= loops.sizes[loop]!) weight = loopExitWeight;
      probabilities[edge] = weight;
      total += weight;
    }
    for (let edge = start; edge < end; edge++) probabilities[edge]! /= total;
  }

  /** Sends 1 through the ranks from `start` to `end`, and gives how much comes back to the first. */
  private flow(
    { edgeStarts, edgeEnds, edgeTargets }: MachineFunction,
    order: BlockOrder,
    start: number,
    end: number,
  ): number {
    const { ofBlocks, ofEdges, probabilities, trips } = this;
    const { blocks, ranks } = order;
    for (let rank = start; rank < end; rank++) ofBlocks[blocks[rank]!] = rank === start ? 1 : leastFrequency;
    let returning = 0;
    for (let rank = start; rank < end; rank++) {
      const block = blocks[rank]!;
      const frequency = ofBlocks[block]! * trips[block]!;
      ofBlocks[block] = frequency;
      for (let edge = edgeStarts[block]!; edge < edgeEnds[block]!; edge++) {
        const target = edgeTargets[edge]!;
        const flow = frequency * probabilities[edge]!;
        ofEdges[edge] = flow;
        if (ranks[target] === start) returning += flow;
        else if (ranks[target]! > rank && ranks[target]! < end) ofBlocks[target]! += flow;
      }
    }
    return returning;
  }
}

function isUnwindEdge(fn: MachineFunction, edge: number): boolean {
  const block = fn.edgeSources[edge]!;
  return edge > fn.edgeStarts[block]! && (fn.flags[fn.blockEnds[block]! - 1]! & InstructionFlag.invoke) !== 0;
}
