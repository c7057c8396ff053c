/** Constants go to the right, so that every other rule and pass looks in one place. */
import { intrinsicOf } from "@wyrm/analyses";
import {
  type CallInstruction,
  type FloatCompareInstruction,
  type Instruction,
  type IntCompareInstruction,
  isConstant,
  type Value,
} from "@wyrm/ir-core";
import { mirrorOf } from "./predicates.ts";
import type { Family } from "./rewriter.ts";

const rankOf = (value: Value): number => (value.kind === "int" ? 2 : isConstant(value) ? 1 : 0);

function commute(instruction: Instruction): Value | null {
  const [left, right] = instruction.operands as readonly [Value, Value];
  if (rankOf(left) <= rankOf(right)) return null;
  instruction.setOperand(0, right);
  instruction.setOperand(1, left);
  return instruction;
}

function mirror(compare: IntCompareInstruction | FloatCompareInstruction): Value | null {
  if (commute(compare) === null) return null;
  compare.predicate = mirrorOf(compare.predicate);
  return compare;
}

const commutativeIntrinsic = /^llvm\.[su](min|max|(add|mul)\.with\.overflow|add\.sat)$/;

function commuteArguments(call: CallInstruction): Value | null {
  const name = intrinsicOf(call);
  return name !== null && call.attributes.parameters.length === 0 && commutativeIntrinsic.test(name)
    ? commute(call)
    : null;
}

export const operandOrder: Family = {
  statistic: "operands reordered",
  rules: {
    add: [commute],
    mul: [commute],
    and: [commute],
    or: [commute],
    xor: [commute],
    fadd: [commute],
    fmul: [commute],
    icmp: [mirror],
    fcmp: [mirror],
    call: [commuteArguments],
  },
};
