/**
 * Orders the code so that the hottest edges fall through, after Pettis and Hansen: edges join labels into chains, hottest
 * first. A loop that tests at its top is rotated by this alone, as its back edge is joined before the test's. Inner loops
 * go first, a chain leaves only a loop that it holds all of, and chains keep the order of their blocks, so loops stay
 * together. Cold code goes last.
 */
import { filled, grown } from "../../machine/arrays.ts";
import type { Workspace } from "../workspace.ts";
import type { Facts } from "./facts.ts";

/** For one call of the function. */
const coldFrequency = 1 / 1000;
const hotLoopFrequency = 4;

interface Branch {
  readonly from: number;
  readonly to: number;
  readonly gain: number;
  /** The innermost loop that has both ends, or -1, and its depth. */
  readonly loop: number;
  readonly depth: number;
}

export class Layout {
  /** By label. `otherEnds` is right for the first and the last label of a chain. */
  private next = new Int32Array(64);
  private previous = new Int32Array(64);
  private otherEnds = new Int32Array(64);
  /** By label: where it is in the new order, or -1. */
  private indexes = new Int32Array(64);
  /** By header: how many chains the loop's warm labels are in. */
  private pieces = new Int32Array(64);
  private oldOrder = new Int32Array(64);
  private readonly workspace: Workspace;
  private readonly facts: Facts;

  constructor(workspace: Workspace, facts: Facts) {
    this.workspace = workspace;
    this.facts = facts;
  }

  arrange(): void {
    const { fn, allocation } = this.workspace;
    const count = allocation.layoutCount;
    if (count === 1) return;
    const labelCount = fn.blockCount + fn.edgeCount;
    this.next = filled(this.next, labelCount, -1);
    this.previous = filled(this.previous, labelCount, -1);
    this.indexes = filled(this.indexes, labelCount, -1);
    this.otherEnds = grown(this.otherEnds, labelCount);
    this.oldOrder = grown(this.oldOrder, count);
    this.pieces = filled(this.pieces, fn.blockCount, 0);
    const branches: Branch[] = [];
    for (let i = 0; i < count; i++) {
      const label = allocation.layout[i]!;
      this.oldOrder[i] = this.otherEnds[label] = label;
      if (!this.isCold(label)) this.addPieces(this.loopOf(label), 1);
      this.listBranches(label, branches);
    }
    branches.sort((a, b) => b.depth - a.depth || b.gain - a.gain);
    for (const branch of branches) if (this.mayFallThrough(branch)) this.chain(branch);
    allocation.layoutCount = 0;
    for (let i = 0; i < count; i++) if (!this.isCold(this.oldOrder[i]!)) this.placeChainOf(this.oldOrder[i]!);
    for (let i = 0; i < count; i++) this.placeChainOf(this.oldOrder[i]!);
    this.markLoopTops(branches);
  }

  private listBranches(label: number, branches: Branch[]): void {
    const { fn, allocation } = this.workspace;
    const { ofEdges } = this.facts.frequencies;
    const isBlock = label < fn.blockCount;
    const start = isBlock ? fn.edgeStarts[label]! : label - fn.blockCount;
    const end = isBlock ? fn.edgeEnds[label]! : start + 1;
    // Falling through saves a plain jump altogether, and a jump table nothing.
    const worth = end - start === 1 ? 1.01 : end - start === 2 ? 1 : 1e-3;
    for (let edge = start; edge < end; edge++) {
      const to = isBlock ? allocation.edgeLabels[edge]! : allocation.blockLabels[fn.edgeTargets[edge]!]!;
      const loop = this.loopAround(this.loopOf(label), to);
      const depth = loop < 0 ? 0 : this.facts.loops.depths[loop]!;
      branches.push({ from: label, to, gain: worth * ofEdges[edge]!, loop, depth });
    }
  }

  private mayFallThrough({ from, to, loop }: Branch): boolean {
    if (this.next[from]! >= 0 || this.previous[to]! >= 0 || this.otherEnds[from] === to) return false;
    if (this.isCold(from) || this.isCold(to)) return this.isCold(from) && this.isCold(to);
    for (let left = this.loopOf(from); left !== loop; left = this.facts.loops.parents[left]!) {
      if (this.pieces[left]! > 1) return false;
    }
    return true;
  }

  private addPieces(innermost: number, count: number): void {
    for (let loop = innermost; loop >= 0; loop = this.facts.loops.parents[loop]!) this.pieces[loop]! += count;
  }

  private chain({ from, to, loop }: Branch): void {
    if (!this.isCold(from)) this.addPieces(loop, -1);
    const first = this.otherEnds[from]!;
    const last = this.otherEnds[to]!;
    this.next[from] = to;
    this.previous[to] = from;
    this.otherEnds[first] = last;
    this.otherEnds[last] = first;
  }

  private placeChainOf(member: number): void {
    const { allocation } = this.workspace;
    if (this.indexes[member]! >= 0) return;
    let label = member;
    while (this.previous[label]! >= 0) label = this.previous[label]!;
    for (; label >= 0; label = this.next[label]!) {
      this.indexes[label] = allocation.layoutCount;
      allocation.layout[allocation.layoutCount++] = label;
    }
  }

  /** Marks the target of each loop's hottest backward branch. */
  private markLoopTops(branches: readonly Branch[]): void {
    for (const { from, to, gain, loop } of branches) {
      if (
        loop < 0 ||
        this.loopOf(to) !== loop ||
        this.pieces[loop]! < 0 ||
        gain < hotLoopFrequency ||
        this.indexes[to]! > this.indexes[from]!
      )
        continue;
      this.workspace.allocation.loopTops[to] = 1;
      this.pieces[loop] = -1;
    }
  }

  private isCold(label: number): boolean {
    const { blockCount } = this.workspace.fn;
    const { ofBlocks, ofEdges } = this.facts.frequencies;
    return (label < blockCount ? ofBlocks[label]! : ofEdges[label - blockCount]!) < coldFrequency;
  }

  /** An edge's moves are in a loop only if both its ends are. */
  private loopOf(label: number): number {
    const { fn } = this.workspace;
    const { loopOf } = this.facts.loops;
    if (label < fn.blockCount) return loopOf[label]!;
    return this.loopAround(loopOf[fn.edgeSources[label - fn.blockCount]!]!, label);
  }

  /** The innermost of a loop and those around it that the label leads into. */
  private loopAround(innermost: number, label: number): number {
    const { fn, order } = this.workspace;
    const { parents, sizes } = this.facts.loops;
    const rank = order.ranks[label < fn.blockCount ? label : fn.edgeTargets[label - fn.blockCount]!]!;
    let loop = innermost;
    while (loop >= 0 && (rank - order.ranks[loop]!) >>> 0 >= sizes[loop]!) loop = parents[loop]!;
    return loop;
  }
}
