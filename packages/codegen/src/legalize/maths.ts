/** Floating-point functions: an instruction if the target has one, a few if that is enough, else the C library. */
import { floatClassBits } from "@wyrm/ir-core/internal";
import type { LowValue } from "../low/function.ts";
import { FloatCondition, IntCondition, type LowOp, Op } from "../low/opcodes.ts";
import { Ty } from "../low/types.ts";
import type { Builder } from "./builder.ts";
import { Int } from "./int.ts";
import { clamp } from "./overflow.ts";
import { formats, partTypesOf, Real } from "./real.ts";

export function instructionOrCall(x: Real, op: LowOp, name: string): Real {
  if (x.format.bits === 16) return instructionOrCall(x.promoted, op, name).convert(x.format);
  return x.isNative && x.b.has(op, x.format.type) ? x.with([x.b.unary(op, x.value)]) : x.callLibrary(name);
}

export function copySign(x: Real, sign: Real): Real {
  if (x.isNative && x.b.has(Op.FCopySign, x.format.type))
    return x.with([x.b.binary(Op.FCopySign, x.value, sign.value)]);
  const bits = x.toBits();
  return Real.fromBits(x.format, bits.and(bits.signedMaximum).or(sign.toBits().and(bits.signedMinimum)));
}

export function fusedMultiplyAdd(x: Real, y: Real, z: Real): Real {
  if (x.format.bits > 16) return x.callLibrary("fma", y, z);
  const { double } = formats;
  return x.convert(double).callLibrary("fma", y.convert(double), z.convert(double)).convert(x.format);
}

/** `x < y ? x : y`, or the same with `>`. */
function lesserOrGreater(x: Real, y: Real, isMaximum: boolean): Real {
  const op = isMaximum ? Op.FGreater : Op.FLesser;
  if (x.isNative && x.b.has(op, x.format.type)) return x.with([x.b.binary(op, x.value, y.value)]);
  return x.compare(isMaximum ? FloatCondition.Ogt : FloatCondition.Olt, y).pick(x, y);
}

/** `FLesser` or `FGreater`, if the target has it and it is what `test ? x : y` computes; otherwise null. */
export function extremeOf(b: Builder, test: LowValue, x: LowValue, y: LowValue): LowOp | null {
  const { fn } = b;
  const condition = fn.op[test] === Op.FCmp ? fn.imm[test] : 0;
  if (condition !== FloatCondition.Olt && condition !== FloatCondition.Ogt) return null;
  const isSame = (p: LowValue, q: LowValue): boolean =>
    p === q || (b.typeOf(p) === b.typeOf(q) && b.knownBits(p) !== null && b.knownBits(p) === b.knownBits(q));
  const inOrder = isSame(fn.a[test]!, x) && isSame(fn.b[test]!, y);
  if (!inOrder && !(isSame(fn.a[test]!, y) && isSame(fn.b[test]!, x))) return null;
  const op = inOrder === (condition === FloatCondition.Olt) ? Op.FLesser : Op.FGreater;
  return b.has(op, b.typeOf(x)) ? op : null;
}

export interface Extremum {
  readonly isMaximum: boolean;
  /** Whether a NaN gives way to a number, rather than being the result. */
  readonly prefersNumbers: boolean;
  /** Whether -0 is below +0. */
  readonly ordersZeros: boolean;
}

export function extremum(
  x: Real,
  y: Real,
  { isMaximum, prefersNumbers, ordersZeros }: Extremum,
  hasNoNaNs = false,
): Real {
  // If either is a NaN this gives the second.
  let result = prefersNumbers ? lesserOrGreater(y, x, isMaximum) : lesserOrGreater(x, y, isMaximum);
  if (ordersZeros) {
    const merged = isMaximum ? x.toBits().and(y.toBits()) : x.toBits().or(y.toBits());
    result = x.compare(FloatCondition.Oeq, y).pick(Real.fromBits(x.format, merged), result);
  }
  return hasNoNaNs ? result : x.isNaN().pick(prefersNumbers ? y : x, result);
}

/** Whether it is in any of the classes that `mask` has bits for. */
export function isInClass(x: Real, mask: number): Int {
  const { bits, exponentBits, fractionBits } = x.format;
  const pattern = x.toBits();
  const magnitude = pattern.and(pattern.signedMaximum);
  const exponentUnit = 1n << BigInt(bits - 1 - exponentBits);
  const storedOne = x.format === formats.x86_fp80 ? 1n << 63n : 0n;
  const infinity = ((1n << BigInt(bits - 1)) - exponentUnit) | storedOne;
  const quiet = infinity | (1n << BigInt(fractionBits - 1));
  const within = (low: bigint, end: bigint): Int => magnitude.sub(low).isBelow(end - low);
  const classes: Record<string, () => Int> = {
    zero: () => magnitude.equals(0),
    sub: () => within(1n, exponentUnit),
    norm: () => within(exponentUnit, infinity),
    inf: () => magnitude.equals(infinity),
  };
  const wants = (name: string): boolean => (mask & floatClassBits[name]!) !== 0;
  let result = Int.constant(x.b, 1, 0);
  for (const [name, test] of Object.entries(classes)) {
    const [negative, positive] = [wants(`n${name}`), wants(`p${name}`)];
    if (negative && positive) result = result.or(test());
    else if (negative || positive)
      result = result.or(test().and(pattern.compare(negative ? IntCondition.Slt : IntCondition.Sge, 0)));
  }
  if (wants("snan")) result = result.or(within(infinity + 1n, quiet));
  return wants("qnan") ? result.or(magnitude.compare(IntCondition.Uge, quiet)) : result;
}

export function scaleByPowerOfTwo(x: Real, exponent: Int): Real {
  return x.callLibrary("ldexp", clamp(exponent, 32, true).value);
}

export function integerPower(source: Real, exponent: Int): Real {
  const x = source.promoted;
  const values = [...x.parts, exponent.toMachine(Ty.I32, true)];
  return Real.fromCall(x.b, x.format, `__powi${x.format.mode}2`, values).convert(source.format);
}

/** `name` is `llround` or `llrint`. */
export function roundToInteger(source: Real, name: string, bits: number): Int {
  const x = source.promoted;
  return Int.of(x.b, x.b.callLibrary(x.libraryName(name), x.parts, [Ty.I64])[0]!).resize(bits, true);
}

export function fractionAndExponent(x: Real, exponentBits: number): [Real, Int] {
  const { b } = x;
  const area = b.slot(4, 4);
  return [x.callLibrary("frexp", area), Int.of(b, b.load(Ty.I32, area)).resize(exponentBits, true)];
}

export function fractionAndWhole(x: Real): [Real, Real] {
  const { b } = x;
  const area = b.slot(16, 16);
  const fraction = x.callLibrary("modf", area);
  const format = x.format.bits === 16 ? formats.float : x.format;
  const whole = partTypesOf(format, b.target).map((type, i) => b.load(type, area, i * 8));
  return [fraction, new Real(b, format, whole).convert(x.format)];
}
