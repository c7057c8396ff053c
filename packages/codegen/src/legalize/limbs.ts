/** Arithmetic on lists of `I64` limbs, lowest first, with whatever help the target gives for carries and products. */
import type { LowValue } from "../low/function.ts";
import { IntCondition, Op } from "../low/opcodes.ts";
import { bitsOf, Ty } from "../low/types.ts";
import type { Builder, Parts } from "./builder.ts";

/** A product of more limbs than this is a loop, since the straight code is quadratic. */
const MAX_UNROLLED_PRODUCT = 8;
const NO_CARRY = -1;

/** One limb of a sum or difference, and the carry or borrow out of it. */
function carryStep(b: Builder, subtracts: boolean, x: LowValue, y: LowValue, carry: LowValue): [LowValue, LowValue] {
  if (!subtracts && b.isConstant(x)) [x, y] = [y, x];
  if (carry === NO_CARRY && b.isZero(y)) return [x, NO_CARRY];
  const first = subtracts ? Op.USubOverflow : Op.UAddOverflow;
  const op = carry === NO_CARRY ? first : subtracts ? Op.SubBorrow : Op.AddCarry;
  if (b.has(op, Ty.I64)) {
    const result = b.emit(op, Ty.I64, x, y, Math.max(carry, 0));
    return [result, b.flag(result)];
  }
  const result = b.binary(subtracts ? Op.Sub : Op.Add, x, y);
  const out = subtracts ? b.compare(IntCondition.Ult, x, y) : b.compare(IntCondition.Ult, result, x);
  if (carry === NO_CARRY) return [result, out];
  const [total, second] = carryStep(b, subtracts, result, b.resize(carry, Ty.I64), NO_CARRY);
  return [total, second === NO_CARRY ? out : b.binary(Op.Or, out, second)];
}

/** The sum or difference, and the truth value that is carried or borrowed out of the top. */
export function carryChain(b: Builder, subtracts: boolean, x: Parts, y: Parts): [Parts, LowValue] {
  let carry = NO_CARRY;
  const limbs = x.map((limb, i) => {
    const step = carryStep(b, subtracts, limb, y[i]!, carry);
    carry = step[1];
    return step[0];
  });
  return [limbs, carry === NO_CARRY ? b.zero(Ty.I8) : carry];
}

/** The high half of the product of two `I32`s or `I64`s. */
export function multiplyHigh(b: Builder, x: LowValue, y: LowValue, isSigned: boolean): LowValue {
  if (b.isZero(x) || b.isZero(y)) return b.zero(b.typeOf(x));
  if (b.typeOf(x) === Ty.I32) {
    const product = b.binary(Op.Mul, b.resize(x, Ty.I64, isSigned), b.resize(y, Ty.I64, isSigned));
    return b.resize(b.withConstant(Op.LShr, product, 32), Ty.I32);
  }
  const op = isSigned ? Op.SMulHigh : Op.UMulHigh;
  if (b.has(op, Ty.I64)) return b.binary(op, x, y);
  if (isSigned) {
    const excess = (of: LowValue, by: LowValue): LowValue => b.binary(Op.And, b.withConstant(Op.AShr, of, 63), by);
    return b.binary(Op.Sub, b.binary(Op.Sub, multiplyHigh(b, x, y, false), excess(x, y)), excess(y, x));
  }
  const low = (value: LowValue): LowValue => b.withConstant(Op.And, value, 0xffffffff);
  const high = (value: LowValue): LowValue => b.withConstant(Op.LShr, value, 32);
  const [x0, x1, y0, y1] = [low(x), high(x), low(y), high(y)];
  const first = b.binary(Op.Add, b.binary(Op.Mul, x1, y0), high(b.binary(Op.Mul, x0, y0)));
  const second = b.binary(Op.Add, b.binary(Op.Mul, x0, y1), low(first));
  return b.binary(Op.Add, b.binary(Op.Add, b.binary(Op.Mul, x1, y1), high(first)), high(second));
}

/** `sum + x * factor`, as long as `sum`. */
function addRow(b: Builder, sum: Parts, x: Parts, factor: LowValue): Parts {
  const lows = sum.map((_, i) => b.binary(Op.Mul, x[i]!, factor));
  const highs = sum.slice(1).map((_, i) => multiplyHigh(b, x[i]!, factor, false));
  const [partial] = carryChain(b, false, sum, lows);
  return [partial[0]!, ...carryChain(b, false, partial.slice(1), highs)[0]];
}

function isSignExtended({ fn }: Builder, [low, high]: Parts): boolean {
  const count = fn.b[high!]!;
  return fn.op[high!] === Op.AShr && fn.a[high!] === low && fn.isSmallConst(count) && fn.imm[count] === 63;
}

