/** The choices of the optimising allocator at one point of its sweep: by hints, next uses and frequencies. */
import { filled, grown } from "../../machine/arrays.ts";
import { ValueKind } from "../../machine/machine-function.ts";
import { highestOf, lowestOf } from "../../machine/registers.ts";
import type { Policy } from "../shuffle.ts";
import type { Workspace } from "../workspace.ts";
import type { Facts } from "./facts.ts";
import { Hints } from "./hints.ts";

/** Distances are in points. A use beyond the loop in hand is further off than any inside it. */
const loopExitDistance = 1e6;
const neverUsed = 1e9;
/** A value that crosses calls this often, for one call of the function, pays for saving another register. */
const callsWorthSaving = 0.4;

export class CostPolicy implements Policy {
  readonly hints: Hints;
  /** The point after the instruction in hand, or that of the block's head. */
  point = 0;
  isAtCall = false;
  /** By value: the end of the outermost loop whose header has it in a register. */
  heldUntil = new Int32Array(256);
  /** At `2 * header + class`: the registers that the header fills, which others should leave for its back edges. */
  headerRegisters = new Int32Array(64);
  private frequency = 1;
  private loop = -1;
  private blockEnd = 0;
  /** By value: its first use that the sweep may not have passed. */
  private cursors = new Int32Array(256);
  private readonly workspace: Workspace;
  private readonly facts: Facts;

  constructor(workspace: Workspace, facts: Facts) {
    this.workspace = workspace;
    this.facts = facts;
    this.hints = new Hints(workspace, facts);
  }

  reset(): void {
    const { valueCount, blockCount } = this.workspace.fn;
    this.hints.compute();
    this.heldUntil = filled(this.heldUntil, valueCount, 0);
    this.headerRegisters = filled(this.headerRegisters, 2 * blockCount, 0);
    this.cursors = grown(this.cursors, valueCount);
    const { useStarts } = this.facts.ranges;
    for (let value = 0; value < valueCount; value++) this.cursors[value] = useStarts[value]!;
  }

  enterBlock(block: number, rank: number): void {
    const { heads } = this.workspace.lifetimes;
    this.point = 2 * heads[rank]!;
    this.blockEnd = 2 * heads[rank + 1]!;
    this.frequency = this.facts.frequencies.ofBlocks[block]!;
    this.loop = this.facts.loops.loopOf[block]!;
  }

  livesAfterInstruction(value: number): boolean {
    if (this.workspace.fn.valueKinds[value] === ValueKind.variable) return this.facts.ranges.covers(value, this.point);
    return this.heldUntil[value]! > this.point || this.nextUse(value) < this.blockEnd;
  }

  preferredRegister(value: number): number {
    return this.hints.registerFor(value);
  }

  chooseFree(value: number, free: number, released: number): number {
    const { fn, calleeSaved, lifetimes } = this.workspace;
    const { hints } = this;
    const kind = fn.valueClasses[value]!;
    const hint = hints.registerFor(value);
    const paidFor = this.paidFor(kind);
    const callerSaved = free & ~calleeSaved[kind]!;
    const lasting = free & this.lastingRegistersFor(value);
    const fitting = lasting !== 0 ? lasting : free;
    let choices = fitting & hint;
    if (choices === 0) {
      const unreserved = this.loop < 0 ? fitting : fitting & ~this.headerRegisters[2 * this.loop + kind]!;
      const cheap = lasting !== 0 ? paidFor : callerSaved;
      choices =
        unreserved & released & cheap ||
        unreserved & cheap ||
        unreserved & paidFor ||
        fitting & (cheap | paidFor) ||
        fitting;
    }
    // Fixed operands favour the low registers, so values that live long start from the other end.
    const livesLong = lifetimes.escapes[value] === 1 || this.heldUntil[value]! > this.point;
    const encoding = livesLong && (choices & callerSaved) !== 0 ? highestOf(choices) : lowestOf(choices);
    if (hint === 0) hints.registers[hints.goals[value]!] = 1 << encoding;
    return encoding;
  }

  /** The callee-saved registers that it would pay to keep the value in from here on. */
  lastingRegistersFor(value: number): number {
    const calls = this.callsAhead(value);
    if (calls === 0) return 0;
    const kind = this.workspace.fn.valueClasses[value]!;
    return calls >= callsWorthSaving ? this.workspace.calleeSaved[kind]! : this.paidFor(kind);
  }

