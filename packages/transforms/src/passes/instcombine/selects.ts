/** Selects that are logic, extensions, a minimum, a maximum or an absolute value. */
import { isWellDefined } from "@wyrm/analyses";
import { type IntCompareInstruction, isBinary, type SelectInstruction, type Value } from "@wyrm/ir-core";
import {
  bitsOf,
  fits,
  hasOneUse,
  is,
  isAllOnes,
  isExtension,
  isInteger,
  isZeroInt,
  sharedFlags,
} from "../../simplify/patterns.ts";
import { inverseOf, isEquality, isLess, isSigned } from "./predicates.ts";
import type { Family, Rewriter } from "./rewriter.ts";

/** `c ? (c ? a : b) : d` is `c ? a : d`. */
function skipDecidedArm(select: SelectInstruction, edit: Rewriter): Value | null {
  for (let index = 1; index <= 2; index++) {
    const arm = select.operands[index]!;
    if (is(arm, "select") && arm.condition === select.condition) {
      return edit.setOperand(select, index, arm.operands[index]!);
    }
  }
  return null;
}

function toLogic(select: SelectInstruction, edit: Rewriter): Value | null {
  const { condition, ifTrue, ifFalse, type } = select;
  if (ifTrue.kind === "int" && ifFalse.kind === "int") {
    const other = isZeroInt(ifFalse) ? ifTrue : isZeroInt(ifTrue) ? ifFalse : null;
    if (other === null || (other.compact !== 1 && other.compact !== -1)) return null;
    return edit.cast(other.compact === 1 ? "zext" : "sext", other === ifTrue ? condition : edit.not(condition), type);
  }
  if (bitsOf(select) !== 1) return null;
  // Unlike a select, `and` and `or` pass on the poison of the side that does not decide.
  if (isZeroInt(ifFalse) && isWellDefined(ifTrue)) return edit.binary("and", condition, ifTrue);
  return isAllOnes(ifTrue) && isWellDefined(ifFalse) ? edit.binary("or", condition, ifFalse) : null;
}

/** Whether `x < bound ? x : limit` is a minimum, and the like: `x < 5` is `x <= 4` too. */
function isLimit({ predicate, right: bound }: IntCompareInstruction, limit: Value): boolean {
  if (bound === limit) return true;
  if (bound.kind !== "int" || limit.kind !== "int" || !predicate.endsWith("t")) return false;
  const reading = isSigned(predicate) ? "signed" : "unsigned";
  const next = bound[reading] + (isLess(predicate) ? -1n : 1n);
  return fits(next, bitsOf(bound), isSigned(predicate)) && next === limit[reading];
}

function toMinMaxOrAbs({ condition, ifTrue, ifFalse }: SelectInstruction, edit: Rewriter): Value | null {
  if (!is(condition, "icmp") || isEquality(condition.predicate)) return null;
  const x = condition.left;
  if ((ifTrue !== x && ifFalse !== x) || bitsOf(x) === 1) return null;
  const [keepsX, other] = ifTrue === x ? [condition.predicate, ifFalse] : [inverseOf(condition.predicate), ifTrue];
  if (isLimit(condition, other))
    return edit.intrinsic(`llvm.${keepsX[0]}${isLess(keepsX) ? "min" : "max"}`, [x, other]);
  const isNegation = is(other, "sub") && isZeroInt(other.left) && other.right === x;
  if (!isNegation || !isSigned(keepsX) || isLess(keepsX) || !isLimit(condition, other.left)) return null;
  return edit.intrinsic("llvm.abs", [x, edit.boolean(other.hasFlag("nsw"))]);
}

/** `c ? x + a : x + b` is `x + (c ? a : b)`. */
function sinkCommonOperation(select: SelectInstruction, edit: Rewriter): Value | null {
  const { ifTrue: a, ifFalse: b } = select;
  if (!hasOneUse(a) || !hasOneUse(b)) return null;
  if (isExtension(a) && isExtension(b) && a.opcode === b.opcode && a.value.type === b.value.type) {
    return edit.cast(a.opcode, edit.selectLike(select, a.value, b.value), select.type);
  }
  // A division is left out: a poison condition would make it undefined behaviour.
  if (!isBinary(a) || !isBinary(b) || a.opcode !== b.opcode || /div|rem/.test(a.opcode)) return null;
  const flags = sharedFlags(a.flags, b);
  if (a.right === b.right) return edit.binary(a.opcode, edit.selectLike(select, a.left, b.left), a.right, flags);
  return a.left === b.left ? edit.binary(a.opcode, a.left, edit.selectLike(select, a.right, b.right), flags) : null;
}

export const selects: Family = {
  statistic: "selects rewritten",
  accepts: isInteger,
  rules: { select: [skipDecidedArm, toLogic, toMinMaxOrAbs, sinkCommonOperation] },
};
