/** Comparisons, and what reads their flags. A truth value is compared again where it is tested, rather than kept. */
import type { LowValue } from "../../low/function.ts";
import { FloatCondition, IntCondition, Op, swappedConditions } from "../../low/opcodes.ts";
import { isInteger, type LowType, Ty } from "../../low/types.ts";
import { form } from "../encoding/forms.ts";
import { condition } from "../encoding/operands.ts";
import { ORDERED_EQUAL, Shape, sizedForms, widenedForms } from "../instructions.ts";
import { NO_VALUE, type RmOperand, type Value } from "./instruction-builder.ts";
import type { Rule, Selection } from "./selection.ts";
import { compareOnX87 } from "./x87.ts";

const CMP = sizedForms("cmp r#, rm#");
const CMP_IMMEDIATE = sizedForms("cmp rm#, imm");
const TEST = sizedForms("test rm#, r#");
const TEST_IMMEDIATE = sizedForms("test rm#, imm");
const BIT_TEST = widenedForms("bt rm#, r#");
const CMOV = widenedForms("cmov cc, r#, rm#");
const AND = form("and r32, rm32");
const OR = form("or r32, rm32");
const UCOMISS = form("ucomiss xmm, xm");
const UCOMISD = form("ucomisd xmm, xm");
const CMPSS = form("cmpss xmm, xm, imm");
const CMPSD = form("cmpsd xmm, xm, imm");
const ANDPS = form("andps xmm, xm");
const ANDNPS = form("andnps xmm, xm");
const ORPS = form("orps xmm, xm");

const { e, ne, a: above, ae, b: below, be, g, ge, l, le, p, np } = condition;
/** By `IntCondition`. */
const integerConditions = [e, ne, above, ae, below, be, g, ge, l, le];
/** By `FloatCondition`. Unordered operands set "equal", "below" and "parity", so some need their operands swapped. */
const floatConditions = [
  -1,
  ORDERED_EQUAL,
  above,
  ae,
  above,
  ae,
  ne,
  np,
  p,
  e,
  below,
  be,
  below,
  be,
  ORDERED_EQUAL ^ 1,
];
const { Oeq, Ogt, Oge, Olt, Ole, Uno, Une, Ugt, Uge, Ult, Ule, Ord } = FloatCondition;
const isSwappedForFlags = (predicate: number): boolean =>
  predicate === Olt || predicate === Ole || predicate === Ugt || predicate === Uge;

/** The conditions that `cmpps` has, by its immediate. */
export const maskConditions: readonly number[] = [Oeq, Olt, Ole, Uno, Une, Uge, Ugt, Ord];
const mirroredConditions: Readonly<Record<number, number>> = { [Ogt]: Olt, [Oge]: Ole, [Ult]: Ugt, [Ule]: Uge };

export function isInFlags(s: Selection, id: LowValue): boolean {
  return s.flagsOwner === id && s.flagsEnd === s.machine.instructionCount;
}

/** A load may move into a comparison only if that is not repeated for several users. */
function comparedOperand(s: Selection, compare: LowValue, id: LowValue, type: LowType): RmOperand {
  return s.low.op[id] === Op.Load && s.low.uses[compare] !== 1 ? s.anywhere(s.value(id)) : s.operand(id, type);
}

function compareWithZero(s: Selection, type: LowType, rm: RmOperand): void {
  s.startWith(Shape.compareZero, CMP_IMMEDIATE[type]!, rm, 0, TEST[type]!);
  s.useRm(rm);
}

