/**
 * Orders the blocks of any CFG so that each edge goes forward or to the start of a loop around it.
 *
 * A loop is a strongly connected component, and its entries are the blocks that are reached from outside. Without the
 * edges to its entries, its own components are the loops inside it (Steensgaard's forest). A loop with several entries
 * starts with a table that goes to one of them by number. No block is copied, and each is an entry of at most one loop,
 * so the code is linear in the graph.
 *
 * Each level of nesting costs one search of its blocks. To bound that, a loop at `MAX_DEPTH` is flat: every block that
 * closes a cycle in it counts as an entry.
 */
import type { LowFunction } from "../../low/function.ts";
import { filled, grown } from "../../machine/arrays.ts";

const MAX_DEPTH = 32;
const UNSEEN = 0;
const PLACED = 2 ** 31 - 1;

export interface Loop {
  /** Its blocks are those whose rank is from `start` up to `end`. */
  readonly start: number;
  readonly end: number;
  readonly parent: Loop | null;
  /** 1 for an outermost loop. */
  readonly depth: number;
  /** In the order of their ranks. The first has the rank `start`. */
  readonly entries: number[];
}

export const isFlat = (loop: Loop): boolean => loop.depth === MAX_DEPTH;
export const contains = (loop: Loop, rank: number): boolean => rank >= loop.start && rank < loop.end;

export class Structure {
  /** The block of each rank, and the rank of each block. */
  order = new Int32Array(256);
  rank = new Int32Array(256);
  /** Each comes after the loop around it. */
  readonly loops: Loop[] = [];
  /** By block: its place among the entries of its innermost loop, or -1. */
  entryNumber = new Int32Array(256);
  /** A block's predecessors are from `predecessorStart[block]` up to that of the next block. */
  predecessorStart = new Int32Array(256);
  predecessors = new Int32Array(256);
  private loopIndex = new Int32Array(256);
  private low!: LowFunction;
  /** The rest is for Tarjan's search. */
  private successors = new Int32Array(256);
  private discovery = new Int32Array(256);
  private lowest = new Int32Array(256);
  private nextEdge = new Int32Array(256);

  /** The innermost loop around a block. */
  loopOf(block: number): Loop | null {
    const index = this.loopIndex[block]!;
    return index < 0 ? null : this.loops[index]!;
  }

  compute(low: LowFunction): void {
    const { blockCount } = low;
    this.low = low;
    this.loops.length = 0;
    this.order = grown(this.order, blockCount);
    this.rank = grown(this.rank, blockCount);
    this.loopIndex = filled(this.loopIndex, blockCount, -1);
    this.entryNumber = filled(this.entryNumber, blockCount, -1);
    for (let block = 0; block < blockCount; block++) this.order[block] = block;
    if (this.findPredecessors()) {
      this.prepareSearch();
      this.orderRegion(-1, 0, blockCount, [0]);
      for (let index = 0; index < this.loops.length; index++) {
        const { start, end } = this.loops[index]!;
        this.orderRegion(index, start, end, this.findEntries(index));
      }
    }
    for (let rank = 0; rank < blockCount; rank++) this.rank[this.order[rank]!] = rank;
    for (const { entries } of this.loops) {
      entries.sort((x, y) => this.rank[x]! - this.rank[y]!);
      for (let i = 0; i < entries.length; i++) this.entryNumber[entries[i]!] = i;
    }
  }

  /** Says whether any edge goes backward. If none does, the order of the low IR will do. */
  private findPredecessors(): boolean {
    const { blockCount, edgeCount, edgeStart, edgeTarget, predecessorCount } = this.low;
    this.predecessorStart = grown(this.predecessorStart, blockCount + 1);
    this.predecessors = grown(this.predecessors, edgeCount);
    const { predecessorStart, predecessors } = this;
    for (let block = 0, end = 0; block < blockCount; block++) {
      end += predecessorCount[block]!;
      predecessorStart[block] = end;
    }
    predecessorStart[blockCount] = edgeCount;
    let goesBackward = false;
    for (let block = 0; block < blockCount; block++) {
      for (let edge = edgeStart[block]!; edge < edgeStart[block + 1]!; edge++) {
        predecessors[--predecessorStart[edgeTarget[edge]!]!] = block;
        goesBackward ||= edgeTarget[edge]! <= block;
      }
    }
    return goesBackward;
  }

