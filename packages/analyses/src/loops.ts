/**
 * Natural loops. A loop has a header that dominates all its blocks, and they are those that reach the header without
 * leaving what it dominates. An irreducible cycle has no such header, so it is not a loop.
 */
import type { Analysis, BasicBlock, DominatorTree, IrFunction } from "@wyrm/ir-core";
import { writable } from "@wyrm/ir-core/internal";
import { type BlockOrder, blockOrder } from "./block-order.ts";
import { dominators } from "./dominators.ts";

/** One loop, as the function was when its forest was made. */
export class Loop {
  readonly header: BasicBlock;
  /** The blocks that branch back to the header. */
  readonly latches: readonly BasicBlock[];
  readonly parent: Loop | null = null;
  readonly children: readonly Loop[] = [];
  /** 1 for an outermost loop. */
  readonly depth: number = 1;
  /** @internal The blocks that are in no inner loop. */
  readonly ownBlocks: BasicBlock[] = [];
  /** @internal It and its inner loops are this span of `LoopForest.outermostFirst`. */
  start = 0;
  /** @internal */
  size = 1;
  private readonly forest: LoopForest;
  private allBlocks: readonly BasicBlock[] | null = null;

  /** @internal */
  constructor(forest: LoopForest, header: BasicBlock, latches: readonly BasicBlock[]) {
    this.forest = forest;
    this.header = header;
    this.latches = latches;
  }

  /** In reverse post-order, with those of inner loops. */
  get blocks(): readonly BasicBlock[] {
    const { outermostFirst, order } = this.forest;
    this.allBlocks ??= outermostFirst
      .slice(this.start, this.start + this.size)
      .flatMap((loop) => loop.ownBlocks)
      .sort((a, b) => order.rankOf(a) - order.rankOf(b));
    return this.allBlocks;
  }

  contains(block: BasicBlock): boolean {
    const inner = this.forest.loopOf(block);
    return inner !== null && inner.start >= this.start && inner.start < this.start + this.size;
  }

  /** The only block that enters the loop, if that is all it does. */
  get preheader(): BasicBlock | null {
    const [source, ...others] = this.header.predecessors.filter((block) => !this.contains(block));
    return others.length === 0 && source?.last?.opcode === "br" && source.last.condition === null ? source : null;
  }

  /** The blocks inside that have a successor outside. */
  get exitingBlocks(): BasicBlock[] {
    return this.blocks.filter((block) => block.successors.some((successor) => !this.contains(successor)));
  }

  /** The blocks outside that have a predecessor inside, each once. */
  get exitBlocks(): BasicBlock[] {
    return [
      ...new Set(this.blocks.flatMap((block) => block.successors.filter((successor) => !this.contains(successor)))),
    ];
  }
}

/** The loops of a function, and how they nest. */
export class LoopForest {
  /** Each loop is directly followed by those inside it. */
  readonly outermostFirst: readonly Loop[];
  /** @internal */
  readonly order: BlockOrder;
  /** By block id. */
  private readonly innermost: (Loop | null)[];

  /** @internal */
  constructor(fn: IrFunction, tree: DominatorTree, order: BlockOrder) {
    this.order = order;
    this.innermost = new Array<Loop | null>(fn.blockIdLimit).fill(null);
    const loops = this.findLoops(tree);
    for (const loop of loops) if (loop.parent !== null) loop.parent.size += loop.size;
    const placed = new Array<Loop>(loops.length);
    let nextRoot = 0;
    for (const loop of loops.toReversed()) {
      const { parent } = loop;
      const sibling = parent?.children.at(-1);
      loop.start = parent === null ? nextRoot : sibling === undefined ? parent.start + 1 : sibling.start + sibling.size;
      if (parent === null) nextRoot += loop.size;
      else writable(loop).depth = parent.depth + 1;
      (parent?.children as Loop[] | undefined)?.push(loop);
      placed[loop.start] = loop;
    }
    this.outermostFirst = placed;
  }

  /** Each loop comes after those inside it. */
  get innermostFirst(): Loop[] {
    return this.outermostFirst.toReversed();
  }

  /** The innermost loop that holds a block. */
  loopOf(block: BasicBlock): Loop | null {
    return this.innermost[block.id] ?? null;
  }

  /** Walks back from each header's latches, inner headers first, and steps over a loop already found in one go. */
  private findLoops(tree: DominatorTree): Loop[] {
    const { order, innermost } = this;
    const loops: Loop[] = [];
    const shortcuts = new Map<Loop, Loop>();
    for (const header of order.postOrder) {
      const latches = [...new Set(order.predecessorsOf(header).filter((source) => tree.dominates(header, source)))];
      if (latches.length === 0) continue;
      const loop = new Loop(this, header, latches);
      loops.push(loop);
      innermost[header.id] = loop;
      loop.ownBlocks.push(header);
      for (const pending = [...latches]; pending.length > 0; ) {
        const block = pending.pop()!;
        const known = innermost[block.id]!;
        const inner = known && outermostOf(known, shortcuts);
        if (inner === loop) continue;
        if (inner === null) {
          innermost[block.id] = loop;
          loop.ownBlocks.push(block);
        } else {
          writable(inner).parent = loop;
          shortcuts.set(inner, loop);
        }
        for (const source of order.predecessorsOf(inner?.header ?? block)) pending.push(source);
      }
    }
    return loops;
  }
}

function outermostOf(loop: Loop, shortcuts: Map<Loop, Loop>): Loop {
  let at = loop;
  for (let above = shortcuts.get(at); above !== undefined; above = shortcuts.get(at)) {
    const higher = shortcuts.get(above) ?? above;
    shortcuts.set(at, higher);
    at = higher;
  }
  return at;
}

/** Gives a function's {@link LoopForest}. */
export const loops: Analysis<LoopForest> = {
  readsOnlyCfg: true,
  compute: (fn, analyses) => new LoopForest(fn, analyses.get(dominators, fn), analyses.get(blockOrder, fn)),
};
