/** Which roots the branches that dominate a block have found to be null. */
import type { BlockOrder } from "@wyrm/analyses";
import type { BasicBlock, DominatorTree, Value } from "@wyrm/ir-core";
import { isNull, nullsOnEdge } from "../../ownership/null-tests.ts";

/** Only the latest tests are kept. */
const MOST_NULLS = 8;

export class KnownNulls {
  /** By block id. */
  private readonly nulls: (readonly Value[])[] = [];
  private readonly rootOf: (reference: Value) => Value;

  constructor(order: BlockOrder, tree: DominatorTree, rootOf: (reference: Value) => Value) {
    this.rootOf = rootOf;
    for (const block of order.reversePostOrder) {
      const above = tree.immediateDominator(block);
      const inherited = above === null ? [] : this.nulls[above.id]!;
      const found = order.predecessorsOf(block).length === 1 ? nullsOnEdge(above!, block).map(rootOf) : [];
      this.nulls[block.id] = found.length === 0 ? inherited : [...inherited, ...found].slice(-MOST_NULLS);
    }
  }

  isNullIn(root: Value, block: BasicBlock): boolean {
    return isNull(root) || this.nulls[block.id]!.includes(root);
  }

  isNullOn(root: Value, source: BasicBlock, target: BasicBlock): boolean {
    return this.isNullIn(root, source) || nullsOnEdge(source, target).some((each) => this.rootOf(each) === root);
  }
}
