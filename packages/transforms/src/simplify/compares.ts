/** `icmp`. Each rule rules out some of less, equal and greater; the predicate may then have only one answer. */
import { constantOffsetOf, isKnownNonZero, knownBitsOf, rangeOf } from "@wyrm/analyses";
import { boundsOf, objectSizeOf, uniformIntOf } from "@wyrm/analyses/internal";
import {
  type DataLayout,
  type IntCompareInstruction,
  isConstant,
  isZero,
  scalarTypeOf,
  type Value,
} from "@wyrm/ir-core";
import { foldOperation } from "@wyrm/ir-core/internal";
import { ALL_OUTCOMES, DIFFERENT, EQUAL, GREATER, LESS, type Outcomes, outcomesOf } from "./outcomes.ts";
import { booleanOf, madeBy, otherOperand } from "./patterns.ts";

function mirrored(outcomes: Outcomes): Outcomes {
  return (outcomes & EQUAL) | ((outcomes & LESS) << 2) | ((outcomes & GREATER) >> 2);
}

function outcomeOf(a: bigint, b: bigint): Outcomes {
  return a < b ? LESS : a > b ? GREATER : EQUAL;
}

export function simplifyCompare(compare: IntCompareInstruction, x: Value, y: Value, layout: DataLayout): Value | null {
  const { predicate, type } = compare;
  const isSwapped = isConstant(x) && (!isConstant(y) || isZero(x));
  const a = isSwapped ? y : x;
  const b = isSwapped ? x : y;
  const wanted = isSwapped ? mirrored(outcomesOf(predicate)) : outcomesOf(predicate);
  const isSigned = predicate.startsWith("s");
  const isEquality = wanted === EQUAL || wanted === DIFFERENT;

  let possible = ALL_OUTCOMES;
  if (a === b || b.kind === "undef") possible = EQUAL;
  else if (a.type.kind === "pointer") possible = pointerOutcomes(a, b, isSigned, layout);
  else if (scalarTypeOf(a.type).kind === "integer") possible = integerOutcomes(a, b, isSigned, isEquality, layout);
  if ((possible & wanted) === 0) return booleanOf(type, false);
  if ((possible & ~wanted) === 0) return booleanOf(type, true);
  const condition = conditionTested(a, b, wanted, isSigned);
  return condition?.type === type ? condition : null;
}

function integerOutcomes(a: Value, b: Value, isSigned: boolean, isEquality: boolean, layout: DataLayout): Outcomes {
  const stepped = stepOutcomes(a, b, isSigned) & mirrored(stepOutcomes(b, a, isSigned));
  const [aMin, aMax] = boundsOf(rangeOf(a, layout), isSigned);
  const [bMin, bMax] = boundsOf(rangeOf(b, layout), isSigned);
  const mayMeet = aMin <= bMax && bMin <= aMax && !(isEquality && differInSomeBit(a, b, layout));
  return stepped & ((aMin < bMax ? LESS : 0) | (aMax > bMin ? GREATER : 0) | (mayMeet ? EQUAL : 0));
}

function differInSomeBit(a: Value, b: Value, layout: DataLayout): boolean {
  const constant = uniformIntOf(b)?.unsigned;
  if (constant === undefined) return false;
  if (constant === 0n) return isKnownNonZero(a, layout);
  const { zeros, ones } = knownBitsOf(a, layout);
  return ((zeros & constant) | (ones & ~constant)) !== 0n;
}

/** How `base + constant` compares with `base`. */
function stepOutcomes(sum: Value, base: Value, isSigned: boolean): Outcomes {
  const addend = otherOperand(sum, "add", base);
  const step = addend && uniformIntOf(addend);
  if (step === null || step.compact === 0) return ALL_OUTCOMES;
  if (!madeBy(sum, "add")!.hasFlag(isSigned ? "nsw" : "nuw")) return DIFFERENT;
  return isSigned && step.compact < 0 ? LESS : GREATER;
}

/** The `i1` that decides between two constants in `a`, if comparing `a` with `b` gives it back. */
function conditionTested(a: Value, b: Value, wanted: Outcomes, isSigned: boolean): Value | null {
  const constant = uniformIntOf(b);
  if (constant === null || (a.kind !== "instruction" && a.kind !== "argument")) return null;
  const wrap = isSigned ? BigInt.asIntN : BigInt.asUintN;
  const { bits } = constant.type;
  const passes = (value: bigint): boolean => (outcomeOf(wrap(bits, value), wrap(bits, constant.signed)) & wanted) !== 0;
  if (bits === 1 && passes(1n) && !passes(0n)) return a;
  if (a.kind === "argument") return null;
  if (a.opcode === "zext" || a.opcode === "sext") {
    return passes(a.opcode === "zext" ? 1n : -1n) && !passes(0n) ? a.value : null;
  }
  if (a.opcode !== "select") return null;
  const [ifTrue, ifFalse] = [uniformIntOf(a.ifTrue), uniformIntOf(a.ifFalse)];
  return ifTrue !== null && ifFalse !== null && passes(ifTrue.signed) && !passes(ifFalse.signed) ? a.condition : null;
}

function pointerOutcomes(a: Value, b: Value, isSigned: boolean, layout: DataLayout): Outcomes {
  if (b.kind === "zero")
    return (isSigned ? ALL_OUTCOMES : GREATER | EQUAL) & (isKnownNonZero(a, layout) ? DIFFERENT : ALL_OUTCOMES);
  const [left, right] = [constantOffsetOf(a, layout), constantOffsetOf(b, layout)];
  if (left.base === right.base) {
    // An object never wraps around the end of memory, though it may cross the middle.
    const isOrdered = left.offset === right.offset || (left.isInBounds && right.isInBounds && !isSigned);
    return isOrdered ? outcomeOf(left.offset, right.offset) : DIFFERENT;
  }
  // The end of one object may be the start of the next.
  const areInside = [left, right].every(
    ({ base, offset }) => offset >= 0n && offset < (objectSizeOf(base, layout) ?? 0),
  );
  return areInside && areSeparate(left.base, right.base) ? DIFFERENT : ALL_OUTCOMES;
}

/** Each is an `alloca` or a global variable. */
function areSeparate(a: Value, b: Value): boolean {
  const { i1 } = a.type.context;
  if (isConstant(a) && isConstant(b))
    return foldOperation("icmp", i1, [a, b], { predicate: "eq" }) === booleanOf(i1, false);
  // Slots made as the function runs may take each other's place after `llvm.stackrestore`.
  return [a, b].every((object) =>
    object.kind === "instruction"
      ? object.opcode === "alloca" && !object.isInAlloca && object.parent === object.function?.entry
      : object.kind === "variable" && object.linkage !== "extern_weak",
  );
}
