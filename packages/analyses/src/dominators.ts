import { type Analysis, type BasicBlock, DominatorTree, type IrFunction } from "@wyrm/ir-core";
import { type BlockOrder, blockOrder } from "./block-order.ts";

/** Gives a function's `DominatorTree`. */
export const dominators: Analysis<DominatorTree> = { readsOnlyCfg: true, compute: (fn) => new DominatorTree(fn) };

/**
 * Where dominance ends: the frontier of a block holds those that it does not strictly dominate, though it dominates
 * one of their predecessors. By Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm" (2001).
 */
export class DominanceFrontiers {
  /** By block id. */
  private readonly frontiers: (BasicBlock[] | undefined)[];

  /** @internal */
  constructor(fn: IrFunction, tree: DominatorTree, order: BlockOrder) {
    this.frontiers = new Array<BasicBlock[] | undefined>(fn.blockIdLimit).fill(undefined);
    for (const block of order.reversePostOrder) {
      const stop = tree.immediateDominator(block);
      for (const source of order.predecessorsOf(block)) {
        for (let at: BasicBlock | null = source; at !== null && at !== stop; at = tree.immediateDominator(at)) {
          const frontier = this.frontiers[at.id] ?? [];
          if (frontier.at(-1) === block) break;
          frontier.push(block);
          this.frontiers[at.id] = frontier;
        }
      }
    }
  }

  of(block: BasicBlock): readonly BasicBlock[] {
    return this.frontiers[block.id] ?? [];
  }

  /** Where values defined in `blocks` meet, and so need phis. The search stops at a block that `accept` refuses. */
  iterated(blocks: Iterable<BasicBlock>, accept: (block: BasicBlock) => boolean = () => true): BasicBlock[] {
    const joins = new Set<BasicBlock>();
    const sources = new Set(blocks);
    for (const source of sources) {
      for (const join of this.of(source)) {
        if (joins.has(join) || !accept(join)) continue;
        joins.add(join);
        sources.add(join);
      }
    }
    return [...joins];
  }
}

/** Gives a function's {@link DominanceFrontiers}. */
export const dominanceFrontiers: Analysis<DominanceFrontiers> = {
  readsOnlyCfg: true,
  compute: (fn, analyses) => new DominanceFrontiers(fn, analyses.get(dominators, fn), analyses.get(blockOrder, fn)),
};
