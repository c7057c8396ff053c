/**
 * Coalescing by preference. A value that dies into another, as the input of a result or the argument of a parameter,
 * shares that one's goal. All values of one goal try for one register: the fixed one that the goal is used in, or the
 * one that it or the first of them got. The hottest link wins.
 */
import { filled, grown } from "../../machine/arrays.ts";
import { Rule, ruleShift, ValueKind } from "../../machine/machine-function.ts";
import type { Workspace } from "../workspace.ts";
import type { Facts } from "./facts.ts";

export class Hints {
  /** By value. */
  goals = new Int32Array(256);
  /** By value: the mask of a register, or 0. One's own comes before that of one's goal. */
  registers = new Int32Array(256);
  /** By value: the summed frequencies of the calls that it crosses, and of those that its successors in a goal do. */
  ownCalls = new Float64Array(256);
  laterCalls = new Float64Array(256);
  private strengths = new Float64Array(256);
  private readonly workspace: Workspace;
  private readonly facts: Facts;

  constructor(workspace: Workspace, facts: Facts) {
    this.workspace = workspace;
    this.facts = facts;
  }

  compute(): void {
    const { fn, order, lifetimes } = this.workspace;
    const { valueCount } = fn;
    const { boundStarts, bounds } = this.facts.ranges;
    this.goals = grown(this.goals, valueCount);
    this.registers = filled(this.registers, valueCount, 0);
    this.ownCalls = grown(this.ownCalls, valueCount);
    this.laterCalls = filled(this.laterCalls, valueCount, 0);
    this.strengths = filled(this.strengths, valueCount, 0);
    for (let value = 0; value < valueCount; value++) {
      let calls = 0;
      for (let i = boundStarts[value]!; i < boundStarts[value + 1]!; i += 2)
        calls += this.facts.callsBetween(bounds[i]!, bounds[i + 1]!);
      this.ownCalls[value] = calls;
      this.goals[value] = value;
    }
    for (let rank = order.count - 1; rank >= 0; rank--) {
      const block = order.blocks[rank]!;
      const frequency = this.facts.frequencies.ofBlocks[block]!;
      for (let edge = fn.edgeStarts[block]!; edge < fn.edgeEnds[block]!; edge++) this.linkArguments(edge, rank);
      let point = 2 * lifetimes.heads[rank + 1]! - 1;
      for (
        let instruction = fn.blockEnds[block]! - 1;
        instruction >= fn.blockStarts[block]!;
        instruction--, point -= 2
      ) {
        this.linkOperands(instruction, point, frequency);
      }
    }
  }

  registerFor(value: number): number {
    return this.registers[value]! || this.registers[this.goals[value]!]!;
  }

  private linkArguments(edge: number, rank: number): void {
    const { fn, order } = this.workspace;
    const target = fn.edgeTargets[edge]!;
    const targetRank = order.ranks[target]!;
    const isHeader = targetRank <= rank || this.facts.loops.loopOf[target] === target;
    let argument = fn.argumentStarts[edge]!;
    for (let i = fn.parameterStarts[target]!; i < fn.parameterEnds[target]!; i++) {
      const value = fn.arguments[argument++]!;
      const parameter = fn.parameters[i]!;
      if (value === parameter || this.facts.ranges.isLiveInto(value, targetRank)) continue;
      // An edge's copy counts for more than an instruction's, as it may cost a jump too.
      this.link(
        value,
        parameter,
        isHeader ? parameter : this.goals[parameter]!,
        2 * this.facts.frequencies.ofEdges[edge]!,
      );
    }
  }

  private linkOperands(instruction: number, point: number, frequency: number): void {
    const { operandStarts, operandRules, operandValues } = this.workspace.fn;
    const start = operandStarts[instruction]!;
    const end = operandStarts[instruction + 1]!;
    for (let operand = start; operand < end; operand++) {
      const rule = operandRules[operand]!;
      const value = operandValues[operand]!;
      switch (rule & (Rule.constraintMask | Rule.definition | Rule.throughout)) {
        case Rule.fixed:
          if (frequency < this.strengths[value]!) break;
          this.strengths[value] = frequency;
          this.registers[value] = 1 << (rule >> ruleShift);
          this.goals[value] = value;
          this.laterCalls[value] = 0;
          break;
        case Rule.definition | Rule.reuse:
          this.linkInput(start + (rule >> ruleShift), value, point, frequency);
          break;
        case Rule.definition | Rule.reuseEither:
          this.linkInput(start + (rule >> ruleShift), value, point, frequency);
          this.linkInput(start + (rule >> ruleShift) + 1, value, point, frequency);
          break;
        case Rule.definition | Rule.register:
          for (let input = start; input < end; input++) {
            if (operandRules[input] === Rule.register && this.linkInput(input, value, point, frequency / 2)) break;
          }
      }
    }
  }

  private linkInput(input: number, result: number, point: number, strength: number): boolean {
    const { operandValues, valueClasses } = this.workspace.fn;
    const value = operandValues[input]!;
    if (valueClasses[value] !== valueClasses[result] || this.facts.ranges.covers(value, point)) return false;
    this.link(value, result, this.goals[result]!, strength);
    return true;
  }

  private link(value: number, successor: number, goal: number, strength: number): void {
    if (strength <= this.strengths[value]! || this.workspace.fn.valueKinds[value] !== ValueKind.variable) return;
    this.strengths[value] = strength;
    this.goals[value] = goal;
    this.registers[value] = 0;
    this.laterCalls[value] = this.ownCalls[successor]! + this.laterCalls[successor]!;
  }
}
