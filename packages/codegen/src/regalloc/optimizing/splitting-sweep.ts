/**
 * The allocator for optimised code, after Braun and Hack's SSA spilling and preference-guided colouring, in one sweep.
 *
 * No value owns a register for life. Blocks are swept with dominators first, and when registers run out, the value that
 * is needed last gives way, which splits its range there. Each block starts from what its hottest predecessor left, or
 * at a loop's header from what the loop needs. Moves on the edges then make the ends meet. As each value has one
 * definition, its home never goes stale, and where to store it can be left until all reloads are known.
 *
 * Cost: instructions and edges times registers, besides `LiveRanges` and one walk of each loop.
 */
import { InstructionFlag, ruleShift } from "../../machine/machine-function.ts";
import { lowestOf, RegisterClass } from "../../machine/registers.ts";
import { OperandPlacer } from "../operand-placer.ts";
import type { Workspace } from "../workspace.ts";
import { Boundaries } from "./boundaries.ts";
import { CostPolicy } from "./cost-policy.ts";
import type { Facts } from "./facts.ts";
import { type Head, Joins } from "./joins.ts";
import { LoopHeaders } from "./loop-headers.ts";

export class SplittingSweep {
  private readonly workspace: Workspace;
  private readonly facts: Facts;
  private readonly policy: CostPolicy;
  private readonly placer: OperandPlacer;
  private readonly boundaries: Boundaries;
  private readonly joins: Joins;
  private readonly loopHeaders: LoopHeaders;
  private readonly head: Head = { block: 0, rank: 0, mainEdge: 0, inflow: 0, usable: new Int32Array(2) };

  constructor(workspace: Workspace, facts: Facts) {
    this.workspace = workspace;
    this.facts = facts;
    this.policy = new CostPolicy(workspace, facts);
    this.placer = new OperandPlacer(workspace, this.policy);
    this.boundaries = new Boundaries(workspace, facts);
    this.joins = new Joins(workspace, facts, this.policy, this.boundaries);
    this.loopHeaders = new LoopHeaders(workspace, facts, this.policy, this.boundaries);
  }

  run(): void {
    const { fn, order } = this.workspace;
    const { policy, placer, boundaries } = this;
    policy.reset();
    placer.reset();
    boundaries.reset();
    this.joins.reset();
    if (this.facts.loops.count > 0) this.loopHeaders.reset();
    for (let rank = 0; rank < order.count; rank++) {
      const block = order.blocks[rank]!;
      policy.enterBlock(block, rank);
      if (rank > 0) this.enterBlock(block, rank);
      boundaries.record(2 * rank);
      policy.point++;
      for (
        let instruction = fn.blockStarts[block]!, last = fn.blockEnds[block]! - 1;
        instruction <= last;
        instruction++
      ) {
        policy.point += 2;
        policy.isAtCall = this.facts.isCall(instruction);
        const branches = instruction === last && !policy.isAtCall && fn.edgeEnds[block]! - fn.edgeStarts[block]! > 1;
        placer.place(instruction, instruction === last, branches ? this.exposedResults(rank) : 0);
      }
      boundaries.record(2 * rank + 1);
    }
    for (let edge = 0; edge < fn.edgeCount; edge++)
      if (order.ranks[fn.edgeSources[edge]!]! >= 0) boundaries.connect(edge);
  }

  /**
   * The caller-saved registers of this block's values that will cross calls, as arguments and the results of calls may.
   * Moving them ahead of a branch saves doing so on each path.
   */
  private exposedResults(rank: number): number {
    const { state, lifetimes, calleeSaved } = this.workspace;
    const kind = RegisterClass.integer;
    let free = calleeSaved[kind]! & ~state.occupied[kind]!;
    let exposed = 0;
    for (let rest = state.occupied[kind]! & ~calleeSaved[kind]!; rest !== 0 && free !== 0; rest &= rest - 1) {
      const value = state.values[lowestOf(rest)]!;
      if (lifetimes.definitionRanks[value] !== rank || state.registersOf[value] !== (rest & -rest)) continue;
      if (this.policy.heldUntil[value]! > this.policy.point || this.policy.hints.ownCalls[value] === 0) continue;
      const lasting = free & this.policy.lastingRegistersFor(value);
      if (lasting === 0) continue;
      free &= ~(lasting & -lasting);
      exposed |= rest & -rest;
    }
    return exposed;
  }

  private enterBlock(block: number, rank: number): void {
    const { fn, order, state, log, lifetimes, allocation } = this.workspace;
    const { head } = this;
    state.clear();
    this.describeHead(block, rank);
    if (this.facts.loops.loopOf[block] === block) this.loopHeaders.enter(head);
    else {
      if (order.incomingStarts[block + 1]! - order.incomingStarts[block]! === 1) this.joins.inherit(head);
      else this.joins.merge(head);
      if (fn.parameterStarts[block] !== fn.parameterEnds[block]) this.joins.placeParameters(head);
    }
    for (let i = fn.parameterStarts[block]!; i < fn.parameterEnds[block]!; i++) {
      const parameter = fn.parameters[i]!;
      const registers = state.registersOf[parameter]!;
      if (registers === 0 || lifetimes.useCounts[parameter] === 0) continue;
      log.definitionRegisters[parameter] = fn.valueClasses[parameter]! * 32 + lowestOf(registers);
      log.afterDefinitions[parameter] = fn.blockStarts[block]!;
    }
    for (let kind = 0; kind < 2; kind++) allocation.usedRegisters[kind]! |= state.occupied[kind]!;
  }

  private describeHead(block: number, rank: number): void {
    const { fn, order, allocatable } = this.workspace;
    const { ofEdges } = this.facts.frequencies;
    const { head } = this;
    head.block = block;
    head.rank = rank;
    head.mainEdge = -1;
    head.inflow = 0;
    for (let i = order.incomingStarts[block]!; i < order.incomingStarts[block + 1]!; i++) {
      const edge = order.incomingEdges[i]!;
      if (order.ranks[fn.edgeSources[edge]!]! >= rank) continue;
      head.inflow += ofEdges[edge]!;
      if (head.mainEdge < 0 || ofEdges[edge]! > ofEdges[head.mainEdge]!) head.mainEdge = edge;
    }
    head.usable[0] = allocatable[0]!;
    head.usable[1] = allocatable[1]!;
    const first = fn.blockStarts[block]!;
    if ((fn.flags[first]! & InstructionFlag.arrival) === 0) return;
    for (let operand = fn.operandStarts[first]!; operand < fn.operandStarts[first + 1]!; operand++) {
      const register = fn.operandRules[operand]! >> ruleShift;
      head.usable[register >> 5]! &= ~(1 << register);
    }
  }
}