  /** Sorts each block's successors. The search takes the last first, which keeps most of the low IR's order. */
  private prepareSearch(): void {
    const { blockCount, edgeCount, edgeStart } = this.low;
    const { predecessorStart, predecessors } = this;
    this.successors = grown(this.successors, edgeCount);
    for (const name of ["discovery", "lowest", "nextEdge"] as const) this[name] = grown(this[name], blockCount);
    this.nextEdge.set(edgeStart.subarray(0, blockCount));
    for (let block = 0; block < blockCount; block++) {
      for (let i = predecessorStart[block]!; i < predecessorStart[block + 1]!; i++)
        this.successors[this.nextEdge[predecessors[i]!]!++] = block;
    }
  }

  private findEntries(index: number): readonly number[] {
    const { predecessorStart, predecessors, loopIndex } = this;
    const loop = this.loops[index]!;
    for (let rank = loop.start; rank < loop.end; rank++) {
      const block = this.order[rank]!;
      for (let i = predecessorStart[block]!; i < predecessorStart[block + 1]!; i++) {
        const source = predecessors[i]!;
        if (loopIndex[source] === index && !(isFlat(loop) && source >= block)) continue;
        this.entryNumber[block] = loop.entries.push(block) - 1;
        break;
      }
    }
    return loop.entries.sort((x, y) => y - x);
  }

  /** Puts the components of a loop's body, or of the function, in topological order, and notes those that are loops. */
  private orderRegion(region: number, start: number, end: number, roots: readonly number[]): void {
    const { order, successors, discovery, lowest, nextEdge, loopIndex, entryNumber } = this;
    const { edgeStart } = this.low;
    for (let rank = start; rank < end; rank++) discovery[order[rank]!] = UNSEEN;
    const path: number[] = [];
    const unplaced: number[] = [];
    let time = 0;
    let free = end;
    const enter = (block: number): void => {
      discovery[block] = lowest[block] = ++time;
      nextEdge[block] = edgeStart[block + 1]!;
      path.push(block);
      unplaced.push(block);
    };
    for (const root of roots) {
      enter(root);
      while (path.length > 0) {
        const block = path[path.length - 1]!;
        if (nextEdge[block]! > edgeStart[block]!) {
          const target = successors[--nextEdge[block]!]!;
          if (loopIndex[target] !== region || entryNumber[target]! >= 0) continue;
          if (discovery[target] === UNSEEN) enter(target);
          else lowest[block] = Math.min(lowest[block]!, discovery[target]!);
          continue;
        }
        path.pop();
        if (lowest[block] === discovery[block]) free = this.placeComponent(region, block, unplaced, free);
        else lowest[path[path.length - 1]!] = Math.min(lowest[path[path.length - 1]!]!, lowest[block]!);
      }
    }
  }

  /** Places the blocks from `root` on just before the rank `end`, and gives the rank of the first. */
  private placeComponent(region: number, root: number, unplaced: number[], end: number): number {
    const { order } = this;
    let start = end;
    do {
      order[--start] = unplaced.pop()!;
      this.discovery[order[start]!] = PLACED;
    } while (order[start] !== root);
    if (end - start > 1 || (this.entryNumber[root]! < 0 && this.leadsToItself(root))) {
      const parent = region < 0 ? null : this.loops[region]!;
      for (let rank = start; rank < end; rank++) this.loopIndex[order[rank]!] = this.loops.length;
      this.loops.push({ start, end, parent, depth: (parent?.depth ?? 0) + 1, entries: [] });
    }
    return start;
  }

  private leadsToItself(block: number): boolean {
    const { edgeStart, edgeTarget } = this.low;
    for (let edge = edgeStart[block]!; edge < edgeStart[block + 1]!; edge++)
      if (edgeTarget[edge] === block) return true;
    return false;
  }
}
