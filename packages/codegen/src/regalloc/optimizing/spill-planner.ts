/** Makes spills cheaper once the sweep has shown which there are. */
import { grown } from "../../machine/arrays.ts";
import { ValueKind } from "../../machine/machine-function.ts";
import { isRegister } from "../../machine/registers.ts";
import { homeOf, ownerOf } from "../move-log.ts";
import type { SpillSlots } from "../spill-slots.ts";
import type { Workspace } from "../workspace.ts";
import type { Facts } from "./facts.ts";

/** Values stop joining a slot at this many bounds of ranges, which keeps each comparison short. */
const mostBounds = 512;

export class SpillPlanner {
  /** By spilled value: how often the sweep's stores of it run. */
  private storeCosts = new Float64Array(256);
  private readonly workspace: Workspace;
  private readonly facts: Facts;
  private readonly slots: SpillSlots;

  constructor(workspace: Workspace, facts: Facts, slots: SpillSlots) {
    this.workspace = workspace;
    this.facts = facts;
    this.slots = slots;
  }

  /** A value is stored once at its definition, unless the stores where it lost its register run less often. */
  placeStores(): void {
    const { fn, order, log, lifetimes } = this.workspace;
    const { ofBlocks, ofEdges } = this.facts.frequencies;
    if (log.spilled.length === 0) return;
    this.storeCosts = grown(this.storeCosts, fn.valueCount);
    for (const value of log.spilled) this.storeCosts[value] = 0;
    for (let rank = 0; rank < order.count; rank++) {
      const block = order.blocks[rank]!;
      this.addCosts(
        log.instructionStarts[fn.blockStarts[block]!]!,
        log.instructionEnds[fn.blockEnds[block]! - 1]!,
        ofBlocks[block]!,
      );
      for (let edge = fn.edgeStarts[block]!; edge < fn.edgeEnds[block]!; edge++) {
        this.addCosts(log.edgeStarts[edge]!, log.edgeEnds[edge]!, ofEdges[edge]!);
      }
    }
    for (const value of log.spilled) {
      if (log.afterDefinitions[value]! < 0) continue;
      const atDefinition = ofBlocks[order.blocks[lifetimes.definitionRanks[value]!]!]!;
      if (this.storeCosts[value]! >= 0.9 * atDefinition) log.storedAtDefinition[value] = 1;
    }
  }

  /** A parameter shares its slot with each argument that it does not overlap, hottest edge first. */
  coalesceSlots(): void {
    const { fn, log } = this.workspace;
    const { ofEdges } = this.facts.frequencies;
    if (log.spilled.length < 2 || fn.parameterCount === 0 || fn.callsSetjmp) return;
    const pairs: { parameter: number; argument: number; frequency: number }[] = [];
    for (let edge = 0; edge < fn.edgeCount; edge++) {
      for (let move = log.edgeStarts[edge]!; move < log.edgeEnds[edge]!; move++) {
        const argument = log.values[move]!;
        const parameter = ownerOf(log.targets[move]!);
        if (isRegister(log.targets[move]!) || parameter === argument || log.isSpilled[argument] === 0) continue;
        if (fn.valueKinds[argument] !== ValueKind.variable || fn.valueSizes[argument] !== fn.valueSizes[parameter])
          continue;
        pairs.push({ parameter, argument, frequency: ofEdges[edge]! });
      }
    }
    pairs.sort((a, b) => b.frequency - a.frequency);
    const groups = new Map<number, ArrayLike<number>>();
    for (const { parameter, argument } of pairs) this.join(groups, this.leaderOf(parameter), this.leaderOf(argument));
    for (const value of log.spilled) this.slots.leaders[value] = this.leaderOf(value);
  }

  private addCosts(start: number, end: number, frequency: number): void {
    const { values, targets } = this.workspace.log;
    for (let move = start; move < end; move++)
      if (targets[move] === homeOf(values[move]!)) this.storeCosts[values[move]!]! += frequency;
  }

  private leaderOf(value: number): number {
    const { leaders } = this.slots;
    let at = value;
    while (leaders[at] !== at) {
      leaders[at] = leaders[leaders[at]!]!;
      at = leaders[at]!;
    }
    return at;
  }

  private join(groups: Map<number, ArrayLike<number>>, leader: number, other: number): void {
    if (leader === other) return;
    const { bounds, boundStarts } = this.facts.ranges;
    const boundsOf = (value: number): ArrayLike<number> =>
      groups.get(value) ?? bounds.subarray(boundStarts[value], boundStarts[value + 1]);
    const union = disjointUnion(boundsOf(leader), boundsOf(other));
    if (union === null) return;
    const { starts, ends } = this.workspace.lifetimes;
    groups.set(leader, union);
    groups.delete(other);
    this.slots.leaders[other] = leader;
    starts[leader] = Math.min(starts[leader]!, starts[other]!);
    ends[leader] = Math.max(ends[leader]!, ends[other]!);
  }
}

/** Null if the ranges overlap, or are too many. */
function disjointUnion(a: ArrayLike<number>, b: ArrayLike<number>): number[] | null {
  if (a.length + b.length > mostBounds) return null;
  const union: number[] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    const isFromA = j === b.length || (i < a.length && a[i]! < b[j]!);
    const start = isFromA ? a[i++]! : b[j++]!;
    const end = isFromA ? a[i++]! : b[j++]!;
    const previousEnd = union.at(-1) ?? -1;
    if (start < previousEnd) return null;
    if (start === previousEnd) union[union.length - 1] = end;
    else union.push(start, end);
  }
  return union;
}
