/** Where the phis of promoted allocas go: at the iterated frontier of the stores, less where the variable is dead. */
import { type BlockOrder, blockOrder, dominanceFrontiers, dominators } from "@wyrm/analyses";
import type { AnalysisCache, BasicBlock, DominatorTree, IrFunction } from "@wyrm/ir-core";

/** How many edges the search for where a variable is live may follow, for each block that accesses it. */
const EDGES_PER_BLOCK = 32;

/** The blocks that access one alloca. They must be noted in a preorder of the dominator tree. */
export class Footprint {
  readonly writers: BasicBlock[] = [];
  /** Those that read it before writing it. */
  readonly readers: BasicBlock[] = [];
  /** A block that writes it before every other access, if there is one. */
  origin: BasicBlock | null = null;
  private latest: BasicBlock | null = null;

  note(block: BasicBlock, isWrite: boolean, tree: DominatorTree): void {
    if (isWrite && this.writers.at(-1) !== block) this.writers.push(block);
    if (block === this.latest) return;
    if (!isWrite) this.readers.push(block);
    if (this.latest === null) this.origin = isWrite ? block : null;
    else if (this.origin !== null && !tree.dominates(this.origin, block)) this.origin = null;
    this.latest = block;
  }
}

/** The blocks that may need a phi. If the variable is live too widely to follow, some of those phis will be unused. */
export function joinsOf(footprint: Footprint, fn: IrFunction, analyses: AnalysisCache): BasicBlock[] {
  const { writers, readers, origin } = footprint;
  if (readers.length === 0 || writers.length === (origin === null ? 0 : 1)) return [];
  const tree = analyses.get(dominators, fn);
  const live = liveOnEntry(footprint, analyses.get(blockOrder, fn));
  const mayBeLive = (block: BasicBlock): boolean =>
    live?.has(block) ?? (origin === null || (block !== origin && tree.dominates(origin, block)));
  return analyses.get(dominanceFrontiers, fn).iterated(writers, mayBeLive);
}

function liveOnEntry({ writers, readers }: Footprint, order: BlockOrder): Set<BasicBlock> | null {
  const barriers = new Set(writers);
  const live = new Set(readers);
  let budget = EDGES_PER_BLOCK * (writers.length + readers.length);
  for (const block of live) {
    const predecessors = order.predecessorsOf(block);
    budget -= predecessors.length;
    if (budget < 0) return null;
    for (const predecessor of predecessors) if (!barriers.has(predecessor)) live.add(predecessor);
  }
  return live;
}