/** Gives the condition that holds if the `And` is not zero. */
function testBits(s: Selection, user: LowValue, and: LowValue): number {
  const { low } = s;
  const type = low.type[and]!;
  const a = low.a[and]!;
  const b = low.b[and]!;
  if (type >= Ty.I32) {
    const mask = isSingleBit(s, a) ? a : b;
    const isShiftedDown = s.isNumber(b, 1) && s.isAbsorbable(a, Op.LShr) && low.op[low.b[a]!] !== Op.Const;
    if (isShiftedDown || isSingleBit(s, mask)) {
      const tested = isShiftedDown ? low.a[a]! : mask === a ? b : a;
      s.store(BIT_TEST[type]!, s.inRegister(s.value(tested)), s.right(isShiftedDown ? a : mask));
      return below;
    }
  }
  if (s.isImmediate(b)) {
    const mask = low.imm[b]!;
    const read = mask >= 0 && mask < 256 ? Ty.I8 : mask >= 0 ? Math.min(type, Ty.I32) : type;
    s.single(TEST_IMMEDIATE[read]!, comparedOperand(s, user, a, read), mask);
  } else {
    s.store(TEST[type]!, comparedOperand(s, user, a, type), s.value(b));
  }
  return ne;
}

function isSingleBit(s: Selection, id: LowValue): boolean {
  return s.low.op[id] === Op.Shl && s.isNumber(s.low.a[id]!, 1);
}

/** The value that an extension widens, if `number` compares with it as with the extension. Otherwise `id`. */
function narrowed(s: Selection, id: LowValue, number: number, predicate: number): LowValue {
  const { low } = s;
  const keepsOrder = s.isAbsorbable(id, Op.SExt) || (predicate <= IntCondition.Ule && s.isAbsorbable(id, Op.ZExt));
  // A larger number would need a 16-bit immediate, which stalls the decoder.
  return keepsOrder && number >= 0 && number < 2 ** (low.type[low.a[id]!] === Ty.I32 ? 31 : 7) ? low.a[id]! : id;
}

function compareIntegers(s: Selection, id: LowValue): number {
  const { low } = s;
  const predicate = low.imm[id]!;
  const b = low.b[id]!;
  if (s.isImmediate(b)) {
    let number = low.imm[b]!;
    let a = narrowed(s, low.a[id]!, number, predicate);
    const step = predicate <= IntCondition.Ne && low.type[a]! >= Ty.I32 ? s.stepOf(a) : -1;
    if (step >= 0 && Math.abs(number + low.imm[low.b[step]!]!) < 2 ** 31) {
      number += low.imm[low.b[step]!]!;
      a = step;
    }
    if (number === 0 && predicate <= IntCondition.Ne && s.isAbsorbable(a, Op.And)) {
      return testBits(s, id, a) ^ (predicate === IntCondition.Eq ? 1 : 0);
    }
    const type = low.type[a]!;
    const rm = comparedOperand(s, id, a, type);
    if (number === 0) compareWithZero(s, type, rm);
    else s.single(CMP_IMMEDIATE[type]!, rm, number);
    return integerConditions[predicate]!;
  }
  const a = low.a[id]!;
  const type = low.type[a]!;
  if (s.isFoldableLoad(a, type) && !s.isFoldableLoad(b, type)) {
    s.compare(CMP[type]!, s.value(b), comparedOperand(s, id, a, type));
    return integerConditions[swappedConditions[predicate]!]!;
  }
  s.compare(CMP[type]!, s.value(a), comparedOperand(s, id, b, type));
  return integerConditions[predicate]!;
}

function compareFloats(s: Selection, id: LowValue): number {
  const { low } = s;
  const predicate = low.imm[id]!;
  const first = isSwappedForFlags(predicate) ? low.b[id]! : low.a[id]!;
  const second = isSwappedForFlags(predicate) ? low.a[id]! : low.b[id]!;
  const type = low.type[first]!;
  if (type === Ty.F80) compareOnX87(s, first, second);
  else s.compare(type === Ty.F32 ? UCOMISS : UCOMISD, s.value(first), comparedOperand(s, id, second, type));
  return floatConditions[predicate]!;
}

/** Whether it is a comparison that is cheap to repeat. */
export function isComparison(s: Selection, id: LowValue): boolean {
  const { op, type, a } = s.low;
  return op[id] === Op.ICmp || (op[id] === Op.FCmp && type[a[id]!] !== Ty.F80);
}

