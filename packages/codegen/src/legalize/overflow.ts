/** Integer arithmetic that reports overflow, saturates or has a fixed point. */
import { IntCondition, type LowOp, Op } from "../low/opcodes.ts";
import { Ty } from "../low/types.ts";
import { divide } from "./division.ts";
import { Int } from "./int.ts";
import { carryChain, multiplyHigh } from "./limbs.ts";

type Checked = [result: Int, overflows: Int];

function native(op: LowOp, x: Int, y: Int): Checked | null {
  const { b } = x;
  if (!x.isNative || !b.has(op, x.type)) return null;
  const result = b.binary(op, x.value, y.value);
  return [x.with([result]), Int.truth(b, b.flag(result))];
}

export function checkedSum(x: Int, y: Int, isSigned: boolean, subtracts: boolean): Checked {
  const signedOp = subtracts ? Op.SSubOverflow : Op.SAddOverflow;
  const direct = native(isSigned ? signedOp : subtracts ? Op.USubOverflow : Op.UAddOverflow, x, y);
  if (direct !== null) return direct;
  if (!isSigned && x.bits % 64 === 0) {
    const [limbs, carry] = carryChain(x.b, subtracts, x.parts, y.parts);
    return [x.with(limbs), Int.truth(x.b, carry)];
  }
  const result = subtracts ? x.sub(y) : x.add(y);
  if (!isSigned) return [result, subtracts ? x.isBelow(y) : result.isBelow(x)];
  return [
    result,
    result
      .xor(x)
      .and(subtracts ? x.xor(y) : result.xor(y))
      .isLess(0),
  ];
}

export function checkedProduct(x: Int, y: Int, isSigned: boolean): Checked {
  const { b, bits } = x;
  const direct = x.type >= Ty.I32 ? native(isSigned ? Op.SMulOverflow : Op.UMulOverflow, x, y) : null;
  if (direct !== null) return direct;
  if (bits === 64) {
    const result = x.mul(y);
    return [result, x.with([multiplyHigh(b, x.value, y.value, isSigned)]).differs(isSigned ? result.sign : 0)];
  }
  const width = Math.max(32, bits * 2);
  const product = x.resize(width, isSigned).mul(y.resize(width, isSigned));
  const result = product.resize(bits);
  return [result, result.resize(width, isSigned).differs(product)];
}

/** The signed limit on the side of zero where `x` lies. */
function signedLimit(x: Int): Int {
  return x.sign.xor(x.signedMaximum);
}

export function saturatingSum(x: Int, y: Int, isSigned: boolean, subtracts: boolean): Int {
  const limit = isSigned ? signedLimit(x) : x.like(subtracts ? 0 : -1);
  const [result, overflows] = checkedSum(x, y, isSigned, subtracts);
  return overflows.pick(limit, result);
}

export function saturatingShift(x: Int, count: Int, isSigned: boolean): Int {
  const result = x.shl(count);
  const restored = result.shift(isSigned ? Op.AShr : Op.LShr, count);
  return restored.equals(x).pick(result, isSigned ? signedLimit(x) : x.like(-1));
}

/** Narrows to `bits`, with the nearest limit for what does not fit. */
export function clamp(x: Int, bits: number, isSigned: boolean): Int {
  if (x.bits <= bits) return x.resize(bits, isSigned);
  if (!isSigned) return x.extreme(IntCondition.Ult, (1n << BigInt(bits)) - 1n).resize(bits);
  const limit = 1n << BigInt(bits - 1);
  return x
    .extreme(IntCondition.Slt, limit - 1n)
    .extreme(IntCondition.Sgt, -limit)
    .resize(bits);
}

/** A fixed-point product or quotient, rounded down, at a width where it cannot overflow. */
export function fixedPoint(x: Int, y: Int, scale: number, isSigned: boolean, divides: boolean): Int {
  const width = x.bits * 2 + (divides && isSigned ? 1 : 0);
  const [left, right] = [x.resize(width, isSigned), y.resize(width, isSigned)];
  if (!divides) return left.mul(right).shift(isSigned ? Op.AShr : Op.LShr, scale);
  const dividend = left.shl(scale);
  const quotient = divide(dividend, right, { isSigned, wantsRemainder: false });
  if (!isSigned) return quotient;
  const wasRoundedUp = quotient.mul(right).differs(dividend).and(x.xor(y).isLess(0));
  return quotient.sub(wasRoundedUp.resize(width));
}
