/**
 * Orders each block for the operand stack. Going backward, an operand is computed right where it is wanted if that is
 * its first use in the block and nothing that it must stay ahead of lies between. Any other operand comes from a local.
 *
 *   before: a = load p; b = add a, 1; store q, b; call f(a)
 *   after:  get q; get p; load; tee a; const 1; add; store; get a; call f
 *
 * Nodes only ever move later, so nothing that can trap runs sooner than in the source.
 */
import { filled, grown } from "../../machine/arrays.ts";
import { type Graph, Kind, NONE, type Node } from "./graph.ts";
import type { Structure } from "./structure.ts";

/** What a step does with its node. A step is `node * 4 + action`. */
export const Action = { Compute: 0, Get: 1, Set: 2, Tee: 3 } as const;
export const nodeOf = (step: number): Node => step >> 2;
export const actionOf = (step: number): number => step & 3;

export class Schedule {
  /** In the order of the code. The last of each block computes its terminator. */
  steps = new Int32Array(1024);
  count = 0;
  /** By rank: the position of the block's first step. */
  starts = new Int32Array(256);
  /** By node: whether an edge carries it. */
  isCarried = new Uint8Array(1024);
  private graph!: Graph;
  /** By node: the operands in its own block that name it and have no step yet. */
  private waiting = new Int32Array(1024);
  private isPlaced = new Uint8Array(1024);
  private readonly wanted: Node[] = [];
  private block = 0;
  /** No node of the block after these has that kind and is still to be placed. */
  private lastEffect = 0;
  private lastRead = 0;

  compute(graph: Graph, { order }: Structure): void {
    const { blockCount } = graph.low;
    this.graph = graph;
    this.count = 0;
    this.starts = grown(this.starts, blockCount + 1);
    this.steps = grown(this.steps, graph.count * 2 + graph.operandStart[graph.count]!);
    this.waiting = filled(this.waiting, graph.count, 0);
    this.isPlaced = filled(this.isPlaced, graph.count, 0);
    this.isCarried = filled(this.isCarried, graph.count, 0);
    for (let i = 0; i < graph.carriedCount; i++) this.isCarried[graph.carried[i]!] = 1;
    for (let rank = 0; rank < blockCount; rank++) {
      this.starts[rank] = this.count;
      this.scheduleBlock(order[rank]!);
      this.reverseFrom(this.starts[rank]!);
    }
    this.starts[blockCount] = this.count;
  }

  private reverseFrom(start: number): void {
    const { steps } = this;
    for (let i = start, j = this.count - 1; i < j; i++, j--) {
      const step = steps[i]!;
      steps[i] = steps[j]!;
      steps[j] = step;
    }
  }

  private scheduleBlock(block: number): void {
    const { graph, waiting, isPlaced } = this;
    const { operands, operandStart, kind } = graph;
    const first = graph.blockStart[block]! + graph.paramCount[block]!;
    const last = graph.terminatorOf(block);
    this.block = block;
    this.lastEffect = this.lastRead = last;
    for (let node = first; node <= last; node++) {
      if (kind[node] === Kind.Floating || graph.isDead(node)) isPlaced[node] = 1;
      else
        for (let i = operandStart[node]!; i < operandStart[node + 1]!; i++)
          if (operands[i]! >= first && operands[i]! < last) waiting[operands[i]!]!++;
    }
    this.placeTree(last);
    // The next value of a loop's variable comes late, so that it can often take the local of the current one.
    for (let node = last - 1; node >= first; node--)
      if (this.isCarried[node] && !isPlaced[node] && kind[node] === Kind.Pure && waiting[node] === 0)
        this.placeTree(node);
    for (let node = last - 1; node >= first; node--) if (!isPlaced[node]) this.placeTree(node);
  }

  private placeTree(root: Node): void {
    const { graph, wanted, steps, waiting } = this;
    if (graph.uses[root]! > 0) steps[this.count++] = root * 4 + Action.Set;
    this.place(root);
    while (wanted.length > 0) {
      const node = wanted.pop()!;
      const kind = graph.kind[node];
      if (kind === Kind.Floating) {
        steps[this.count++] = node * 4 + Action.Compute;
      } else if (
        kind !== Kind.Param &&
        graph.block[node] === this.block &&
        --waiting[node]! === 0 &&
        this.canSink(node)
      ) {
        if (graph.uses[node]! > 1) steps[this.count++] = node * 4 + Action.Tee;
        this.place(node);
      } else {
        steps[this.count++] = node * 4 + Action.Get;
      }
    }
  }

  private place(node: Node): void {
    const { operands, operandStart } = this.graph;
    this.isPlaced[node] = 1;
    this.steps[this.count++] = node * 4 + Action.Compute;
    for (let i = operandStart[node]!; i < operandStart[node + 1]!; i++) this.wanted.push(operands[i]!);
  }

  /** Whether it may run after all that is still to be placed. */
  private canSink(node: Node): boolean {
    const kind = this.graph.kind[node];
    if (kind === Kind.Pure) return true;
    this.lastEffect = this.lastUnplaced(Kind.Effect, this.lastEffect);
    if (this.lastEffect > node) return false;
    if (kind === Kind.Reads) return true;
    this.lastRead = this.lastUnplaced(Kind.Reads, this.lastRead);
    return this.lastRead < node;
  }

  private lastUnplaced(wanted: number, from: Node): Node {
    const { kind, blockStart } = this.graph;
    for (let node = from; node >= blockStart[this.block]!; node--)
      if (kind[node] === wanted && !this.isPlaced[node]) return node;
    return NONE;
  }
}
