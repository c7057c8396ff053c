import type { BasicBlock, DominatorTree } from "@wyrm/ir-core";

/** One value under a key, on top of those that were there before. */
export interface Entry<Item> {
  readonly item: Item;
  readonly block: BasicBlock;
  readonly below: Entry<Item> | null;
}

/**
 * A table for a preorder walk of the dominator tree. What a block adds is seen in the blocks that it dominates. Once
 * the walk has left those it never returns, so entries are dropped when they are next met, with no log to undo.
 */
export class ScopedTable<Key, Item> {
  private readonly tree: DominatorTree;
  private readonly entries = new Map<Key, Entry<Item> | null>();

  constructor(tree: DominatorTree) {
    this.tree = tree;
  }

  get isEmpty(): boolean {
    return this.entries.size === 0;
  }

  /** The latest entry that `block` can see. It can see all those below too. */
  top(key: Key, block: BasicBlock): Entry<Item> | null {
    const latest = this.entries.get(key) ?? null;
    let entry = latest;
    while (entry !== null && entry.block !== block && !this.tree.dominates(entry.block, block)) entry = entry.below;
    if (entry !== latest) this.entries.set(key, entry);
    return entry;
  }

  add(key: Key, item: Item, block: BasicBlock): void {
    this.entries.set(key, { item, block, below: this.top(key, block) });
  }
}
