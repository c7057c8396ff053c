/** Ranges of integers and their arithmetic. */
import { greatest, least, maskOf } from "./integers.ts";

/** Inclusive bounds of an integer, read as unsigned and as signed. Both pairs hold at once. */
export interface ValueRange {
  readonly bits: number;
  readonly unsignedMin: bigint;
  readonly unsignedMax: bigint;
  readonly signedMin: bigint;
  readonly signedMax: bigint;
}

function everyValue(bits: number): ValueRange {
  const signedMax = maskOf(bits - 1);
  return { bits, unsignedMin: 0n, unsignedMax: maskOf(bits), signedMin: ~signedMax, signedMax };
}

const commonRanges = Array.from({ length: 128 }, (_, index) => everyValue(index + 1));

export function fullRange(bits: number): ValueRange {
  return commonRanges[bits - 1] ?? everyValue(bits);
}

/** Covers the integers from `min` to `max`, each wrapped to `bits`. No range is empty, so none give the full one. */
export function rangeBetween(bits: number, min: bigint, max: bigint): ValueRange {
  const full = fullRange(bits);
  const span = max - min;
  if (span < 0n || span >= full.unsignedMax) return full;
  const unsignedMin = BigInt.asUintN(bits, min);
  const signedMin = BigInt.asIntN(bits, min);
  const fitsUnsigned = unsignedMin + span <= full.unsignedMax;
  const fitsSigned = signedMin + span <= full.signedMax;
  return {
    bits,
    unsignedMin: fitsUnsigned ? unsignedMin : 0n,
    unsignedMax: fitsUnsigned ? unsignedMin + span : full.unsignedMax,
    signedMin: fitsSigned ? signedMin : full.signedMin,
    signedMax: fitsSigned ? signedMin + span : full.signedMax,
  };
}

/** Covers what is in both. */
export function intersectRanges(a: ValueRange, b: ValueRange): ValueRange {
  const { bits } = a;
  const full = fullRange(bits);
  if (a === full || b === full) return a === full ? b : a;
  const unsignedMin = greatest(a.unsignedMin, b.unsignedMin);
  const unsignedMax = least(a.unsignedMax, b.unsignedMax);
  const signedMin = greatest(a.signedMin, b.signedMin);
  const signedMax = least(a.signedMax, b.signedMax);
  if (unsignedMin > unsignedMax || signedMin > signedMax) return a;
  if (signedMin >= 0n || unsignedMax <= full.signedMax) {
    return rangeBetween(bits, greatest(unsignedMin, signedMin), least(unsignedMax, signedMax));
  }
  return { bits, unsignedMin, unsignedMax, signedMin, signedMax };
}

/** Covers what is in either. */
export function uniteRanges(a: ValueRange, b: ValueRange): ValueRange {
  return {
    bits: a.bits,
    unsignedMin: least(a.unsignedMin, b.unsignedMin),
    unsignedMax: greatest(a.unsignedMax, b.unsignedMax),
    signedMin: least(a.signedMin, b.signedMin),
    signedMax: greatest(a.signedMax, b.signedMax),
  };
}

export type Bounds = readonly [min: bigint, max: bigint];

/** The bounds of a range under one reading. */
export function boundsOf(range: ValueRange, isSigned: boolean): Bounds {
  return isSigned ? [range.signedMin, range.signedMax] : [range.unsignedMin, range.unsignedMax];
}

/** The bounds of an operation's mathematical result, before it wraps. */
export function exactBounds(opcode: "add" | "sub" | "mul", a: ValueRange, b: ValueRange, isSigned: boolean): Bounds {
  const aMin = isSigned ? a.signedMin : a.unsignedMin;
  const aMax = isSigned ? a.signedMax : a.unsignedMax;
  const bMin = isSigned ? b.signedMin : b.unsignedMin;
  const bMax = isSigned ? b.signedMax : b.unsignedMax;
  if (opcode === "add") return [aMin + bMin, aMax + bMax];
  if (opcode === "sub") return [aMin - bMax, aMax - bMin];
  const corners = [aMin * bMin, aMin * bMax, aMax * bMin, aMax * bMax];
  return [corners.reduce(least), corners.reduce(greatest)];
}

/** Whether an operation on values from two ranges may wrap. */
export function mayOverflow(opcode: "add" | "sub" | "mul", a: ValueRange, b: ValueRange, isSigned: boolean): boolean {
  const [min, max] = exactBounds(opcode, a, b, isSigned);
  const [lowest, highest] = boundsOf(fullRange(a.bits), isSigned);
  return min < lowest || max > highest;
}
