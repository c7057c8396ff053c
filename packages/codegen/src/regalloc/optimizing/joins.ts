/**
 * Chooses what the registers hold at the head of a block that is not a loop's header. The hottest predecessor sets the
 * pattern, so that the moves land on the colder edges. That is what confines the spills around a rare call to its path.
 */
import { filled, grown } from "../../machine/arrays.ts";
import { ValueKind } from "../../machine/machine-function.ts";
import { isRegister, lowestOf } from "../../machine/registers.ts";
import type { Workspace } from "../workspace.ts";
import type { Boundaries } from "./boundaries.ts";
import type { CostPolicy } from "./cost-policy.ts";
import type { Facts } from "./facts.ts";

/** The block in hand. */
export interface Head {
  block: number;
  rank: number;
  /** The hottest edge from a block that has been swept. */
  mainEdge: number;
  /** The summed frequencies of such edges. */
  inflow: number;
  /** By class: the registers that values may be in. */
  readonly usable: Int32Array;
}

export class Joins {
  /** By value, for the block in `talliedFor`: how often it comes in a register, and a callee-saved one that it comes in. */
  private presence = new Float64Array(256);
  private lastingRegisters = new Int32Array(256);
  private isUnsaved = new Uint8Array(256);
  private talliedFor = new Int32Array(256);
  private readonly waiting: number[] = [];
  private readonly workspace: Workspace;
  private readonly facts: Facts;
  private readonly policy: CostPolicy;
  private readonly boundaries: Boundaries;

  constructor(workspace: Workspace, facts: Facts, policy: CostPolicy, boundaries: Boundaries) {
    this.workspace = workspace;
    this.facts = facts;
    this.policy = policy;
    this.boundaries = boundaries;
  }

  reset(): void {
    const { valueCount } = this.workspace.fn;
    this.presence = grown(this.presence, valueCount);
    this.lastingRegisters = grown(this.lastingRegisters, valueCount);
    this.isUnsaved = grown(this.isUnsaved, valueCount);
    this.talliedFor = filled(this.talliedFor, valueCount, -1);
  }

  /** For a block with one way in. */
  inherit({ mainEdge, rank, usable }: Head): void {
    const { state } = this.workspace;
    const { registers, values, saved, starts } = this.boundaries;
    const list = this.boundaries.listBefore(mainEdge);
    for (let entry = starts[list]!; entry < starts[list + 1]!; entry++) {
      const value = values[entry]!;
      const register = registers[entry]!;
      if ((usable[register >> 5]! & (1 << register)) === 0 || !this.isWanted(value, rank)) continue;
      state.put(register, value);
      state.saved[value] = saved[entry]!;
    }
  }

  merge(head: Head): void {
    const { fn, state } = this.workspace;
    const { policy, waiting } = this;
    this.tally(head);
    this.inherit(head);
    waiting.length = 0;
    for (let kind = 0; kind < 2; kind++) {
      for (let rest = state.occupied[kind]!; rest !== 0; rest &= rest - 1) {
        const register = kind * 32 + lowestOf(rest);
        const value = state.values[register]!;
        const share = this.presence[value]! / head.inflow;
        const isHeld = policy.heldUntil[value]! > policy.point;
        state.saved[value] = 1 - this.isUnsaved[value]!;
        if (share < 0.8 && !(isHeld && share > 0.4) && !policy.isUsedSoon(value)) state.remove(register);
        else if (this.lastingRegisters[value] !== 0 && !isHeld) waiting.push(value);
      }
    }
    // A value that some path has moved to safety stays there, if more calls are to come.
    for (const value of waiting) {
      const kind = fn.valueClasses[value]!;
      const lasting = policy.lastingRegistersFor(value);
      const better = this.lastingRegisters[value]! & lasting & head.usable[kind]! & ~state.occupied[kind]!;
      if (better === 0 || (state.registersOf[value]! & lasting) !== 0) continue;
      state.remove(kind * 32 + lowestOf(state.registersOf[value]!));
      state.put(kind * 32 + lowestOf(better), value);
    }
  }

