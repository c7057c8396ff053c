/** Post-dominators are the dominators of the reversed graph, rooted at one virtual exit. */
import type { Analysis, BasicBlock, IrFunction } from "@wyrm/ir-core";
import { type Dominance, dominanceOf } from "@wyrm/ir-core/internal";
import { componentsOf } from "../call-graph.ts";

/**
 * Which blocks lie on every path from which others to the function's end. Unreachable blocks take part like any other.
 *
 * A path ends at a block without successors. So that every block has a path, each cycle that cannot be left counts as
 * ending at one of its blocks. Post-dominance thus does not promise that a block will run: a loop before it may never
 * end, and a call may throw or not return.
 */
export class PostDominatorTree {
  /** Where paths end: the blocks without successors, and one block of each cycle that cannot be left. */
  readonly exits: readonly BasicBlock[];
  /** By id. */
  private readonly blocks: (BasicBlock | undefined)[];
  private readonly dominance: Dominance;

  constructor(fn: IrFunction) {
    const virtualExit = fn.blockIdLimit;
    const forward = Array.from({ length: virtualExit + 1 }, (): number[] => []);
    const backward = forward.map((): number[] => []);
    const addEdge = (from: number, to: number): void => {
      forward[from]!.push(to);
      backward[to]!.push(from);
    };
    this.blocks = new Array<BasicBlock | undefined>(virtualExit + 1).fill(undefined);
    for (const block of fn.blocks) {
      this.blocks[block.id] = block;
      for (const successor of block.successors) addEdge(block.id, successor.id);
    }
    const exits = findExits(fn, forward);
    for (const id of exits) addEdge(id, virtualExit);
    this.exits = exits.map((id) => this.blocks[id]!);
    const [successorStart, successors] = flatten(backward);
    const [predecessorStart, predecessors] = flatten(forward);
    this.dominance = dominanceOf({ successorStart, successors, predecessorStart, predecessors }, virtualExit);
  }

  /** Whether every path from `block` to an exit passes through `postDominator`. A block post-dominates itself. */
  postDominates(postDominator: BasicBlock, block: BasicBlock): boolean {
    const { numbers, sizes } = this.dominance;
    const distance = numbers[block.id]! - numbers[postDominator.id]!;
    return distance >= 0 && distance < sizes[postDominator.id]!;
  }

  /** The nearest post-dominator other than the block itself. Null if its paths meet only at the virtual exit. */
  immediatePostDominator(block: BasicBlock): BasicBlock | null {
    return this.blocks[this.dominance.parents[block.id]!] ?? null;
  }
}

/** The last block found of each strongly connected component that no edge leaves. */
function findExits(fn: IrFunction, successors: readonly (readonly number[])[]): number[] {
  const exits: number[] = [];
  const isPlaced = new Uint8Array(fn.blockIdLimit);
  const ids = fn.blocks.map(({ id }) => id);
  for (const component of componentsOf(ids, (id) => successors[id]!)) {
    // An edge that leaves a component goes to an earlier one.
    if (!component.some((id) => successors[id]!.some((target) => isPlaced[target]))) exits.push(component.at(-1)!);
    for (const id of component) isPlaced[id] = 1;
  }
  return exits;
}

function flatten(lists: readonly (readonly number[])[]): [starts: Int32Array, items: Int32Array] {
  const starts = new Int32Array(lists.length + 1);
  const items: number[] = [];
  for (let index = 0; index < lists.length; index++) {
    for (const item of lists[index]!) items.push(item);
    starts[index + 1] = items.length;
  }
  return [starts, new Int32Array(items)];
}

/** Gives a function's {@link PostDominatorTree}. */
export const postDominators: Analysis<PostDominatorTree> = {
  readsOnlyCfg: true,
  compute: (fn) => new PostDominatorTree(fn),
};
