/** An operation on a select or a phi of constants is done on each of them: `(c ? 1 : 2) + 3` is `c ? 4 : 5`. */
import {
  type BasicBlock,
  type Instruction,
  isConstant,
  type PhiInstruction,
  type SelectInstruction,
  type Value,
} from "@wyrm/ir-core";
import { createInstruction } from "@wyrm/ir-core/internal";
import { hasOneUse, is } from "../../simplify/patterns.ts";
import { type Family, foldToPlain, type Rewriter } from "./rewriter.ts";

const MAX_PHI_INPUTS = 32;

function operandsWith({ operands }: Instruction, choice: Value, alternative: Value): Value[] {
  return operands.map((operand) => (operand === choice ? alternative : operand));
}

/** What the operation gives when `choice` is `alternative`, if that is a constant. */
function resultFor(operation: Instruction, choice: Value, alternative: Value): Value | null {
  const details = operation.opcode === "icmp" ? { predicate: operation.predicate } : {};
  return foldToPlain(operation.opcode, operation.type, operandsWith(operation, choice, alternative), details);
}

/** A test may be repeated on one alternative that is not constant: it is harmless, and the others then decide a branch. */
function isTest({ opcode, type }: Instruction): boolean {
  return opcode === "icmp" || (opcode === "trunc" && type === type.context.i1);
}

function repeatOn(operation: Instruction, choice: Value, alternative: Value, edit: Rewriter): Value {
  if (operation.opcode !== "icmp") return edit.cast("trunc", alternative, operation.type);
  const [left, right] = operandsWith(operation, choice, alternative);
  return edit.icmp(operation.predicate, left!, right!);
}

function intoSelect(operation: Instruction, select: SelectInstruction, edit: Rewriter): Value | null {
  const { ifTrue, ifFalse } = select;
  const [a, b] = [resultFor(operation, select, ifTrue), resultFor(operation, select, ifFalse)];
  if (a !== null && b !== null) return hasOneUse(select) || isTest(operation) ? edit.selectLike(select, a, b) : null;
  if ((a === null && b === null) || !hasOneUse(select) || !isTest(operation)) return null;
  const rest = repeatOn(operation, select, a === null ? ifTrue : ifFalse, edit);
  return edit.selectLike(select, a ?? rest, b ?? rest);
}

function intoPhi(operation: Instruction, phi: PhiInstruction, edit: Rewriter): Value | null {
  if (!hasOneUse(phi) || phi.operands.length > 2 * MAX_PHI_INPUTS) return null;
  const operands = phi.operands.map((each, index) => (index % 2 === 0 ? resultFor(operation, phi, each) : each));
  const open = operands.indexOf(null);
  if (open >= 0) {
    if (!isTest(operation) || operands.lastIndexOf(null) !== open || operation.parent !== phi.parent) return null;
    const source = operands[open + 1] as BasicBlock;
    const { order } = edit;
    // Across a back edge, the test would travel round the loop for ever.
    const isForward = order.rankOf(source) >= 0 && order.rankOf(source) < order.rankOf(phi.parent!);
    const branch = source.last!;
    if (!isForward || branch.opcode !== "br" || branch.condition !== null) return null;
    edit.position = branch;
    operands[open] = repeatOn(operation, phi, phi.operands[open]!, edit);
  }
  edit.position = phi;
  return edit.insert(createInstruction("phi", operation.type, operands as Value[]));
}

function intoAlternatives(operation: Instruction, edit: Rewriter): Value | null {
  const { operands } = operation;
  const [first, last] = [operands[0]!, operands[operands.length - 1]!];
  const choice = operands.length === 1 || isConstant(last) ? first : isConstant(first) ? last : null;
  if (choice === null) return null;
  if (is(choice, "select")) return intoSelect(operation, choice, edit);
  return is(choice, "phi") ? intoPhi(operation, choice, edit) : null;
}

const opcodes = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor icmp trunc zext sext sitofp uitofp";

export const alternatives: Family = {
  statistic: "operations folded into selects and phis",
  accepts: ({ type }) => type.kind !== "vector",
  rules: Object.fromEntries(opcodes.split(" ").map((opcode) => [opcode, [intoAlternatives]])),
};
