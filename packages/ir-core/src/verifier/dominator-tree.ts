import type { BasicBlock } from "../block.ts";
import type { IrFunction } from "../function.ts";
import type { Use } from "../instructions/uses.ts";
import type { Value } from "../values.ts";
import { dominanceOf, NONE } from "./dominance.ts";
import { FlowGraph } from "./flow-graph.ts";

/**
 * Which blocks lie on every path from a function's entry to which others. It is a snapshot: make another after
 * changing the edges.
 *
 * As in LLVM, an unreachable block is dominated by every block and dominates no reachable one. It has no place in
 * the tree. A block of another function counts as unreachable.
 */
export class DominatorTree {
  /** @internal */
  readonly graph: FlowGraph;
  private readonly fn: IrFunction;
  /** By block id: the id of the immediate dominator. */
  private readonly parents: Int32Array;
  /** By block id: the block's number in a preorder walk of the tree, counted from 1; 0 if it is unreachable. */
  private readonly numbers: Int32Array;
  /** By block id: how many blocks it dominates, itself included. */
  private readonly sizes: Int32Array;
  private walk: BasicBlock[] | null = null;
  private soleEntries: Int32Array | null = null;

  constructor(fn: IrFunction) {
    this.fn = fn;
    this.graph = new FlowGraph(fn);
    const { parents, numbers, sizes } = dominanceOf(this.graph, fn.entry?.id ?? NONE);
    this.parents = parents;
    this.numbers = numbers;
    this.sizes = sizes;
  }

  private numberOf(block: BasicBlock): number {
    return block.parent === this.fn ? (this.numbers[block.id] ?? 0) : 0;
  }

  /** Whether some path leads from the entry to `block`. */
  isReachable(block: BasicBlock): boolean {
    return this.numberOf(block) !== 0;
  }

  /** Whether every path from the entry to `block` passes through `dominator`. A block dominates itself. */
  dominates(dominator: BasicBlock, block: BasicBlock): boolean {
    const number = this.numberOf(block);
    if (number === 0) return true;
    const first = this.numberOf(dominator);
    return first !== 0 && first <= number && number < first + this.sizes[dominator.id]!;
  }

  /** The nearest dominator other than the block itself. Null for the entry and for an unreachable block. */
  immediateDominator(block: BasicBlock): BasicBlock | null {
    const parent = this.isReachable(block) ? this.parents[block.id]! : NONE;
    return parent === NONE ? null : this.graph.blocks[parent]!;
  }

  /** The reachable blocks, each directly followed by those that it dominates. */
  get preorder(): readonly BasicBlock[] {
    if (this.walk === null) {
      const { entry } = this.fn;
      this.walk = new Array<BasicBlock>(entry === null ? 0 : this.sizes[entry.id]!);
      for (const block of this.graph.blocks) {
        if (block !== undefined && this.numbers[block.id] !== 0) this.walk[this.numbers[block.id]! - 1] = block;
      }
    }
    return this.walk;
  }

  /** The blocks whose immediate dominator is `block`. */
  children(block: BasicBlock): BasicBlock[] {
    const children: BasicBlock[] = [];
    const first = this.numberOf(block);
    const end = first === 0 ? 0 : first - 1 + this.sizes[block.id]!;
    for (let at = first; at < end; at += this.sizes[children.at(-1)!.id]!) children.push(this.preorder[at]!);
    return children;
  }

  /**
   * Whether `value` has been computed on every path to a use. A phi uses its input at the end of the block that it
   * comes from, and an `invoke` has its result only along its normal edge. What is not an instruction always has.
   */
  dominatesUse(value: Value, { user, index }: Use): boolean {
    if (value.kind !== "instruction") return true;
    const isPhi = user.opcode === "phi";
    const block = isPhi ? user.operands[index | 1] : user.parent;
    const home = value.parent;
    if (block?.kind !== "block" || !this.isReachable(block)) return true;
    if (home === null) return false;
    if (value.opcode === "invoke") {
      const normal = value.normalDestination;
      if (isPhi && block === home && user.parent === normal) return true;
      return this.dominates(normal, block) && this.soleEntryOf(normal) === home.id && home.parent === this.fn;
    }
    if (home !== block) return this.dominates(home, block);
    return isPhi || value.comesBefore(user);
  }

  /** The id of the source of the only edge by which `block` can first be entered, if there is only one. */
  private soleEntryOf(block: BasicBlock): number {
    const { blocks, predecessorStart, predecessors } = this.graph;
    this.soleEntries ??= Int32Array.from(blocks, (target, id) => {
      let source = NONE;
      for (let edge = predecessorStart[id]!; edge < predecessorStart[id + 1]!; edge++) {
        if (this.dominates(target!, blocks[predecessors[edge]!]!)) continue;
        if (source !== NONE) return NONE;
        source = predecessors[edge]!;
      }
      return source;
    });
    return this.soleEntries[block.id]!;
  }
}
