/** Sums, products and quotients: constants are gathered, and dear operations become cheap ones. */
import { type BinaryInstruction, type BinaryOpcode, type Flag, isBinary, type Value } from "@wyrm/ir-core";
import {
  bitsOf,
  commonOperandOf,
  exponentOf,
  fits,
  hasOneUse,
  invertedIn,
  is,
  isCommonWidth,
  isExtension,
  isInteger,
  isNonNegative,
  isOne,
  isZeroInt,
  negatedIn,
  otherOperand,
  sharedFlags,
  shiftAmountOf,
  unextended,
  withConstant,
} from "../../simplify/patterns.ts";
import type { Family, Rewriter } from "./rewriter.ts";

/** It comes first, so the rules after it may count on 1 and -1 being different. */
function onBooleans(operation: BinaryInstruction, edit: Rewriter): Value | null {
  const { opcode, left, right } = operation;
  return bitsOf(operation) === 1 ? edit.binary(opcode === "mul" ? "and" : "xor", left, right) : null;
}

/** `(x + 1) + 2` is `x + 3`, and `(x + 1) + (y + 2)` is `(x + y) + 3`. */
function gatherConstants(outer: BinaryInstruction, edit: Rewriter): Value | null {
  const { opcode, left, right } = outer;
  const inner = withConstant(left, opcode);
  if (inner === null) return null;
  if (right.kind === "int") {
    const exact = opcode === "add" ? inner.right.signed + right.signed : inner.right.signed * right.signed;
    const flags = sharedFlags(fits(exact, bitsOf(outer), true) ? ["nuw", "nsw"] : ["nuw"], inner, outer);
    return edit.binary(opcode, inner.left, edit.binary(opcode, inner.right, right), flags);
  }
  const other = withConstant(right, opcode);
  if (other === null || !hasOneUse(inner) || !hasOneUse(other)) return null;
  return edit.binary(
    opcode,
    edit.binary(opcode, inner.left, other.left),
    edit.binary(opcode, inner.right, other.right),
  );
}

/** The `C` and `x` of a value that is `C - x`, as `~x` is too. */
function asDifference(value: Value): [bigint, Value] | null {
  if (is(value, "sub") && value.left.kind === "int") return [value.left.signed, value.right];
  const inverted = invertedIn(value);
  return inverted && [-1n, inverted];
}

function rewriteSum(sum: BinaryInstruction, edit: Rewriter): Value | null {
  const { left, right } = sum;
  if (left === right) return edit.binary("shl", left, 1n, sum.flags);
  if (right.kind === "int") {
    const difference = asDifference(left);
    return difference && edit.binary("sub", difference[0] + right.signed, difference[1]);
  }
  const subtracting = (kept: Value, negation: Value): Value | null => {
    const negated = negatedIn(negation);
    return negated && edit.binary("sub", kept, negated);
  };
  return subtracting(left, right) ?? subtracting(right, left);
}

function subtractFromConstant(minuend: bigint, right: Value, edit: Rewriter): Value | null {
  const sum = withConstant(right, "add");
  if (sum !== null) return edit.binary("sub", minuend - sum.right.signed, sum.left);
  const difference = asDifference(right);
  if (difference !== null) return edit.binary("add", difference[1], minuend - difference[0]);
  if (minuend === -1n) return edit.not(right);
  if (minuend !== 0n || !hasOneUse(right)) return null;
  if (is(right, "sub")) return edit.binary("sub", right.right, right.left);
  if (!isExtension(right) || bitsOf(right.value) !== 1) return null;
  return edit.cast(right.opcode === "zext" ? "sext" : "zext", right.value, right.type);
}

function rewriteDifference(difference: BinaryInstruction, edit: Rewriter): Value | null {
  const { left, right } = difference;
  if (right.kind === "int") {
    const keepsSign = difference.hasFlag("nsw") && fits(-right.signed, bitsOf(right), true);
    return edit.binary("add", left, -right.signed, keepsSign ? ["nsw"] : []);
  }
  if (left.kind === "int") return subtractFromConstant(left.signed, right, edit);
  const negated = negatedIn(right);
  if (negated !== null) return edit.binary("add", left, negated);
  const lost = is(left, "sub") && left.left === right ? left.right : otherOperand(right, "add", left);
  if (lost !== null) return edit.binary("sub", 0n, lost);
  const common = is(left, "add") && is(right, "add") ? commonOperandOf(left, right) : null;
  return common && edit.binary("sub", common[1], common[2]);
}

