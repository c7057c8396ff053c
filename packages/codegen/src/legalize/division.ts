/**
 * Integer division of any width. A constant divisor becomes shifts or, when optimising, a multiplication by its
 * reciprocal (Granlund and Montgomery, "Division by invariant integers using multiplication").
 */
import { bitLength } from "@wyrm/ir-core/internal";
import { IntCondition, Op } from "../low/opcodes.ts";
import { Ty } from "../low/types.ts";
import { countZeros } from "./bits.ts";
import type { Parts } from "./builder.ts";
import { Int } from "./int.ts";
import { carryChain, multiplyHigh } from "./limbs.ts";

export interface Division {
  readonly isSigned: boolean;
  readonly wantsRemainder: boolean;
}

const UNSIGNED_QUOTIENT: Division = { isSigned: false, wantsRemainder: false };

export function divide(x: Int, y: Int, division: Division, isExact = false): Int {
  const { b, bits } = x;
  const { isSigned, wantsRemainder } = division;
  const width = bits <= 32 ? 32 : Math.ceil(bits / 64) * 64;
  if (width !== bits)
    return divide(x.resize(width, isSigned), y.resize(width, isSigned), division, isExact).resize(bits);

  const { known } = y;
  if (known !== null && known !== 0n) {
    if (!isSigned && wantsRemainder && isPowerOfTwo(known)) return x.and(known - 1n);
    const isLeftAlone = b.target.reducesDivisions && bits <= 64 && (isSigned ? !isExact : !isPowerOfTwo(known));
    if (!isLeftAlone) {
      const quotient = isSigned ? signedQuotient(x, BigInt.asIntN(bits, known), isExact) : unsignedQuotient(x, known);
      if (quotient !== null) return wantsRemainder ? x.sub(quotient.mul(y)) : quotient;
    }
  }
  if (bits <= 64) {
    const op = wantsRemainder ? (isSigned ? Op.SRem : Op.URem) : isSigned ? Op.SDiv : Op.UDiv;
    return x.with([b.emit(op, x.type, x.value, y.value)]);
  }
  if (bits === 128 && !b.target.lacksWideDivision) {
    const name = `__${isSigned ? "" : "u"}${wantsRemainder ? "mod" : "div"}ti3`;
    return x.with(b.callLibrary(name, [...x.parts, ...y.parts], [Ty.I64, Ty.I64]));
  }
  const divideUnsigned = bits === 128 ? pairDivision : longDivision;
  if (!isSigned) return divideUnsigned(x, y, wantsRemainder);
  return divideUnsigned(x.abs(), y.abs(), wantsRemainder).withSign(wantsRemainder ? x.sign : x.xor(y).sign);
}

/** For 128 bits. A divisor of one limb, which is the usual one, takes three machine divisions and not 128 rounds. */
function pairDivision(x: Int, y: Int, wantsRemainder: boolean): Int {
  const { b } = x;
  const byOneLimb = (): Parts => {
    const [divisor, high] = [y.resize(64), x.slice(64, 64)];
    const upper = divide(high, divisor, UNSIGNED_QUOTIENT);
    const shift = countZeros(divisor, true, false);
    const normal = divisor.shl(shift);
    const rest = Int.join([x.resize(64), high.sub(upper.mul(divisor))]).shl(shift.and(63));
    const [first, carried] = nextDigit(rest.slice(64, 64), rest.resize(64).lshr(32), normal);
    const [second, remainder] = nextDigit(carried, rest.resize(64).and(0xffffffff), normal);
    return wantsRemainder ? remainder.lshr(shift).resize(128).parts : [first.shl(32).or(second).value, upper.value];
  };
  const top = y.slice(64, 64);
  if (top.known === 0n) return x.with(byOneLimb());
  return x.with(b.choose(top.equals(0).value, byOneLimb, () => longDivision(x, y, wantsRemainder).parts));
}

/**
 * A step of Knuth's algorithm D in base 2 ** 32: the quotient and remainder of `upper:digit`. The divisor is above
 * `upper` and has its top bit set, so a guess from its high half is at most two too large.
 */
function nextDigit(upper: Int, digit: Int, divisor: Int): [quotient: Int, remainder: Int] {
  const head = divisor.lshr(32);
  const guess = divide(upper, head, UNSIGNED_QUOTIENT);
  const taken = guess.mul(divisor.and(0xffffffff));
  const available = upper.sub(guess.mul(head)).shl(32).or(digit);
  const excess = divisor.isBelow(taken.sub(available)).resize(64).add(1);
  const correction = available.isBelow(taken).pick(excess, excess.like(0));
  return [guess.sub(correction), available.sub(taken).add(correction.mul(divisor))];
}

