/**
 * Dominators by the method of Lengauer and Tarjan, "A Fast Algorithm for Finding Dominators in a Flowgraph" (1979),
 * in its simple form: O(E log V) on any graph. Both the search and the path compression keep their own stacks.
 * Each subtree then gets an interval of numbers, so that a query is two comparisons.
 */
import type { FlowGraph } from "./flow-graph.ts";

/** In the place of a node that there is none of. */
export const NONE = -1;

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
