/** Divides all the lanes of a vector by one constant, as `division.ts` does a scalar. */
import { bitLength } from "@wyrm/ir-core/internal";
import type { LowValue } from "../low/function.ts";
import { Op } from "../low/opcodes.ts";
import { type LowType, Ty } from "../low/types.ts";
import { type Division, isPowerOfTwo, reciprocal } from "./division.ts";
import { type PackedOperation, product, shiftBy, signsOf, uniformConstant } from "./packed-arithmetic.ts";
import { laneBitsOf, type Simd, shuffleOrder } from "./simd.ts";

export function packedDivision({ isSigned, wantsRemainder }: Division): PackedOperation {
  return (s, type, x, y) => {
    const bits = laneBitsOf(type);
    const divisor = uniformConstant(s, type, y);
    if (divisor === null || divisor === 0n || bitLength(divisor) === bits) return null;
    const quotient = isSigned ? signedQuotient(s, type, x, divisor) : unsignedQuotient(s, type, x, divisor);
    return wantsRemainder ? s.op(Op.Sub, type, x, product(s, type, quotient, y)) : quotient;
  };
}

/** The high halves of the unsigned products. */
function highProducts(s: Simd, type: LowType, x: LowValue, multiplier: bigint): LowValue {
  if (type !== Ty.I32x4) return s.withConstant(Op.UMulHigh, type, x, multiplier);
  const halves = [x, shiftBy(s, Op.LShr, Ty.I64x2, x, 32)];
  const [even, odd] = halves.map((half) =>
    s.withConstant(Op.MulLowHalves, Ty.I64x2, half, BigInt.asUintN(32, multiplier)),
  );
  const highs = s.op(Op.Shuffle, type, even!, odd!, shuffleOrder(1, 3, 1, 3));
  return s.op(Op.Shuffle, type, highs, highs, shuffleOrder(0, 2, 1, 3));
}

function unsignedQuotient(s: Simd, type: LowType, x: LowValue, divisor: bigint): LowValue {
  const bits = laneBitsOf(type);
  if (isPowerOfTwo(divisor)) return shiftBy(s, Op.LShr, type, x, bitLength(divisor) - 1);
  const [multiplier, shift] = reciprocal(divisor, bits, bits);
  const high = highProducts(s, type, x, multiplier);
  if (bitLength(multiplier) <= bits) return shiftBy(s, Op.LShr, type, high, shift);
  const halfRest = shiftBy(s, Op.LShr, type, s.op(Op.Sub, type, x, high), 1);
  return shiftBy(s, Op.LShr, type, s.op(Op.Add, type, halfRest, high), shift - 1);
}

function signedQuotient(s: Simd, type: LowType, x: LowValue, divisor: bigint): LowValue {
  const bits = laneBitsOf(type);
  const signs = signsOf(s, type, x);
  if (isPowerOfTwo(divisor)) {
    const biased = s.op(Op.Add, type, x, s.withConstant(Op.And, type, signs, divisor - 1n));
    return shiftBy(s, Op.AShr, type, biased, bitLength(divisor) - 1);
  }
  const [multiplier, shift] = reciprocal(divisor, bits, bits - 1);
  // A negative lane was read as 2 ** bits too large, which added the multiplier once.
  const high = s.op(
    Op.Sub,
    type,
    highProducts(s, type, x, multiplier),
    s.withConstant(Op.And, type, signs, multiplier),
  );
  return s.op(Op.Sub, type, shiftBy(s, Op.AShr, type, high, shift), signs);
}
