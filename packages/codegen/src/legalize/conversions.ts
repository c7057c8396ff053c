/** Conversions between integers of any width and floating-point numbers of any format. */
import { packFloat } from "@wyrm/ir-core/internal";
import { FloatCondition, IntCondition, Op } from "../low/opcodes.ts";
import { Ty } from "../low/types.ts";
import { countZeros } from "./bits.ts";
import { Int } from "./int.ts";
import { biasOf, type Format, formats, Real } from "./real.ts";

export function integerToReal(x: Int, format: Format, isSigned: boolean): Real {
  const { b, bits } = x;
  // Whatever a float cannot hold exactly is infinite as a half.
  if (format === formats.half) return integerToReal(x, formats.float, isSigned).convert(format);
  if (format === formats.bfloat) return scaledToReal(x, formats.float, isSigned, 24).convert(format);
  if (bits > 128) return scaledToReal(x, format, isSigned, 128);
  if (bits > 64 || format === formats.fp128) {
    const name = `__float${isSigned ? "" : "un"}${bits > 64 ? "ti" : "di"}${format.mode}`;
    return Real.fromCall(b, format, name, x.resize(bits > 64 ? 128 : 64, isSigned).parts);
  }
  if (!isSigned && b.has(Op.UToF, format.type))
    return new Real(b, format, [b.emit(Op.UToF, format.type, x.resize(bits <= 32 ? 32 : 64).value)]);
  const convert = (value: Int): Real => new Real(b, format, [b.emit(Op.SToF, format.type, value.value)]);
  if (isSigned || bits < 64) return convert(x.resize(bits + (isSigned ? 0 : 1) <= 32 ? 32 : 64, isSigned));
  const large = (): Real => {
    if (format === formats.x86_fp80) {
      const wrapped = convert(x);
      return wrapped.arithmetic(Op.FAdd, wrapped.like(2 ** 64));
    }
    const half = convert(x.lshr(1).or(x.and(1)));
    return half.arithmetic(Op.FAdd, half);
  };
  return new Real(
    b,
    format,
    b.choose(
      x.isLess(0).value,
      () => large().parts,
      () => convert(x).parts,
    ),
  );
}

/** Converts the top `kept` bits, with the lowest set if any below are, and multiplies by a power of two. */
function scaledToReal(x: Int, format: Format, isSigned: boolean, kept: number): Real {
  if (x.bits <= kept) return integerToReal(x, format, isSigned);
  const magnitude = isSigned ? x.abs() : x;
  const zeros = countZeros(magnitude, true).resize(32);
  const excess = zeros
    .like(x.bits - kept)
    .sub(zeros)
    .extreme(IntCondition.Sgt, 0);
  const top = magnitude.lshr(excess);
  const sticky = top.shl(excess).differs(magnitude);
  const head = integerToReal(top.resize(kept).or(sticky.resize(kept)), format, false);
  const exponent = excess.extreme(IntCondition.Slt, biasOf(format)).resize(format.bits);
  const scale = head
    .like(1)
    .toBits()
    .add(exponent.shl(format.bits - 1 - format.exponentBits));
  const result = head.arithmetic(Op.FMul, Real.fromBits(format, scale));
  return isSigned ? x.isLess(0).pick(result.negate(), result) : result;
}

/** Rounds toward zero. A number that does not fit gives any value. */
export function realToInteger(source: Real, bits: number, isSigned: boolean): Int {
  const x = source.promoted;
  const { b, format } = x;
  if (bits > 128) return realToWideInteger(x, bits);
  if (bits > 64 || !x.isNative) {
    const name = `__fix${isSigned ? "" : "uns"}${format.mode}${bits > 64 ? "ti" : "di"}`;
    return Int.wrapping(
      b,
      Math.max(bits, 64),
      b.callLibrary(name, x.parts, bits > 64 ? [Ty.I64, Ty.I64] : [Ty.I64]),
    ).resize(bits);
  }
  if (!isSigned && b.has(Op.FToU, format.type))
    return Int.of(b, b.emit(Op.FToU, bits <= 32 ? Ty.I32 : Ty.I64, x.value, 0, 0, format.type)).resize(bits);
  const type = bits + (isSigned ? 0 : 1) <= 32 ? Ty.I32 : Ty.I64;
  const convert = ({ value }: Real): Int => Int.of(b, b.emit(Op.FToS, type, value, 0, 0, format.type));
  if (isSigned || bits < 64) return convert(x).resize(bits);
  const limit = x.like(2 ** 63);
  // The subtraction is exact either way, so only the conversion can raise an exception.
  const isLarge = x.compare(FloatCondition.Oge, limit);
  return convert(x.arithmetic(Op.FSub, isLarge.pick(limit, x.like(0)))).xor(isLarge.resize(64).shl(63));
}

function realToWideInteger(x: Real, bits: number): Int {
  const { fractionBits, exponentBits } = x.format;
  const pattern = x.toBits();
  const exponent = pattern
    .slice(pattern.bits - 1 - exponentBits, exponentBits)
    .resize(32)
    .sub(biasOf(x.format));
  const significand = pattern
    .resize(fractionBits)
    .resize(bits)
    .or(1n << BigInt(fractionBits));
  const left = exponent.sub(fractionBits);
  const shifted = left.isLess(0).pick(significand.lshr(left.negate()), significand.shl(left));
  return exponent.isLess(0).pick(shifted.like(0), shifted).withSign(pattern.isLess(0).resize(bits, true));
}

/** Like `realToInteger`, but what does not fit gives the nearest limit, and a NaN gives 0. */
export function realToIntegerSaturating(source: Real, bits: number, isSigned: boolean): Int {
  const x = source.promoted;
  const { b, format } = x;
  const exponent = isSigned ? bits - 1 : bits;
  // A power of two is exact, or else infinite.
  const limit = (isNegative: boolean): Real => {
    const pattern = packFloat(format.name, { kind: "finite", isNegative, significand: 1n, exponent });
    return Real.fromBits(format, Int.constant(b, format.bits, pattern));
  };
  const plain = realToInteger(x, bits, isSigned);
  const capped = x
    .compare(FloatCondition.Oge, limit(false))
    .pick(isSigned ? plain.signedMaximum : plain.like(-1), plain);
  if (!isSigned) return x.compare(FloatCondition.Ogt, x.like(0)).pick(capped, plain.like(0));
  const bounded = x.compare(FloatCondition.Ole, limit(true)).pick(plain.signedMinimum, capped);
  return x.isNaN().pick(plain.like(0), bounded);
}
