/** Comparisons of integers get a canonical predicate, and look through what was done to their operands. */
import { maskOf } from "@wyrm/analyses/internal";
import {
  type BinaryInstruction,
  type ConstantInt,
  type IntCompareInstruction,
  type IntPredicate,
  isBinary,
  type Value,
} from "@wyrm/ir-core";
import {
  bitsOf,
  commonOperandOf,
  exponentOf,
  fits,
  hasOneUse,
  invertedIn,
  is,
  isExtension,
  isInteger,
  isWholeAddress,
  otherOperand,
  shiftAmountOf,
  signBitOf,
  unextended,
} from "../../simplify/patterns.ts";
import { inverseOf, isEquality, isSigned, type Region, regionOf, shifted, testFor, unsignedOf } from "./predicates.ts";
import type { Family, Rewriter } from "./rewriter.ts";

/** Whether `value` is in a region, if one comparison can tell. */
export function testRegion(value: Value, region: Region, edit: Rewriter): Value | null {
  const test = testFor(region);
  return typeof test === "boolean" ? edit.boolean(test) : test && edit.icmp(test[0], value, test[1]);
}

function canonicalize({ predicate, left, right }: IntCompareInstruction, edit: Rewriter): Value | null {
  if (right.kind !== "int") return predicate === "ne" && bitsOf(left) === 1 ? edit.binary("xor", left, right) : null;
  const region = regionOf(predicate, right);
  if (region.bits === 1 && region.size === 1n) return region.start === 1n ? left : edit.not(left);
  if (isEquality(predicate)) return null;
  const test = testFor(region);
  return typeof test === "object" && test?.[0] === predicate ? null : testRegion(left, region, edit);
}

function throughCasts({ predicate, left, right }: IntCompareInstruction, edit: Rewriter): Value | null {
  if (isExtension(left)) {
    const other = unextended(right, left.opcode, left.value.type);
    return other && edit.icmp(left.opcode === "zext" ? unsignedOf(predicate) : predicate, left.value, other);
  }
  if (!is(left, "ptrtoint") || !is(right, "ptrtoint") || left.value.type !== right.value.type) return null;
  return isWholeAddress(left.value.type, left.type, edit.layout) ? edit.icmp(predicate, left.value, right.value) : null;
}

/** Whether adding or subtracting keeps the order that a predicate asks about. */
function keepsOrder(operation: BinaryInstruction, predicate: IntPredicate): boolean {
  return isEquality(predicate) || operation.hasFlag(isSigned(predicate) ? "nsw" : "nuw");
}

function sumAgainst(predicate: IntPredicate, sum: BinaryInstruction, bound: ConstantInt, edit: Rewriter): Value | null {
  const { left, right } = sum;
  if (right.kind !== "int") return null;
  const moved = isSigned(predicate) ? bound.signed - right.signed : bound.unsigned - right.unsigned;
  if (keepsOrder(sum, predicate) && fits(moved, bitsOf(sum), isSigned(predicate)))
    return edit.icmp(predicate, left, moved);
  return testRegion(left, shifted(regionOf(predicate, bound), -right.unsigned), edit);
}

/** The predicate that compares with 0 as a canonical one does with its bound. */
function againstZero(predicate: IntPredicate, { compact }: ConstantInt): IntPredicate | null {
  if (compact === 0) return predicate;
  return predicate === "sgt" && compact === -1 ? "sge" : predicate === "slt" && compact === 1 ? "sle" : null;
}

/** Whether an operation gives zero just when its left operand is zero. */
function keepsZero(operation: BinaryInstruction): boolean {
  const { opcode, right } = operation;
  const scales = opcode === "shl" || (opcode === "mul" && right.kind === "int" && right.compact !== 0);
  return operation.hasFlag("exact") || (scales && (operation.hasFlag("nuw") || operation.hasFlag("nsw")));
}

function equalTo(predicate: IntPredicate, operation: BinaryInstruction, bound: bigint, edit: Rewriter): Value | null {
  const { opcode, left, right } = operation;
  if (bound === 0n && keepsZero(operation)) return edit.icmp(predicate, left, 0n);
  const isPower = opcode === "and" && right.kind === "int" && right.unsigned === bound && exponentOf(right) !== null;
  if (isPower) return edit.icmp(inverseOf(predicate), operation, 0n);
  if (!hasOneUse(operation)) return null;
  if (opcode === "xor" && right.kind === "int") return edit.icmp(predicate, left, right.unsigned ^ bound);
  if (opcode === "sub" && left.kind === "int") return edit.icmp(predicate, right, left.unsigned - bound);
  if (bound !== 0n) return null;
  if (opcode === "xor" || opcode === "sub") return edit.icmp(predicate, left, right);
  const isBelow = (limit: bigint): Value => edit.icmp(predicate === "eq" ? "ult" : "uge", left, limit);
  const amount = opcode === "lshr" || opcode === "ashr" ? shiftAmountOf(operation) : null;
  if (amount !== null) return isBelow(1n << amount);
  if (opcode !== "and" || right.kind !== "int") return null;
  // A mask of all the bits from some place up, such as the sign bit.
  const low = maskOf(bitsOf(right)) ^ right.unsigned;
  return (low & (low + 1n)) === 0n && low < signBitOf(bitsOf(right)) ? isBelow(low + 1n) : null;
}

function againstConstant({ predicate, left, right }: IntCompareInstruction, edit: Rewriter): Value | null {
  if (right.kind !== "int" || !isBinary(left)) return null;
  if (left.opcode === "add") return hasOneUse(left) ? sumAgainst(predicate, left, right, edit) : null;
  if (isEquality(predicate)) return equalTo(predicate, left, right.unsigned, edit);
  const isSignTest = left.opcode === "sub" && isSigned(predicate) && left.hasFlag("nsw") && hasOneUse(left);
  const direct = isSignTest ? againstZero(predicate, right) : null;
  return direct && edit.icmp(direct, left.left, left.right);
}

/** `x + a < x + b` is `a < b`, if neither sum wraps. */
function cancelBothSides({ predicate, left, right }: IntCompareInstruction, edit: Rewriter): Value | null {
  const [a, b] = [invertedIn(left), invertedIn(right)];
  if (a !== null && b !== null) return edit.icmp(predicate, b, a);
  const isPlainSum = (value: Value): value is BinaryInstruction & { opcode: "add" } =>
    is(value, "add") && keepsOrder(value, predicate);
  const common = isPlainSum(left) && isPlainSum(right) ? commonOperandOf(left, right) : null;
  if (common !== null) return edit.icmp(predicate, common[1], common[2]);
  const excess = isPlainSum(left) ? otherOperand(left, "add", right) : null;
  return excess && edit.icmp(predicate, excess, 0n);
}

export const compares: Family = {
  statistic: "comparisons rewritten",
  accepts: ({ operands }) => isInteger(operands[0]!),
  rules: { icmp: [canonicalize, throughCasts, againstConstant, cancelBothSides] },
};
