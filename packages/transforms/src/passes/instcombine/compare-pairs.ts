/**
 * Two comparisons of the same values become one: `c >= '0' && c <= '9'` is `c - '0' < 10`. That holds for a `select`
 * too. The new comparison has no flags, so it is poison only if the condition was.
 */
import type { BinaryInstruction, IntCompareInstruction, SelectInstruction, Value } from "@wyrm/ir-core";
import { ALL_OUTCOMES, outcomesOf } from "../../simplify/outcomes.ts";
import { hasOneUse, is, isInteger, withConstant } from "../../simplify/patterns.ts";
import { testRegion } from "./compares.ts";
import {
  complementOf,
  inverseOf,
  isEquality,
  isSigned,
  mirrorOf,
  predicateFor,
  type Region,
  regionOf,
  shifted,
  unionOf,
} from "./predicates.ts";
import type { Family, Rewriter } from "./rewriter.ts";

type Test = Pick<IntCompareInstruction, "predicate" | "left" | "right">;

function testOf({ predicate, left, right }: Test, isInverted: boolean): Test {
  return { predicate: isInverted ? inverseOf(predicate) : predicate, left, right };
}

function mergePredicates(a: Test, b: Test, isInverted: boolean, edit: Rewriter): Value | null {
  const isMirrored = a.left === b.right && a.right === b.left;
  if (!isMirrored && (a.left !== b.left || a.right !== b.right)) return null;
  const [first, second] = [a.predicate, isMirrored ? mirrorOf(b.predicate) : b.predicate];
  if (!isEquality(first) && !isEquality(second) && isSigned(first) !== isSigned(second)) return null;
  const either = outcomesOf(first) | outcomesOf(second);
  if (either === ALL_OUTCOMES) return edit.boolean(!isInverted);
  const predicate = predicateFor(either, isSigned(first) || isSigned(second));
  return edit.icmp(isInverted ? inverseOf(predicate) : predicate, a.left, a.right);
}

/** The value that a test is about, and the region that it accepts. */
function subjectOf({ predicate, left, right }: Test): [Value, Region] | null {
  if (right.kind !== "int") return null;
  const region = regionOf(predicate, right);
  const sum = withConstant(left, "add");
  return sum === null ? [left, region] : [sum.left, shifted(region, -sum.right.unsigned)];
}

function mergeRegions(a: Test, b: Test, isInverted: boolean, edit: Rewriter): Value | null {
  const [first, second] = [subjectOf(a), subjectOf(b)];
  const union = first !== null && first[0] === second?.[0] ? unionOf(first[1], second[1]) : null;
  if (union === null) return null;
  const value = first![0];
  const region = isInverted ? complementOf(union) : union;
  return testRegion(value, region, edit) ?? edit.icmp("ult", edit.binary("add", value, -region.start), region.size);
}

/** `first || second`, or with `isAnd` `first && second`. `invertsFirst` puts a `not` before `first`. */
function merge(first: Value, second: Value, isAnd: boolean, invertsFirst: boolean, edit: Rewriter): Value | null {
  if (!is(first, "icmp") || !is(second, "icmp") || !isInteger(first.left)) return null;
  if (!hasOneUse(first) && !hasOneUse(second)) return null;
  const [a, b] = [testOf(first, isAnd !== invertsFirst), testOf(second, isAnd)];
  return mergePredicates(a, b, isAnd, edit) ?? mergeRegions(a, b, isAnd, edit);
}

function mergeOperands({ opcode, left, right }: BinaryInstruction, edit: Rewriter): Value | null {
  return merge(left, right, opcode === "and", false, edit);
}

function mergeWithCondition({ condition, ifTrue, ifFalse }: SelectInstruction, edit: Rewriter): Value | null {
  if (ifFalse.kind === "int") return merge(condition, ifTrue, ifFalse.compact === 0, ifFalse.compact !== 0, edit);
  return ifTrue.kind === "int" ? merge(condition, ifFalse, ifTrue.compact === 0, ifTrue.compact === 0, edit) : null;
}

export const comparePairs: Family = {
  statistic: "pairs of comparisons merged",
  accepts: ({ type }) => type === type.context.i1,
  rules: { and: [mergeOperands], or: [mergeOperands], select: [mergeWithCondition] },
};
