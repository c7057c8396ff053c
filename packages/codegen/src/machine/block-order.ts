/** The blocks that can be reached, in an order where each follows its dominators and at least one predecessor. */
import { filled, grown } from "./arrays.ts";
import type { MachineFunction } from "./machine-function.ts";

export class BlockOrder {
  count = 0;
  /** By rank. Reverse post-order, until `Loops` draws each loop together. */
  blocks = new Int32Array(64);
  /** By block, and -1 for one that cannot be reached. */
  ranks = new Int32Array(64);
  /** By block: when the depth-first search found it. */
  discovery = new Int32Array(64);
  /** A block's span of `incomingEdges` ends where that of the next begins. */
  incomingStarts = new Int32Array(64);
  incomingEdges = new Int32Array(64);
  private stack = new Int32Array(64);
  private nextEdges = new Int32Array(64);

  compute(fn: MachineFunction): void {
    this.search(fn);
    this.listIncomingEdges(fn);
  }

  private search({ blockCount, edgeStarts, edgeEnds, edgeTargets }: MachineFunction): void {
    this.blocks = grown(this.blocks, blockCount);
    this.ranks = filled(this.ranks, blockCount, -1);
    this.discovery = filled(this.discovery, blockCount, -1);
    this.stack = grown(this.stack, blockCount);
    this.nextEdges = grown(this.nextEdges, blockCount);
    const { blocks, ranks, discovery, stack, nextEdges } = this;
    let found = 1;
    let finished = 0;
    let top = 0;
    stack[0] = discovery[0] = 0;
    nextEdges[0] = edgeEnds[0]!;
    while (top >= 0) {
      const block = stack[top]!;
      if (nextEdges[block] === edgeStarts[block]) {
        blocks[finished++] = block;
        top--;
        continue;
      }
      // The last edge first, which puts the first successor next in the order.
      const target = edgeTargets[--nextEdges[block]!]!;
      if (discovery[target]! >= 0) continue;
      discovery[target] = found++;
      nextEdges[target] = edgeEnds[target]!;
      stack[++top] = target;
    }
    this.count = finished;
    for (let i = 0; i < finished; i++) ranks[blocks[i]!] = finished - 1 - i;
    for (let block = 0; block < blockCount; block++) if (ranks[block]! >= 0) blocks[ranks[block]!] = block;
  }

  private listIncomingEdges({ blockCount, edgeCount, edgeSources, edgeTargets }: MachineFunction): void {
    this.incomingStarts = filled(this.incomingStarts, blockCount + 1, 0);
    this.incomingEdges = grown(this.incomingEdges, edgeCount);
    const { incomingStarts, incomingEdges, ranks } = this;
    for (let edge = 0; edge < edgeCount; edge++)
      if (ranks[edgeSources[edge]!]! >= 0) incomingStarts[edgeTargets[edge]!]!++;
    for (let block = 0; block < blockCount; block++) incomingStarts[block + 1]! += incomingStarts[block]!;
    for (let edge = edgeCount - 1; edge >= 0; edge--) {
      if (ranks[edgeSources[edge]!]! >= 0) incomingEdges[--incomingStarts[edgeTargets[edge]!]!] = edge;
    }
  }
}