/** One bit of the quotient in each round. It enters the dividend from below as the dividend leaves at the top. */
function longDivision(x: Int, y: Int, wantsRemainder: boolean): Int {
  const { b, bits } = x;
  const { length } = x.parts;
  const last = b.repeat(bits, [...x.parts, ...x.like(0).parts], (state) => {
    // The remainder is no more than the bits taken so far, so this shift loses nothing.
    const shifted = new Int(b, bits * 2, state).shl(1).parts;
    const remainder = shifted.slice(length);
    const [difference, borrow] = carryChain(b, true, remainder, y.parts);
    const quotient = x.with(shifted.slice(0, length)).or(Int.truth(b, borrow).not().resize(bits));
    return [...quotient.parts, ...b.select(borrow, remainder, difference)];
  });
  return x.with(wantsRemainder ? last.slice(length) : last.slice(0, length));
}

export function isPowerOfTwo(value: bigint): boolean {
  return (value & (value - 1n)) === 0n;
}

function trailingZeros(value: bigint): number {
  return bitLength(value & -value) - 1;
}

function canMultiply({ b, bits }: Int): boolean {
  return b.optimize && (bits === 32 || (bits === 64 && b.has(Op.UMulHigh, Ty.I64)));
}

/** The least shift, with its multiplier, for which `n * multiplier >> bits + shift` is right for all `n < 2 ** range`. */
export function reciprocal(divisor: bigint, bits: number, range: number): [multiplier: bigint, shift: number] {
  for (let shift = 0; ; shift++) {
    const power = 1n << BigInt(bits + shift);
    const multiplier = power / divisor + 1n;
    if ((multiplier * divisor - power) << BigInt(range) <= power) return [multiplier, shift];
  }
}

/** The high half of a product, shifted further. A 32-bit one takes a single shift of the 64-bit product. */
function scaled(x: Int, multiplier: bigint, shift: number, isSigned: boolean): Int {
  const op = isSigned ? Op.AShr : Op.LShr;
  if (x.bits === 32)
    return x
      .resize(64, isSigned)
      .mul(multiplier)
      .shift(op, 32 + shift)
      .resize(32);
  const high = x.with([multiplyHigh(x.b, x.value, x.like(multiplier).value, isSigned)]);
  // A multiplier with its top bit set was read as negative.
  return (isSigned && multiplier >> 63n !== 0n ? high.add(x) : high).shift(op, shift);
}

function unsignedQuotient(x: Int, divisor: bigint): Int | null {
  const { bits } = x;
  if (isPowerOfTwo(divisor)) return x.lshr(trailingZeros(divisor));
  if (!canMultiply(x)) return null;
  if (bitLength(divisor) === bits) return x.compare(IntCondition.Uge, divisor).resize(bits);
  const [multiplier, shift] = reciprocal(divisor, bits, bits);
  if (bitLength(multiplier) <= bits) return scaled(x, multiplier, shift, false);
  const zeros = trailingZeros(divisor);
  if (zeros > 0) return scaled(x.lshr(zeros), ...reciprocal(divisor >> BigInt(zeros), bits, bits - zeros), false);
  // The multiplier has one bit too many, which stands for adding x.
  const high = scaled(x, BigInt.asUintN(bits, multiplier), 0, false);
  return x
    .sub(high)
    .lshr(1)
    .add(high)
    .lshr(shift - 1);
}

function signedQuotient(x: Int, divisor: bigint, isExact: boolean): Int | null {
  const { bits } = x;
  const magnitude = divisor < 0n ? -divisor : divisor;
  const zeros = trailingZeros(magnitude);
  if (isExact && bits <= 64) return x.ashr(zeros).mul(inverseOf(divisor >> BigInt(zeros)));
  let quotient: Int;
  if (isPowerOfTwo(magnitude)) {
    quotient = zeros === 0 ? x : x.add((zeros === 1 ? x : x.sign).lshr(bits - zeros)).ashr(zeros);
  } else if (canMultiply(x)) {
    quotient = scaled(x, ...reciprocal(magnitude, bits, bits - 1), true).sub(x.sign);
  } else {
    return null;
  }
  return divisor < 0n ? quotient.negate() : quotient;
}

/** The inverse of an odd number modulo 2 ** 64. Each of Newton's steps doubles the bits that are right. */
function inverseOf(odd: bigint): bigint {
  let inverse = odd;
  for (let bits = 3; bits < 64; bits *= 2) inverse = BigInt.asUintN(64, inverse * (2n - odd * inverse));
  return inverse;
}
