import type { Analysis, BasicBlock, IrFunction } from "@wyrm/ir-core";

/** The reachable blocks of a function in depth-first order, with the edges between them. */
export class BlockOrder {
  /** Each block comes before its successors, unless the edge closes a cycle. */
  readonly reversePostOrder: readonly BasicBlock[];
  /** By block id. */
  private readonly ranks: Int32Array;
  /** By rank. */
  private readonly sources: BasicBlock[][];

  constructor(fn: IrFunction) {
    const { entry, blockIdLimit } = fn;
    const order: BasicBlock[] = [];
    // By block id. A block is seen once it has its targets.
    const targets = new Array<readonly BasicBlock[]>(blockIdLimit);
    const unwalked = new Int32Array(blockIdLimit);
    const path: BasicBlock[] = [];
    for (let next = entry; next !== null || path.length > 0; ) {
      if (next !== null && targets[next.id] === undefined) {
        targets[next.id] = next.successors;
        unwalked[next.id] = targets[next.id]!.length;
        path.push(next);
      }
      const { id } = path[path.length - 1]!;
      // The last successor is walked first, which puts the first one first in the result.
      next = unwalked[id] === 0 ? null : targets[id]![--unwalked[id]!]!;
      if (next === null) order.push(path.pop()!);
    }
    this.reversePostOrder = order.reverse();
    this.ranks = unwalked.fill(-1);
    for (let rank = 0; rank < order.length; rank++) this.ranks[order[rank]!.id] = rank;
    this.sources = order.map(() => []);
    for (const block of order) for (const target of targets[block.id]!) this.sources[this.rankOf(target)]!.push(block);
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
