import type { Analysis, BasicBlock, IrFunction } from "@wyrm/ir-core";

/** The reachable blocks of a function in depth-first order, with the edges between them. */
export class BlockOrder {
  /** Each block comes before its successors, unless the edge closes a cycle. */
  readonly reversePostOrder: readonly BasicBlock[];
  /** By block id. */
  private readonly ranks: Int32Array;
  private readonly sources: BasicBlock[][];

  constructor(fn: IrFunction) {
    const { entry } = fn;
    const order: BasicBlock[] = [];
    const isSeen = new Uint8Array(fn.blockIdLimit);
    const path: { block: BasicBlock; pending: BasicBlock[] }[] = [];
    const enter = (block: BasicBlock): void => {
      isSeen[block.id] = 1;
      path.push({ block, pending: block.successors });
    };
    if (entry !== null) enter(entry);
    while (path.length > 0) {
      // The last successor is walked first, which puts the first one first in the result.
      const next = path.at(-1)!.pending.pop();
      if (next === undefined) order.push(path.pop()!.block);
      else if (isSeen[next.id] === 0) enter(next);
    }
    this.reversePostOrder = order.reverse();
    this.ranks = new Int32Array(fn.blockIdLimit).fill(-1);
    this.sources = order.map(() => []);
    for (const [rank, block] of order.entries()) this.ranks[block.id] = rank;
    for (const block of order)
      for (const successor of block.successors) this.sources[this.rankOf(successor)]!.push(block);
  }

  get postOrder(): BasicBlock[] {
    return this.reversePostOrder.toReversed();
  }

  /** A block's index in `reversePostOrder`, or -1 if it is unreachable. */
  rankOf(block: BasicBlock): number {
    return this.ranks[block.id] ?? -1;
  }

  /** The reachable predecessors, one for each edge. */
  predecessorsOf(block: BasicBlock): readonly BasicBlock[] {
    return this.sources[this.rankOf(block)] ?? [];
  }
}

/** Gives a function's {@link BlockOrder}. */
export const blockOrder: Analysis<BlockOrder> = { readsOnlyCfg: true, compute: (fn) => new BlockOrder(fn) };
