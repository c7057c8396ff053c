/** A callee as one call sees it: what its constant arguments fold, and which blocks they leave reachable. */
import {
  type AllocaInstruction,
  type BasicBlock,
  type Constant,
  type Instruction,
  type IrFunction,
  isConstant,
  type Value,
} from "@wyrm/ir-core";
import { destinationFor } from "../../edits/cfg.ts";
import { simplifyInstruction } from "../../simplify/simplify.ts";
import type { CallSite } from "./legality.ts";

/** The frame is paid for even if the call never runs, so a larger `alloca` of a variable count stays dynamic. */
const MAX_FIXED_BYTES = 65_536;

export class Specialization {
  readonly callee: IrFunction;
  /** The reachable blocks, each after those that dominate it. */
  readonly blocks = new Set<BasicBlock>();
  /** The arguments and instructions that are constant here. */
  readonly constants = new Map<Value, Constant>();
  /** For each block whose branch can go only one way here, where it goes. */
  readonly destinations = new Map<BasicBlock, BasicBlock>();

  constructor(call: CallSite, callee: IrFunction) {
    this.callee = callee;
    for (const argument of callee.arguments) {
      const passed = call.operands[argument.index];
      if (isConstant(passed) && !argument.attributes.has("byval")) this.constants.set(argument, passed);
    }
  }

  /** Folds the reachable instructions and shows each to `visit`, until that returns false. Tells if it got through. */
  explore(visit: (instruction: Instruction) => boolean): boolean {
    this.blocks.add(this.callee.entry!);
    for (const block of this.blocks) {
      for (let at = block.first; at !== null; at = at.next) {
        this.fold(at);
        if (!visit(at)) return false;
      }
      const destination = this.destinations.get(block);
      for (const successor of destination ? [destination] : block.successors) this.blocks.add(successor);
    }
    return true;
  }

  resolve(value: Value): Value {
    return this.constants.get(value) ?? value;
  }

  /** Whether an alloca can become a fixed part of the caller's frame. */
  isStatic(alloca: AllocaInstruction): boolean {
    const count = this.resolve(alloca.count);
    if (alloca.parent !== this.callee.entry || count.kind !== "int" || alloca.isInAlloca) return false;
    if (count === alloca.count) return true;
    return this.callee.module.dataLayout.allocSize(alloca.allocatedType) * Number(count.unsigned) <= MAX_FIXED_BYTES;
  }

  private fold(instruction: Instruction): void {
    const { opcode, operands } = instruction;
    if (opcode === "br" || opcode === "switch") {
      const destination = destinationFor(instruction, this.resolve(operands[0]!));
      if (destination !== null) this.destinations.set(instruction.parent!, destination);
    } else if (opcode !== "phi" && this.constants.size > 0 && operands.some((each) => this.constants.has(each))) {
      const known = operands.map((operand) => this.resolve(operand));
      const result = simplifyInstruction(instruction, this.callee.module.dataLayout, known);
      // Expressions could nest without bound.
      if (isConstant(result) && result.operands.every(({ kind }) => kind !== "expression")) {
        this.constants.set(instruction, result);
      }
    }
  }
}
