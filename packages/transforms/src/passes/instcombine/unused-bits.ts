/** A mask, a shift or a truncation reads only some bits of its operand. Work on the others is left out. */
import { knownBitsOf } from "@wyrm/analyses";
import { maskOf, significantBits } from "@wyrm/analyses/internal";
import { type BinaryInstruction, type CastInstruction, isBinary, type Value } from "@wyrm/ir-core";
import { bitsOf, hasOneUse, is, isInteger, shiftAmountOf } from "../../simplify/patterns.ts";
import type { Family, Rewriter } from "./rewriter.ts";

const MAX_DEPTH = 3;

/** The bits of the left operand on which some bits of the result depend; null if that is not known. */
function bitsRead(operation: BinaryInstruction, wanted: bigint): bigint | null {
  const { opcode, right } = operation;
  if (opcode === "and") return right.kind === "int" ? wanted & right.unsigned : wanted;
  if (opcode === "or" || opcode === "xor") return wanted;
  if (opcode === "add" || opcode === "sub" || opcode === "mul") return maskOf(significantBits(wanted));
  const amount = opcode === "shl" || opcode === "lshr" ? shiftAmountOf(operation) : null;
  if (amount === null) return null;
  return opcode === "shl" ? wanted >> amount : (wanted << amount) & maskOf(bitsOf(operation));
}

/** The operand that already has the wanted bits of the result, if one does. */
function decidingOperand(operation: BinaryInstruction, wanted: bigint, { layout }: Rewriter): Value | null {
  const { opcode, left, right } = operation;
  const isSum = opcode === "add" && right.kind === "int";
  if (!isSum && opcode !== "and" && opcode !== "or" && opcode !== "xor") return null;
  const relevant = isSum ? maskOf(significantBits(wanted)) : wanted;
  const isNeutral = (operand: Value): boolean =>
    (relevant & ~knownBitsOf(operand, layout)[opcode === "and" ? "ones" : "zeros"]) === 0n;
  return isNeutral(right) ? left : right.kind !== "int" && isNeutral(left) ? right : null;
}

/** The operation on simpler operands, without flags, since the other bits may now break them. */
function withCheaperOperands(
  operation: BinaryInstruction,
  wanted: bigint,
  edit: Rewriter,
  depth: number,
): Value | null {
  const { opcode, left, right } = operation;
  const read = bitsRead(operation, wanted);
  if (read === null) return null;
  const newLeft = cheaperFor(left, read, edit, depth);
  if (newLeft !== null) return edit.binary(opcode, newLeft, right);
  // A shift gets here only with a constant on the right, for which there is nothing cheaper.
  const newRight = cheaperFor(right, read, edit, depth);
  return newRight && edit.binary(opcode, left, newRight);
}

/** A simpler value that agrees with `value` in the wanted bits. */
function cheaperFor(value: Value, wanted: bigint, edit: Rewriter, depth: number): Value | null {
  if (is(value, "sext")) {
    const ignoresSign = hasOneUse(value) && significantBits(wanted) <= bitsOf(value.value);
    return ignoresSign ? edit.cast("zext", value.value, value.type) : null;
  }
  if (!isBinary(value)) return null;
  const operand = decidingOperand(value, wanted, edit);
  if (operand !== null || !hasOneUse(value)) return operand;
  const amount = value.opcode === "ashr" ? shiftAmountOf(value) : null;
  if (amount !== null && significantBits(wanted << amount) <= bitsOf(value)) {
    return edit.binary("lshr", value.left, amount, value.flags);
  }
  return depth < MAX_DEPTH ? withCheaperOperands(value, wanted, edit, depth + 1) : null;
}

function skipBelowOperation(operation: BinaryInstruction, edit: Rewriter): Value | null {
  return operation.right.kind === "int" ? withCheaperOperands(operation, maskOf(bitsOf(operation)), edit, 0) : null;
}

function skipBelowTruncation(truncation: CastInstruction, edit: Rewriter): Value | null {
  const source = cheaperFor(truncation.value, maskOf(bitsOf(truncation)), edit, 0);
  return source && edit.cast("trunc", source, truncation.type);
}

export const unusedBits: Family = {
  statistic: "unused bits dropped",
  accepts: ({ operands }) => isInteger(operands[0]!),
  rules: {
    and: [skipBelowOperation],
    shl: [skipBelowOperation],
    lshr: [skipBelowOperation],
    trunc: [skipBelowTruncation],
  },
};