/** Sets the flags from a truth value, and gives the condition that holds if it is 1. */
export function testTruth(s: Selection, id: LowValue): number {
  if (isInFlags(s, id)) return s.flagsCondition;
  const { low } = s;
  if (isComparison(s, id) && (s.optimize || s.values[id] === NO_VALUE)) {
    return low.op[id] === Op.ICmp ? compareIntegers(s, id) : compareFloats(s, id);
  }
  if (s.optimize && low.op[id] === Op.Xor && s.isNumber(low.b[id]!, 1) && low.op[low.a[id]!] !== Op.Xor) {
    return testTruth(s, low.a[id]!) ^ 1;
  }
  if (s.isAbsorbable(id, Op.And)) return testBits(s, id, id);
  compareWithZero(s, Ty.I8, s.operand(id, Ty.I8));
  return ne;
}

function truthFromFlags(s: Selection, holds: number): Value {
  if (holds < ORDERED_EQUAL) return s.set(holds);
  const negated = holds & 1;
  const equal = s.set(e ^ negated);
  return s.commutative(negated ? OR : AND, Ty.I8, equal, s.inRegister(s.set(np ^ negated)));
}

function selectComparison(s: Selection, id: LowValue): Value {
  const { low } = s;
  if (!s.optimize && low.uses[id] === 1 && isComparison(s, id)) {
    const terminator = low.terminatorOf(s.block);
    if (low.op[terminator] === Op.Branch && low.a[terminator] === id) return NO_VALUE;
  }
  const holds = low.op[id] === Op.ICmp ? compareIntegers(s, id) : compareFloats(s, id);
  const result = truthFromFlags(s, holds);
  if (holds < ORDERED_EQUAL) s.noteFlags(id, holds);
  return result;
}

/** Chooses between two floats by a mask, if a comparison of their type decides. Otherwise gives `NO_VALUE`. */
function selectByMask(s: Selection, id: LowValue): Value {
  const { low } = s;
  const type = low.type[id]!;
  const test = low.a[id]!;
  if (!s.optimize || type > Ty.F64 || low.op[test] !== Op.FCmp || low.type[low.a[test]!] !== type) return NO_VALUE;
  const mirrored = mirroredConditions[low.imm[test]!];
  const immediate = maskConditions.indexOf(mirrored ?? low.imm[test]!);
  if (immediate < 0) return NO_VALUE;
  const [first, second] = mirrored === undefined ? [s.left(test), s.right(test)] : [s.right(test), s.left(test)];
  const mask = s.binary(type === Ty.F32 ? CMPSS : CMPSD, type, first, s.anywhere(second), immediate);
  const chosen = s.commutative(ANDPS, type, s.right(id), s.inRegister(mask));
  const other = s.binary(ANDNPS, type, mask, s.inRegister(s.value(low.c[id]!)));
  return s.commutative(ORPS, type, chosen, s.inRegister(other));
}

function selectSelect(s: Selection, id: LowValue): Value {
  const { low } = s;
  const type = low.type[id]!;
  const byMask = isInteger(type) ? NO_VALUE : selectByMask(s, id);
  if (byMask !== NO_VALUE) return byMask;
  const test = low.a[id]!;
  let holds = testTruth(s, test);
  if (holds >= ORDERED_EQUAL) {
    compareWithZero(s, Ty.I8, s.inRegister(truthFromFlags(s, holds)));
    holds = ne;
  }
  const otherwise = s.value(low.c[id]!);
  const result = isInteger(type)
    ? s.commutative(CMOV[type]!, type, otherwise, s.anywhere(s.right(id)), Shape.conditionalMove, holds)
    : s.commutative(0, type, otherwise, s.inRegister(s.right(id)), Shape.conditionalVectorMove, holds);
  s.noteFlags(test, holds);
  return result;
}

export const conditionRules: Readonly<Record<number, Rule>> = {
  [Op.ICmp]: selectComparison,
  [Op.FCmp]: selectComparison,
  [Op.Select]: selectSelect,
};
