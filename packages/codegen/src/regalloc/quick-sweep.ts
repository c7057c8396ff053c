/**
 * The allocator for unoptimised code: one sweep, linear in the function's size. A value that another block uses is
 * stored once where it is defined, and parameters live in slots. So a block may start with empty registers. It keeps
 * them only when it directly follows its one predecessor.
 */

import { filled } from "../machine/arrays.ts";
import { InstructionFlag, Rule, ruleShift, ValueKind } from "../machine/machine-function.ts";
import { lowestOf } from "../machine/registers.ts";
import { homeOf } from "./move-log.ts";
import { OperandPlacer } from "./operand-placer.ts";
import type { Policy } from "./shuffle.ts";
import type { Workspace } from "./workspace.ts";

export class QuickSweep implements Policy {
  private readonly workspace: Workspace;
  private readonly placer: OperandPlacer;
  /** The point after the instruction in hand. */
  private point = 0;
  /** By value: the mask of a fixed register that it is wanted in. */
  private hints = new Int32Array(256);

  constructor(workspace: Workspace) {
    this.workspace = workspace;
    this.placer = new OperandPlacer(workspace, this);
  }

  run(): void {
    const { fn, order, lifetimes } = this.workspace;
    lifetimes.compute(fn, order);
    this.placer.reset();
    this.findHints();
    for (let rank = 0; rank < order.count; rank++) {
      const block = order.blocks[rank]!;
      this.point = 2 * lifetimes.heads[rank]! + 1;
      if (rank > 0) this.enterBlock(block, order.blocks[rank - 1]!);
      const last = fn.blockEnds[block]! - 1;
      for (let instruction = fn.blockStarts[block]!; instruction <= last; instruction++) {
        this.point += 2;
        this.placer.place(instruction, instruction === last, 0);
        if (instruction < last) this.storeEscapingResults(instruction);
      }
      for (let edge = fn.edgeStarts[block]!; edge < fn.edgeEnds[block]!; edge++) this.leaveBlock(block, edge);
    }
  }

  livesAfterInstruction(value: number): boolean {
    const { fn, lifetimes } = this.workspace;
    return fn.valueKinds[value] === ValueKind.variable && lifetimes.ends[value]! > this.point;
  }

  preferredRegister(value: number): number {
    return this.hints[value]!;
  }

  chooseFree(value: number, free: number, released: number): number {
    const { fn, calleeSaved } = this.workspace;
    const cheap = free & ~calleeSaved[fn.valueClasses[value]!]!;
    return lowestOf(free & this.hints[value]! || free & released || cheap || free);
  }

  evictionScore(value: number): number {
    const { lifetimes, state } = this.workspace;
    return Math.max(lifetimes.ends[value]! - this.point, 0) + (state.saved[value] === 1 ? 1 << 20 : 0);
  }

  chooseRefuge(value: number, allowed: number): number {
    const { fn, state, calleeSaved } = this.workspace;
    const kind = fn.valueClasses[value]!;
    const free = allowed & ~(state.occupied[kind]! | calleeSaved[kind]!);
    return free === 0 || state.saved[value] === 1 ? -1 : lowestOf(free);
  }

  private findHints(): void {
    const { valueCount, operandCount, operandRules, operandValues } = this.workspace.fn;
    this.hints = filled(this.hints, valueCount, 0);
    for (let operand = 0; operand < operandCount; operand++) {
      const rule = operandRules[operand]!;
      if ((rule & (Rule.constraintMask | Rule.definition)) === Rule.fixed)
        this.hints[operandValues[operand]!] = 1 << (rule >> ruleShift);
    }
  }

  private enterBlock(block: number, previous: number): void {
    const { fn, order, state, lifetimes } = this.workspace;
    const first = order.incomingStarts[block]!;
    const follows =
      order.incomingStarts[block + 1] === first + 1 && fn.edgeSources[order.incomingEdges[first]!] === previous;
    if (!follows || (fn.flags[fn.blockStarts[block]!]! & InstructionFlag.arrival) !== 0) {
      state.clear();
      return;
    }
    for (let kind = 0; kind < 2; kind++) {
      for (let rest = state.occupied[kind]!; rest !== 0; rest &= rest - 1) {
        const register = kind * 32 + lowestOf(rest);
        const value = state.values[register]!;
        if (lifetimes.ends[value]! < this.point) state.remove(register);
        else state.saved[value] = 1;
      }
    }
  }

  private storeEscapingResults(instruction: number): void {
    const { fn, lifetimes, log, state } = this.workspace;
    for (
      let operand = fn.operandStarts[instruction]!, end = fn.operandStarts[instruction + 1]!;
      operand < end;
      operand++
    ) {
      if ((fn.operandRules[operand]! & Rule.definition) === 0) continue;
      const value = fn.operandValues[operand]!;
      if (lifetimes.escapes[value] === 0 || state.registersOf[value] === 0) continue;
      log.spill(value);
      log.storedAtDefinition[value] = state.saved[value] = 1;
    }
  }

  private leaveBlock(block: number, edge: number): void {
    const { fn, lifetimes, log, state } = this.workspace;
    log.edgeStarts[edge] = log.count;
    if (edge === fn.edgeStarts[block]) {
      const terminator = fn.blockEnds[block]! - 1;
      for (let operand = fn.operandStarts[terminator]!; operand < fn.operandStarts[terminator + 1]!; operand++) {
        const value = fn.operandValues[operand]!;
        const isResult = (fn.operandRules[operand]! & Rule.definition) !== 0 && state.registersOf[value] !== 0;
        if (isResult && lifetimes.escapes[value] === 1) log.add(value, this.placeOf(value), homeOf(value));
      }
    }
    const target = fn.edgeTargets[edge]!;
    let argument = fn.argumentStarts[edge]!;
    for (let i = fn.parameterStarts[target]!; i < fn.parameterEnds[target]!; i++) {
      const parameter = fn.parameters[i]!;
      const value = fn.arguments[argument++]!;
      if (lifetimes.useCounts[parameter]! > 0) log.add(value, this.placeOf(value), homeOf(parameter));
    }
    log.edgeEnds[edge] = log.count;
  }

  private placeOf(value: number): number {
    const { fn, state } = this.workspace;
    const registers = state.registersOf[value]!;
    return registers === 0 ? homeOf(value) : fn.valueClasses[value]! * 32 + lowestOf(registers);
  }
}