  /** The summed frequencies of the calls that the value has yet to cross, or 0 if they are rare beside this block. */
  callsAhead(value: number): number {
    const { starts, ends } = this.workspace.lifetimes;
    let calls = this.hints.ownCalls[value]!;
    if (calls > 0 && (this.loop < 0 || starts[value]! >= this.facts.startOfLoop(this.loop))) {
      calls = Math.min(calls, this.facts.callsBetween(this.point, ends[value]!));
    }
    // A loop's header has already weighed the calls that its parameter crosses.
    if (this.heldUntil[this.hints.goals[value]!]! <= this.point) calls += this.hints.laterCalls[value]!;
    return calls < 0.25 * this.frequency ? 0 : calls;
  }

  evictionScore(value: number): number {
    const { fn, state } = this.workspace;
    const cheapness = fn.valueKinds[value] !== ValueKind.variable ? 6 : state.saved[value] === 1 ? 2 : 1;
    return cheapness * this.distanceToUse(value);
  }

  chooseRefuge(value: number, allowed: number): number {
    const { fn, state, calleeSaved } = this.workspace;
    const kind = fn.valueClasses[value]!;
    const free = allowed & ~state.occupied[kind]!;
    if (!this.isAtCall) return free === 0 ? -1 : this.chooseFree(value, free, 0);
    const isWorthSaving = Math.max(this.frequency, this.hints.ownCalls[value]!) >= callsWorthSaving;
    const cheap = free & (this.paidFor(kind) | ~calleeSaved[kind]!);
    const hinted = free & this.hints.registerFor(value);
    const score = this.evictionScore(value);
    // One that is in its home already loses only a reload by staying there.
    if (state.saved[value] === 1 && score > loopExitDistance) return -1;
    if (free !== 0) return cheap !== 0 || isWorthSaving ? lowestOf(hinted || cheap || free) : -1;
    let best = -1;
    let bestScore = 8 * score;
    for (let rest = allowed; rest !== 0; rest &= rest - 1) {
      const holder = state.values[kind * 32 + lowestOf(rest)]!;
      if (this.heldUntil[holder]! > this.point) continue;
      const holderScore = this.evictionScore(holder);
      if (holderScore <= bestScore) continue;
      best = lowestOf(rest);
      bestScore = holderScore;
    }
    return best;
  }

  /** Is the value used, on a likely path, before it would probably lose its register again? */
  isUsedSoon(value: number): boolean {
    if (this.distanceToUse(value) > 120) return false;
    const next = this.nextUse(value);
    return next === neverUsed || this.facts.callsBetween(this.point, next) < 0.5 * this.frequency;
  }

  /** The callee-saved registers that the function saves anyway. */
  private paidFor(kind: number): number {
    const { calleeSaved, allocation, state } = this.workspace;
    return calleeSaved[kind]! & (allocation.usedRegisters[kind]! | state.occupied[kind]!);
  }

  private nextUse(value: number): number {
    const { useStarts, usePoints } = this.facts.ranges;
    const end = useStarts[value + 1]!;
    let use = this.cursors[value]!;
    while (use < end && usePoints[use]! <= this.point) use++;
    this.cursors[value] = use;
    return use < end ? usePoints[use]! : neverUsed;
  }

  /** A use that runs less often than this block counts as further off. One earlier in a loop comes round again. */
  private distanceToUse(value: number): number {
    const { facts, point } = this;
    const next = this.nextUse(value);
    if (next <= this.blockEnd) return next - point;
    const { useStarts, usePoints } = facts.ranges;
    const { fn, lifetimes } = this.workspace;
    const cursor = this.cursors[value]!;
    const previous = cursor > useStarts[value]! ? usePoints[cursor - 1]! : -1;
    const start = fn.valueKinds[value] === ValueKind.variable ? lifetimes.starts[value]! : -1;
    for (let loop = this.loop, penalty = 0; ; loop = facts.loops.parents[loop]!, penalty += loopExitDistance) {
      const end = loop < 0 ? neverUsed : facts.endOfLoop(loop);
      let best = neverUsed;
      const last = Math.min(cursor + 4, useStarts[value + 1]!);
      for (let use = cursor; use < last && usePoints[use]! <= end; use++) {
        best = Math.min(best, this.stretched(usePoints[use]! - point, usePoints[use]!));
      }
      if (loop >= 0 && start < facts.startOfLoop(loop) && previous > facts.startOfLoop(loop)) {
        best = Math.min(best, this.stretched(end - point + previous - facts.startOfLoop(loop), previous));
      }
      if (best < neverUsed || loop < 0) return penalty + best;
    }
  }

  private stretched(distance: number, usePoint: number): number {
    const rarity = this.frequency / this.facts.frequencyAt((usePoint - 1) >> 1);
    return rarity <= 1 ? distance : Math.min(distance * rarity, loopExitDistance);
  }
}