  /** Those whose best register is free go first. One that comes from a slot and is not used soon stays in a slot. */
  placeParameters({ block, mainEdge, usable }: Head): void {
    const { fn, state, lifetimes } = this.workspace;
    const { policy, waiting, boundaries } = this;
    boundaries.open(boundaries.listBefore(mainEdge));
    waiting.length = 0;
    let argument = fn.argumentStarts[mainEdge]!;
    for (let i = fn.parameterStarts[block]!; i < fn.parameterEnds[block]!; i++) {
      const parameter = fn.parameters[i]!;
      const value = fn.arguments[argument++]!;
      const source = boundaries.placeOf(value);
      const isSpilled = !isRegister(source) && fn.valueKinds[value] === ValueKind.variable;
      if (lifetimes.useCounts[parameter] === 0 || (isSpilled && !this.needsRegister(parameter))) continue;
      const kind = fn.valueClasses[parameter]!;
      const free = usable[kind]! & ~state.occupied[kind]!;
      const fitting = free & policy.lastingRegistersFor(parameter) || free;
      const best = fitting & policy.preferredRegister(parameter) || (isRegister(source) ? fitting & (1 << source) : 0);
      if (best === 0) waiting.push(parameter);
      else this.putParameter(kind * 32 + lowestOf(best), parameter);
    }
    for (const parameter of waiting) {
      const kind = fn.valueClasses[parameter]!;
      if ((usable[kind]! & ~state.occupied[kind]!) === 0) this.evictFor(parameter, kind);
      const free = usable[kind]! & ~state.occupied[kind]!;
      if (free !== 0) this.putParameter(kind * 32 + policy.chooseFree(parameter, free, 0), parameter);
    }
  }

  /** One that only goes round a loop to a parameter in a slot does not. */
  private needsRegister(parameter: number): boolean {
    const { policy } = this;
    const goal = policy.hints.goals[parameter]!;
    const { lifetimes } = this.workspace;
    const goesRound = lifetimes.starts[goal]! < policy.point;
    return policy.isUsedSoon(parameter) && (!goesRound || policy.heldUntil[goal]! > policy.point);
  }

  private putParameter(register: number, parameter: number): void {
    this.workspace.state.put(register, parameter);
    this.workspace.state.saved[parameter] = 0;
  }

  private evictFor(parameter: number, kind: number): void {
    const { state } = this.workspace;
    let victim = -1;
    let highest = this.policy.evictionScore(parameter);
    for (let rest = state.occupied[kind]!; rest !== 0; rest &= rest - 1) {
      const register = kind * 32 + lowestOf(rest);
      const score = this.policy.evictionScore(state.values[register]!);
      if (score <= highest) continue;
      victim = register;
      highest = score;
    }
    if (victim >= 0) state.remove(victim);
  }

  private isWanted(value: number, rank: number): boolean {
    if (this.workspace.fn.valueKinds[value] === ValueKind.variable) return this.facts.ranges.isLiveInto(value, rank);
    return this.policy.heldUntil[value]! > this.policy.point;
  }

  private tally({ block, rank }: Head): void {
    const { order, calleeSaved } = this.workspace;
    const { registers, values, saved, starts } = this.boundaries;
    for (let i = order.incomingStarts[block]!; i < order.incomingStarts[block + 1]!; i++) {
      const edge = order.incomingEdges[i]!;
      const list = this.boundaries.listBefore(edge);
      if (list > 2 * rank) continue;
      for (let entry = starts[list]!; entry < starts[list + 1]!; entry++) {
        const value = values[entry]!;
        if (this.talliedFor[value] !== block) {
          this.talliedFor[value] = block;
          this.presence[value] = this.lastingRegisters[value] = this.isUnsaved[value] = 0;
        }
        this.presence[value]! += this.facts.frequencies.ofEdges[edge]!;
        this.lastingRegisters[value]! |= calleeSaved[registers[entry]! >> 5]! & (1 << registers[entry]!);
        this.isUnsaved[value]! |= 1 - saved[entry]!;
      }
    }
  }
}
