/**
 * Dominators by the method of Lengauer and Tarjan, "A Fast Algorithm for Finding Dominators in a Flowgraph" (1979),
 * in its simple form: O(E log V) on any graph. Both the search and the path compression keep their own stacks.
 * Each subtree then gets an interval of numbers, so that a query is two comparisons.
 */
import type { BasicBlock } from "../block.ts";
import type { IrFunction } from "../function.ts";
import type { Use } from "../instructions/uses.ts";
import type { Value } from "../values.ts";
import { FlowGraph } from "./flow-graph.ts";

const NONE = -1;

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

/** A graph whose nodes are numbers, laid out as a `FlowGraph` is. */
export type Edges = Pick<FlowGraph, "successorStart" | "successors" | "predecessorStart" | "predecessors">;

/** The tables of a `DominatorTree`, by node. */
export type Dominance = Readonly<Record<"parents" | "numbers" | "sizes", Int32Array>>;

export function dominanceOf(graph: Edges, root: number): Dominance {
  const limit = graph.successorStart.length - 1;
  const tables = new Int32Array(3 * limit);
  const parents = tables.subarray(0, limit).fill(NONE);
  const numbers = tables.subarray(limit, 2 * limit);
  const sizes = tables.subarray(2 * limit);
  const order = root === NONE ? [] : findDominators(graph, root, parents);
  // Going backwards, each node learns its offset within its parent's interval.
  for (let i = order.length - 1; i >= 0; i--) {
    const id = order[i]!;
    const parent = parents[id]!;
    sizes[id]!++;
    numbers[id] = parent === NONE ? 1 : sizes[parent]! + 1;
    if (parent !== NONE) sizes[parent]! += sizes[id]!;
  }
  for (let i = 1; i < order.length; i++) numbers[order[i]!]! += numbers[parents[order[i]!]!]!;
  return { parents, numbers, sizes };
}

/** Fills in `parents`, and gives the ids of the reachable blocks in depth-first order. */
function findDominators(graph: Edges, entry: number, parents: Int32Array): number[] {
  const { successorStart, successors, predecessorStart, predecessors } = graph;
  const size = successorStart.length;
  const scratch = new Int32Array(7 * size);
  const table = (index: number): Int32Array => scratch.subarray(index * size, (index + 1) * size);
  // `rank` maps a block id to its depth-first number, from 1. The other tables are indexed by that number.
  const rank = table(0);
  const ancestor = table(1);
  const semi = table(2);
  const best = table(3);
  const dominator = table(4);
  const bucket = table(5);
  const nextInBucket = table(6);

  const order = [entry];
  rank[entry] = semi[1] = best[1] = 1;
  for (const path = [entry], edges = [successorStart[entry]!]; path.length > 0; ) {
    const id = path[path.length - 1]!;
    const edge = edges[edges.length - 1]!++;
    if (edge === successorStart[id + 1]) {
      path.pop();
      edges.pop();
    } else if (rank[successors[edge]!] === 0) {
      const target = successors[edge]!;
      const number = order.push(target);
      rank[target] = semi[number] = best[number] = number;
      ancestor[number] = rank[id]!;
      path.push(target);
      edges.push(successorStart[target]!);
    }
  }

  const trail: number[] = [];
  /** The vertex of least semidominator between `start` and its root, in the forest of those from `linked` on. */
  const evaluate = (start: number, linked: number): number => {
    for (let at = start; ancestor[at]! >= linked; at = ancestor[at]!) trail.push(at);
    while (trail.length > 0) {
      const at = trail.pop()!;
      const above = ancestor[at]!;
      if (semi[best[above]!]! < semi[best[at]!]!) best[at] = best[above]!;
      ancestor[at] = ancestor[above]!;
    }
    return best[start]!;
  };
  for (let number = order.length; number > 1; number--) {
    const id = order[number - 1]!;
    const parent = ancestor[number]!;
    for (let edge = predecessorStart[id]!; edge < predecessorStart[id + 1]!; edge++) {
      const source = rank[predecessors[edge]!]!;
      if (source !== 0) semi[number] = Math.min(semi[number]!, semi[evaluate(source, number + 1)]!);
    }
    nextInBucket[number] = bucket[semi[number]!]!;
    bucket[semi[number]!] = number;
    for (let waiting = bucket[parent]!; waiting !== 0; waiting = nextInBucket[waiting]!) {
      const least = evaluate(waiting, number);
      dominator[waiting] = semi[least]! < semi[waiting]! ? least : parent;
    }
    bucket[parent] = 0;
  }
  for (let number = 2; number <= order.length; number++) {
    if (dominator[number] !== semi[number]) dominator[number] = dominator[dominator[number]!]!;
    parents[order[number - 1]!] = order[dominator[number]! - 1]!;
  }
  return order;
}
