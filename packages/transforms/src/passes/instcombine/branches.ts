/** The conditions of branches, switches and selects. No edge is added or removed. */
import { intrinsicOf } from "@wyrm/analyses";
import {
  type BranchInstruction,
  type CallInstruction,
  constantInt,
  type Instruction,
  type SelectInstruction,
  type SwitchInstruction,
  type Value,
} from "@wyrm/ir-core";
import { numberOfFloatBits } from "@wyrm/ir-core/internal";
import { bitsOf, invertedIn, isCommonWidth, isExtension, unextended, withConstant } from "../../simplify/patterns.ts";
import { type Family, foldToPlain, type Rewriter } from "./rewriter.ts";

function swapOnNot(choice: BranchInstruction | SelectInstruction, edit: Rewriter): Value | null {
  const condition = choice.condition && invertedIn(choice.condition);
  if (condition === null) return null;
  const [, ifTrue, ifFalse] = choice.operands;
  choice.setOperand(1, ifFalse!);
  choice.setOperand(2, ifTrue!);
  const weights = choice.getMetadata("prof");
  if (weights?.kind === "tuple" && weights.elements[0] === "branch_weights") {
    const { elements, module } = weights;
    choice.setMetadata("prof", module.tuple([...elements.slice(0, -2), ...elements.slice(-2).reverse()]));
  }
  return edit.setOperand(choice, 0, condition);
}

/** Switches on `x` itself, and not on `x + C` or an extension of it. */
function switchOnSource(terminator: SwitchInstruction, edit: Rewriter): Value | null {
  const { condition } = terminator;
  const sum = withConstant(condition, "add");
  const extension = isExtension(condition) && isCommonWidth(bitsOf(condition.value)) ? condition : null;
  const source = sum?.left ?? extension?.value;
  if (source === undefined) return null;
  const values = terminator.cases.map(({ value }) =>
    sum === null ? unextended(value, extension!.opcode, source.type) : edit.binary("sub", value, sum.right),
  );
  if (values.includes(null)) return null;
  for (const [index, value] of values.entries()) terminator.setOperand(2 + 2 * index, value!);
  return edit.setOperand(terminator, 0, source);
}

/** The odds that `llvm.expect` stands for. */
const LIKELY_WEIGHT = 2000;
const WEIGHT_SCALE = 2 ** 31 - 2;

/** The weights of the expected outcome and of the other one. */
function oddsOf(call: CallInstruction): [number, number] {
  const stated = call.operands[2]!;
  if (stated.kind !== "float") return [LIKELY_WEIGHT, 1];
  const probability = Math.min(1, Math.max(0, numberOfFloatBits(stated.type.format, stated.bits) || 0));
  return [Math.ceil(probability * WEIGHT_SCALE) + 1, Math.ceil((1 - probability) * WEIGHT_SCALE) + 1];
}

const MAX_USES = 8;
const MAX_DEPTH = 4;

/** Weighs the branches that depend on `value` alone, given what it is expected to be. */
function weighUsers(value: Instruction, expected: Value, odds: readonly number[], depth: number): void {
  if (expected.kind !== "int" || value.useCount > MAX_USES || depth > MAX_DEPTH) return;
  const { module } = value.function!;
  for (const { user, index } of value.uses) {
    const { opcode } = user;
    if (opcode === "br" || (opcode === "select" && index === 0)) {
      const weights = (expected.compact === 0 ? odds.toReversed() : odds).map((n) =>
        constantInt(module.context.i32, n),
      );
      if (user.getMetadata("prof") === null) user.setMetadata("prof", module.tuple(["branch_weights", ...weights]));
    } else if (opcode === "icmp" || opcode === "xor" || opcode === "zext" || opcode === "sext" || opcode === "trunc") {
      const details = opcode === "icmp" ? { predicate: user.predicate } : {};
      const result = foldToPlain(opcode, user.type, user.operands.with(index, expected), details);
      if (result !== null) weighUsers(user, result, odds, depth + 1);
    }
  }
}

/** `llvm.expect` hides its operand from every other rule, so it becomes branch weights. */
function lowerExpectation(call: CallInstruction): Value | null {
  const name = intrinsicOf(call);
  if (name !== "llvm.expect" && name !== "llvm.expect.with.probability") return null;
  weighUsers(call, call.operands[1]!, oddsOf(call), 0);
  return call.operands[0]!;
}

export const branches: Family = {
  statistic: "conditions rewritten",
  rules: { br: [swapOnNot], select: [swapOnNot], switch: [switchOnSource], call: [lowerExpectation] },
};