/** The product, as long as the factors. */
export function multiply(b: Builder, x: Parts, y: Parts): Parts {
  const { length } = x;
  if (length === 2) {
    const low = b.binary(Op.Mul, x[0]!, y[0]!);
    if (isSignExtended(b, x) && isSignExtended(b, y)) return [low, multiplyHigh(b, x[0]!, y[0]!, true)];
    const crossed = b.binary(Op.Add, b.binary(Op.Mul, x[0]!, y[1]!), b.binary(Op.Mul, x[1]!, y[0]!));
    return [low, b.binary(Op.Add, multiplyHigh(b, x[0]!, y[0]!, false), crossed)];
  }
  const zero = b.zero(Ty.I64);
  let sum: Parts = x.map(() => zero);
  if (length <= MAX_UNROLLED_PRODUCT) {
    for (const [row, factor] of y.entries()) sum = [...sum.slice(0, row), ...addRow(b, sum.slice(row), x, factor)];
    return sum;
  }
  // Horner's rule, from the top limb of y down.
  const last = b.repeat(length, [...sum, ...y], (state) => {
    const shifted = [zero, ...state.slice(0, length - 1)];
    return [...addRow(b, shifted, x, state.at(-1)!), zero, ...state.slice(length, -1)];
  });
  return last.slice(0, length);
}

/** One half of `high:low`, shifted by `count` modulo the width. The halves have any one integer type. */
export function funnel(b: Builder, isLeft: boolean, high: LowValue, low: LowValue, count: LowValue): LowValue {
  const type = b.typeOf(high);
  const bits = bitsOf(type);
  const rotate = isLeft ? Op.RotateLeft : Op.RotateRight;
  const op = isLeft ? Op.FunnelLeft : Op.FunnelRight;
  const [kept, entering, toward, away] = isLeft ? [high, low, Op.Shl, Op.LShr] : [low, high, Op.LShr, Op.Shl];
  const known = b.isConstant(count) ? b.fn.imm[count]! & (bits - 1) : -1;
  if (known === 0) return kept;
  if (high === low && b.has(rotate, type)) return b.emit(rotate, type, high, count);
  const isPlainShift = b.isZero(entering) || (known > 0 && b.isZero(kept));
  if (!isPlainShift && type >= Ty.I32 && b.has(op, type)) return b.emit(op, type, high, low, count);
  if (known > 0)
    return b.binary(Op.Or, b.withConstant(toward, kept, known), b.withConstant(away, entering, bits - known));
  const reduced = type >= Ty.I32 ? count : b.withConstant(Op.And, count, bits - 1);
  // Two steps, since a count of 0 must shift everything out.
  const rest = b.binary(away, b.withConstant(away, entering, 1), b.withConstant(Op.Xor, reduced, bits - 1));
  return b.binary(Op.Or, b.binary(toward, kept, reduced), rest);
}

/** The 64 bits from `offset` up. Zeros lie below the limbs, and copies of `fill` above. */
export function windowAt(b: Builder, limbs: Parts, offset: number, fill: LowValue): LowValue {
  const index = Math.floor(offset / 64);
  const limb = (at: number): LowValue => (at < 0 ? b.zero(Ty.I64) : (limbs[at] ?? fill));
  if (index >= limbs.length) return fill;
  if (index === limbs.length - 1 && !b.isZero(fill)) return b.withConstant(Op.AShr, limb(index), offset & 63);
  return funnel(b, false, limb(index + 1), limb(index), b.constant(Ty.I32, offset & 63));
}

/** Shifts by an unknown `I32` count: within the limbs first, then by whole limbs for each higher bit of the count. */
export function shiftLimbs(b: Builder, op: number, limbs: Parts, count: LowValue): Parts {
  const top = limbs.length - 1;
  const fill = op === Op.AShr ? b.withConstant(Op.AShr, limbs[top]!, 63) : b.zero(Ty.I64);
  const isLeft = op === Op.Shl;
  let result: Parts = limbs.map((limb, i) => {
    if (i === (isLeft ? 0 : top)) return b.binary(op, limb, count);
    return isLeft ? funnel(b, true, limb, limbs[i - 1]!, count) : funnel(b, false, limbs[i + 1]!, limb, count);
  });
  for (let step = 1; step <= top; step *= 2) {
    const moved = result.map((_, i) => result[isLeft ? i - step : i + step] ?? fill);
    result = b.select(b.compareWith(IntCondition.Ne, b.withConstant(Op.And, count, step * 64), 0), moved, result);
  }
  return result;
}
