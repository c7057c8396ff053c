/**
 * Chooses what the registers hold at a loop's header, which every back edge must restore. The loop's parameters come
 * first. The registers that its own values leave over go to the values and constants from outside that it uses most,
 * so these are loaded ahead of the loop, and what it does not use is stored ahead of it. If the loop often calls, only
 * callee-saved registers are worth holding.
 */
import { filled, grown } from "../../machine/arrays.ts";
import { Rule, ValueKind } from "../../machine/machine-function.ts";
import { countOf, isRegister } from "../../machine/registers.ts";
import { argumentCountOf } from "../lifetimes.ts";
import type { Workspace } from "../workspace.ts";
import type { Boundaries } from "./boundaries.ts";
import type { CostPolicy } from "./cost-policy.ts";
import type { Facts } from "./facts.ts";
import type { Head } from "./joins.ts";

/** The pressure in a block that runs for a smaller share of the trips is left to that block's own edges. */
const warmShare = 0.2;
/** Parameters leave this many registers for the loop's other values. */
const workingRegisters = 3;

export class LoopHeaders {
  /** By value, for the loop in `weighedFor`: how often the loop uses it. */
  private weights = new Float64Array(256);
  private weighedFor = new Int32Array(256);
  /** By value: the register that it, or its argument, comes in on the main edge. Or else a home. */
  private sources = new Int32Array(256);
  private readonly candidates: number[] = [];
  private readonly chosen: number[] = [];
  /** By class: the most values that are live in the warm blocks, and across their calls. */
  private readonly peaks = new Int32Array(2);
  private readonly peaksAtCalls = new Int32Array(2);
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
    this.weights = grown(this.weights, valueCount);
    this.sources = grown(this.sources, valueCount);
    this.weighedFor = filled(this.weighedFor, valueCount, -1);
  }

  enter(head: Head): void {
    const { facts, boundaries, weights } = this;
    const { block, mainEdge } = head;
    this.candidates.length = 0;
    this.survey(head);
    const list = boundaries.listBefore(mainEdge);
    for (let entry = boundaries.starts[list]!; entry < boundaries.starts[list + 1]!; entry++) {
      const value = boundaries.values[entry]!;
      if (facts.ranges.isLiveInto(value, head.rank) || this.policy.heldUntil[value]! > this.policy.point)
        this.weigh(head, value, 0);
    }
    this.findSources(head);
    this.candidates.sort((a, b) => weights[b]! - weights[a]! || a - b);
    const calls = facts.callsBetween(facts.startOfLoop(block), facts.endOfLoop(block));
    const oftenCalls = calls >= 0.5 * facts.frequencies.ofBlocks[block]!;
    for (let kind = 0; kind < 2; kind++) {
      this.choose(head, kind, oftenCalls);
      this.assign(head, kind, oftenCalls, calls > head.inflow);
    }
  }

  private survey(head: Head): void {
    const { fn, order, lifetimes } = this.workspace;
    const { frequencies, loops, pressures } = this.facts;
    const { peaks, peaksAtCalls } = this;
    const trips = frequencies.ofBlocks[head.block]!;
    peaks[0] = peaks[1] = peaksAtCalls[0] = peaksAtCalls[1] = 0;
    for (let rank = head.rank, end = rank + loops.sizes[head.block]!; rank < end; rank++) {
      const block = order.blocks[rank]!;
      // An inner loop loads what it needs ahead of itself, so its uses count once.
      const frequency = Math.min(frequencies.ofBlocks[block]!, trips);
      let position = lifetimes.heads[rank]! + 1;
      for (let instruction = fn.blockStarts[block]!; instruction < fn.blockEnds[block]!; instruction++, position++) {
        this.weighOperands(head, instruction, frequency);
        if (frequency < warmShare * trips) continue;
        const isCall = this.facts.isCall(instruction);
        for (let kind = 0; kind < 2; kind++) {
          const pressure = pressures[2 * position + kind]!;
          if (pressure > peaks[kind]!) peaks[kind] = pressure;
          if (isCall)
            peaksAtCalls[kind] = Math.max(peaksAtCalls[kind]!, Math.min(pressure, pressures[2 * position - 2 + kind]!));
        }
      }
      for (let edge = fn.edgeStarts[block]!; edge < fn.edgeEnds[block]!; edge++) {
        for (let i = fn.argumentStarts[edge]!, last = i + argumentCountOf(fn, edge); i < last; i++) {
          if (fn.valueKinds[fn.arguments[i]!] === ValueKind.variable) this.weigh(head, fn.arguments[i]!, frequency / 4);
        }
      }
    }
  }

  private weighOperands(head: Head, instruction: number, frequency: number): void {
    const { operandStarts, operandRules, operandValues, valueKinds } = this.workspace.fn;
    for (let operand = operandStarts[instruction]!; operand < operandStarts[instruction + 1]!; operand++) {
      const rule = operandRules[operand]! & (Rule.definition | Rule.constraintMask);
      const value = operandValues[operand]!;
      if (valueKinds[value] !== ValueKind.variable) {
        if (rule === Rule.register || rule === Rule.any) this.weigh(head, value, 0.6 * frequency);
      } else if (rule === Rule.register) this.weigh(head, value, frequency);
      else if (rule === Rule.any || rule === Rule.fixed) this.weigh(head, value, 0.7 * frequency);
    }
  }

  private weigh({ block, rank }: Head, value: number, weight: number): void {
    if (this.weighedFor[value] !== block) {
      const { fn, lifetimes } = this.workspace;
      if (fn.valueKinds[value] === ValueKind.variable && lifetimes.starts[value]! > 2 * lifetimes.heads[rank]!) return;
      this.weighedFor[value] = block;
      this.weights[value] = 0;
      this.candidates.push(value);
    }
    this.weights[value]! += weight;
  }

  private findSources(head: Head): void {
    const { fn, lifetimes } = this.workspace;
    const { boundaries, sources } = this;
    boundaries.open(boundaries.listBefore(head.mainEdge));
    for (const value of this.candidates) sources[value] = boundaries.placeOf(value);
    let argument = fn.argumentStarts[head.mainEdge]!;
    for (let i = fn.parameterStarts[head.block]!; i < fn.parameterEnds[head.block]!; i++, argument++) {
      const parameter = fn.parameters[i]!;
      // Each trip defines it anew, which in a slot would cost a store.
      if (lifetimes.useCounts[parameter]! > 0)
        this.weigh(head, parameter, this.facts.frequencies.ofBlocks[head.block]! / 4);
      sources[parameter] = boundaries.placeOf(fn.arguments[argument]!);
    }
  }

  private choose({ block, rank, inflow, usable }: Head, kind: number, oftenCalls: boolean): void {
    const { fn, lifetimes, calleeSaved } = this.workspace;
    const { chosen } = this;
    let parameters = 0;
    for (let i = fn.parameterStarts[block]!; i < fn.parameterEnds[block]!; i++) {
      if (fn.valueClasses[fn.parameters[i]!] === kind && lifetimes.useCounts[fn.parameters[i]!]! > 0) parameters++;
    }
    const fromOutside = this.facts.pressures[2 * lifetimes.heads[rank]! + kind]! - parameters;
    const registers = countOf(usable[kind]!);
    let spare = registers - Math.max(this.peaks[kind]! - fromOutside, parameters);
    if (oftenCalls)
      spare = Math.min(spare, countOf(calleeSaved[kind]!) - Math.max(this.peaksAtCalls[kind]! - fromOutside, 0));
    let forParameters = spare >= 0 ? registers : registers - workingRegisters;
    chosen.length = 0;
    for (const value of this.candidates) {
      if (fn.valueClasses[value] !== kind) continue;
      if (lifetimes.definitionRanks[value] === rank) {
        if (forParameters-- > 0) chosen.push(value);
        continue;
      }
      const isWorthLoading =
        this.weights[value]! > inflow && !(oftenCalls && fn.valueKinds[value] !== ValueKind.variable);
      if ((isWorthLoading || isRegister(this.sources[value]!)) && spare-- > 0) chosen.push(value);
    }
  }

  /** Values that can stay where they are go first. */
  private assign({ block, rank, usable }: Head, kind: number, oftenCalls: boolean, mayCall: boolean): void {
    const { state, lifetimes, calleeSaved, allocation } = this.workspace;
    const { policy, chosen } = this;
    const end = this.facts.endOfLoop(block);
    let lastingLeft = countOf(calleeSaved[kind]! & usable[kind]!);
    let count = 0;
    for (const value of chosen)
      if (!oftenCalls || !this.crossesCalls(value, rank) || lastingLeft-- > 0) chosen[count++] = value;
    for (let round = 0; round < 4; round++) {
      for (let i = 0; i < count; i++) {
        const value = chosen[i]!;
        const mustLast = oftenCalls && this.crossesCalls(value, rank);
        if (state.registersOf[value] !== 0 || mustLast !== round < 2) continue;
        const isParameter = lifetimes.definitionRanks[value] === rank;
        const free = usable[kind]! & ~state.occupied[kind]! & (mustLast ? calleeSaved[kind]! : -1);
        const source = this.sources[value]!;
        const canStay = isRegister(source) && (free & (1 << source)) !== 0;
        const yields = isParameter && canStay && this.isHeldItself(source, count);
        if (free === 0 || (round % 2 === 0 && (!canStay || yields))) continue;
        policy.heldUntil[value] = Math.max(policy.heldUntil[value]!, end);
        const encoding = canStay ? source & 31 : policy.chooseFree(value, free, 0);
        state.put(kind * 32 + encoding, value);
        policy.hints.registers[value] = 1 << encoding;
        // If calls will push it out, it is better stored ahead of the loop.
        const isExposed = mayCall && (calleeSaved[kind]! & (1 << encoding)) === 0;
        state.saved[value] = !isParameter && (isExposed || this.boundaries.isSaved(value)) ? 1 : 0;
      }
    }
    policy.headerRegisters[2 * block + kind] = state.occupied[kind]!;
    allocation.usedRegisters[kind]! |= state.occupied[kind]!;
  }

  /** Is a value from outside the loop to stay in this register? */
  private isHeldItself(register: number, count: number): boolean {
    for (let i = 0; i < count; i++) if (this.boundaries.placeOf(this.chosen[i]!) === register) return true;
    return false;
  }

  private crossesCalls(value: number, rank: number): boolean {
    return this.workspace.lifetimes.definitionRanks[value] !== rank || this.policy.callsAhead(value) > 0;
  }
}
