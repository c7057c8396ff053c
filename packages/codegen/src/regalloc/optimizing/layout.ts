/**
 * Orders the code so that the hottest edges fall through, after Pettis and Hansen: edges join labels into chains, hottest
 * first. A loop that tests at its top is rotated by this alone, as its back edge is joined before the test's. No chain
 * leaves a loop and chains keep the order of their blocks, so loops stay together. Cold code goes last.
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
}

export class Layout {
  /** By label. `otherEnds` is right for the first and the last label of a chain. */
  private next = new Int32Array(64);
  private previous = new Int32Array(64);
  private otherEnds = new Int32Array(64);
  /** By label: where it is in the new order, or -1. */
  private indexes = new Int32Array(64);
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
    const branches: Branch[] = [];
    for (let i = 0; i < count; i++) {
      const label = allocation.layout[i]!;
      this.oldOrder[i] = this.otherEnds[label] = label;
      this.listBranches(label, branches);
    }
    branches.sort((a, b) => b.gain - a.gain);
    for (const { from, to } of branches) if (this.mayFollow(from, to)) this.chain(from, to);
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
      branches.push({ from: label, to, gain: worth * ofEdges[edge]! });
    }
  }

  private mayFollow(from: number, to: number): boolean {
    if (this.next[from]! >= 0 || this.previous[to]! >= 0 || this.otherEnds[from] === to) return false;
    return this.isCold(from) === this.isCold(to) && this.loopOf(from) === this.loopOf(to);
  }

  private chain(from: number, to: number): void {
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

  private markLoopTops(branches: readonly Branch[]): void {
    for (const { from, to, gain } of branches) {
      if (gain < hotLoopFrequency) break;
      const goesBack = this.indexes[to]! <= this.indexes[from]!;
      if (goesBack && this.previous[to]! < 0) this.workspace.allocation.loopTops[to] = 1;
    }
  }

  private isCold(label: number): boolean {
    const { blockCount } = this.workspace.fn;
    const { ofBlocks, ofEdges } = this.facts.frequencies;
    return (label < blockCount ? ofBlocks[label]! : ofEdges[label - blockCount]!) < coldFrequency;
  }

  /** An edge's moves are in a loop only if both its ends are. */
  private loopOf(label: number): number {
    const { fn, order } = this.workspace;
    const { loopOf, parents, sizes } = this.facts.loops;
    if (label < fn.blockCount) return loopOf[label]!;
    const targetRank = order.ranks[fn.edgeTargets[label - fn.blockCount]!]!;
    let loop = loopOf[fn.edgeSources[label - fn.blockCount]!]!;
    while (loop >= 0 && (targetRank - order.ranks[loop]!) >>> 0 >= sizes[loop]!) loop = parents[loop]!;
    return loop;
  }
}
