/**
 * Nests `block` and `loop` around ordered blocks. A `block` ends just before the place that it leads to. It starts at the
 * first branch there, or as much earlier as it must to nest.
 */
import type { LowFunction } from "../../low/function.ts";
import { Op } from "../../low/opcodes.ts";
import { filled } from "../../machine/arrays.ts";
import { contains, type Loop, type Structure } from "./structure.ts";

/** The ranks from `start` up to `end`. */
export interface Scope {
  start: number;
  readonly end: number;
  readonly loop: Loop | null;
}

export class Scopes {
  /** The last is the first to open. */
  readonly pending: Scope[] = [];
  private low!: LowFunction;
  private structure!: Structure;
  /** By rank: the lowest rank that branches forward to it, or the number of blocks. */
  private firstSource = new Int32Array(256);

  /** The loop whose start an edge goes to, from inside or outside; null if its target is not an entry. */
  loopEnteredBy(edge: number): Loop | null {
    const target = this.low.edgeTarget[edge]!;
    return this.structure.entryNumber[target]! < 0 ? null : this.structure.loopOf(target);
  }

  /** The rank that an edge from the block of `rank` goes forward to; -1 if it goes round a loop. */
  destinationOf(edge: number, rank: number): number {
    const loop = this.loopEnteredBy(edge);
    if (loop === null) return this.structure.rank[this.low.edgeTarget[edge]!]!;
    return contains(loop, rank) ? -1 : loop.start;
  }

  /** The edge that needs no branch, or -1. */
  fallingEdgeOf(rank: number): number {
    const { low } = this;
    const block = this.structure.order[rank]!;
    if (low.op[low.terminatorOf(block)] === Op.JumpTable) return -1;
    for (let edge = low.edgeStart[block + 1]! - 1; edge >= low.edgeStart[block]!; edge--)
      if (this.destinationOf(edge, rank) === rank + 1) return edge;
    return -1;
  }

  compute(low: LowFunction, structure: Structure): void {
    this.low = low;
    this.structure = structure;
    this.findSources();
    const { pending, firstSource } = this;
    // Of the loops that end together, the outermost is taken first.
    const loops = structure.loops.toSorted((x, y) => x.end - y.end || y.depth - x.depth);
    const open: Scope[] = [];
    pending.length = 0;
    for (let end = low.blockCount; end > 0; end--) {
      if (firstSource[end]! < end) open.push({ start: firstSource[end]!, end, loop: null });
      while (loops.at(-1)?.end === end) {
        const loop = loops.pop()!;
        open.push({ start: loop.start, end, loop });
      }
      while (open.length > 0 && open[open.length - 1]!.start >= end - 1) {
        const scope = open.pop()!;
        scope.start = end - 1;
        pending.push(scope);
      }
    }
  }

  private findSources(): void {
    const { blockCount, edgeStart } = this.low;
    const { order, loops } = this.structure;
    this.firstSource = filled(this.firstSource, blockCount + 1, blockCount);
    const note = (source: number, destination: number): void => {
      if (destination > source) this.firstSource[destination] = Math.min(this.firstSource[destination]!, source);
    };
    for (let rank = 0; rank < blockCount; rank++) {
      const block = order[rank]!;
      const falling = this.fallingEdgeOf(rank);
      for (let edge = edgeStart[block]!; edge < edgeStart[block + 1]!; edge++)
        if (edge !== falling) note(rank, this.destinationOf(edge, rank));
    }
    for (const { start, entries } of loops) for (const entry of entries) note(start, this.structure.rank[entry]!);
  }
}