/** The `x` and signed `C` of a value that is `x * C`, as a shift or a negation may be too. */
function asMultiple(value: Value): [Value, bigint] | null {
  if (!isBinary(value)) return null;
  const { opcode, left, right } = value;
  if (opcode === "mul" && right.kind === "int") return [left, right.signed];
  if (opcode === "sub" && isZeroInt(left)) return [right, -1n];
  const amount = opcode === "shl" ? shiftAmountOf(value) : null;
  return amount === null ? null : [left, 1n << amount];
}

/** `x * 3 + x * 4` is `x * 7`. */
function gatherMultiples({ opcode, left, right }: BinaryInstruction, edit: Rewriter): Value | null {
  const termOf = (value: Value, other: Value): [Value, bigint] =>
    (hasOneUse(value) && asMultiple(other)?.[0] !== value && asMultiple(value)) || [value, 1n];
  const [x, first] = termOf(left, right);
  const [y, second] = termOf(right, left);
  return x === y ? edit.binary("mul", x, opcode === "add" ? first + second : first - second) : null;
}

function rewriteProduct(product: BinaryInstruction, edit: Rewriter): Value | null {
  const { left, right } = product;
  if (right.kind !== "int") return null;
  if (right.compact === -1) return edit.binary("sub", 0n, left, sharedFlags(["nsw"], product));
  const exponent = exponentOf(right);
  if (exponent !== null) {
    return edit.binary("shl", left, exponent, sharedFlags(right.signed < 0n ? ["nuw"] : ["nuw", "nsw"], product));
  }
  const multiple = asMultiple(left);
  return multiple && edit.binary("mul", multiple[0], multiple[1] * right.signed);
}

/** `x * 12 / 4` is `x * 3` if the product did not wrap. */
function cancelFactor({ opcode, left, right }: BinaryInstruction, edit: Rewriter): Value | null {
  const flag: Flag = opcode === "sdiv" ? "nsw" : "nuw";
  const product = withConstant(left, "mul");
  if (!product?.hasFlag(flag) || right.kind !== "int" || right.signed <= 0n) return null;
  const factor = flag === "nsw" ? product.right.signed : product.right.unsigned;
  return factor % right.signed === 0n ? edit.binary("mul", product.left, factor / right.signed, [flag]) : null;
}

function reduceUnsignedDivision(division: BinaryInstruction, edit: Rewriter): Value | null {
  const { opcode, left, right, flags } = division;
  const exponent = is(right, "shl") && isOne(right.left) ? right.right : exponentOf(right);
  if (exponent !== null) {
    if (opcode === "udiv") return edit.binary("lshr", left, exponent, flags);
    return edit.binary("and", left, edit.binary("add", right, -1n));
  }
  if (!is(left, "zext") || !hasOneUse(left) || !isCommonWidth(bitsOf(left.value))) return null;
  const divisor = unextended(right, "zext", left.value.type);
  return divisor && edit.cast("zext", edit.binary(opcode, left.value, divisor, flags), division.type);
}

function reduceSignedDivision(division: BinaryInstruction, edit: Rewriter): Value | null {
  const { opcode, left, right, flags } = division;
  if (opcode === "sdiv" && right.kind === "int") {
    if (right.compact === -1) return edit.binary("sub", 0n, left, ["nsw"]);
    const exponent = right.signed > 0n && division.hasFlag("exact") ? exponentOf(right) : null;
    if (exponent !== null) return edit.binary("ashr", left, exponent, flags);
  }
  if (!isNonNegative(right, edit.layout) || !isNonNegative(left, edit.layout)) return null;
  const unsigned: BinaryOpcode = opcode === "sdiv" ? "udiv" : "urem";
  return edit.binary(unsigned, left, right, flags);
}

export const arithmetic: Family = {
  statistic: "arithmetic rewritten",
  accepts: isInteger,
  rules: {
    add: [onBooleans, gatherConstants, rewriteSum, gatherMultiples],
    sub: [onBooleans, rewriteDifference, gatherMultiples],
    mul: [onBooleans, gatherConstants, rewriteProduct],
    and: [gatherConstants],
    or: [gatherConstants],
    xor: [gatherConstants],
    udiv: [cancelFactor, reduceUnsignedDivision],
    urem: [reduceUnsignedDivision],
    sdiv: [cancelFactor, reduceSignedDivision],
    srem: [reduceSignedDivision],
  },
};
