/**
 * Loops, after Havlak: a loop is a block that a depth-first search comes back to, with those of its descendants that
 * reach it. So an irreducible cycle counts too. Loops only guide choices; nothing is wrong if one is missed.
 */
import { filled, grown } from "./arrays.ts";
import type { BlockOrder } from "./block-order.ts";
import type { MachineFunction } from "./machine-function.ts";

/** Deeper loops count as part of the one around them, so that a walk of each loop stays linear in all. */
const deepestLoop = 10;

/** A loop is known by its header. */
export class Loops {
  count = 0;
  /** By block: its innermost loop, or -1. A header's is itself. */
  loopOf = new Int32Array(64);
  /** By header: the loop around it, or -1. */
  parents = new Int32Array(64);
  /** By header: the loop is this many blocks of the order, from the header on. */
  sizes = new Int32Array(64);
  /** By header: 1 for an outermost loop. */
  depths = new Int32Array(64);
  private outermost = new Int32Array(64);
  private work = new Int32Array(64);

  /** Also changes `order`, so that each loop's blocks are together. */
  compute(fn: MachineFunction, order: BlockOrder): void {
    const { blockCount } = fn;
    this.count = 0;
    this.loopOf = filled(this.loopOf, blockCount, -1);
    this.parents = filled(this.parents, blockCount, -1);
    this.sizes = filled(this.sizes, blockCount, 1);
    this.depths = grown(this.depths, blockCount);
    this.outermost = grown(this.outermost, blockCount);
    this.work = grown(this.work, blockCount);
    for (let block = 0; block < blockCount; block++) this.outermost[block] = block;
    for (let rank = order.count - 1; rank > 0; rank--) this.collectLoop(fn, order, order.blocks[rank]!);
    if (this.count === 0) return;
    this.drawTogether(order);
    this.limitDepth(order);
  }

  private collectLoop({ edgeSources }: MachineFunction, order: BlockOrder, header: number): void {
    const { incomingStarts, incomingEdges, ranks, discovery } = order;
    const { loopOf, parents, sizes, outermost, work } = this;
    let pending = 0;
    work[pending++] = header;
    while (pending > 0) {
      const block = work[--pending]!;
      for (let i = incomingStarts[block]!; i < incomingStarts[block + 1]!; i++) {
        const source = edgeSources[incomingEdges[i]!]!;
        if (ranks[source]! < ranks[header]! || discovery[source]! < discovery[header]!) continue;
        loopOf[header] = header;
        const member = this.outermostOf(source);
        if (member === header) continue;
        outermost[member] = header;
        if (loopOf[member] === member) parents[member] = header;
        else loopOf[member] = header;
        sizes[header]! += sizes[member]!;
        work[pending++] = member;
      }
    }
    if (loopOf[header] === header) this.count++;
  }

  private outermostOf(block: number): number {
    const { outermost } = this;
    let at = block;
    while (outermost[at] !== at) {
      outermost[at] = outermost[outermost[at]!]!;
      at = outermost[at]!;
    }
    return at;
  }

  private drawTogether({ count, blocks, ranks }: BlockOrder): void {
    const { loopOf, parents, sizes, work: nextRanks, outermost: reordered } = this;
    let nextOutside = 0;
    for (let rank = 0; rank < count; rank++) {
      const block = blocks[rank]!;
      const around = loopOf[block] === block ? parents[block]! : loopOf[block]!;
      const newRank = around < 0 ? nextOutside : nextRanks[around]!;
      if (around < 0) nextOutside += sizes[block]!;
      else nextRanks[around]! += sizes[block]!;
      nextRanks[block] = newRank + 1;
      ranks[block] = newRank;
      reordered[newRank] = block;
    }
    for (let rank = 0; rank < count; rank++) blocks[rank] = reordered[rank]!;
  }

  private limitDepth({ count, blocks }: BlockOrder): void {
    const { loopOf, parents, depths } = this;
    for (let rank = 0; rank < count; rank++) {
      const block = blocks[rank]!;
      const loop = loopOf[block]!;
      if (loop === block) {
        const parent = parents[block]!;
        depths[block] = parent < 0 ? 1 : depths[parent]! + 1;
        if (depths[block]! > deepestLoop) loopOf[block] = loopOf[parent]!;
      } else if (loop >= 0) loopOf[block] = loopOf[loop]!;
    }
  }
}
