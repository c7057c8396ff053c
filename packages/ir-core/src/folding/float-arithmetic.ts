/** IEEE arithmetic on exact values. Each result is exact, or near enough that rounding it once is correct. */
import { addFinite, bitLength, type Finite, type FloatParts, QUIET_PAYLOAD } from "../constants/floats.ts";

export type FloatOpcode = "fadd" | "fsub" | "fmul" | "fdiv" | "frem";

export const DEFAULT_NAN: FloatParts = { kind: "nan", isNegative: false, payload: QUIET_PAYLOAD };
/** Well above the 113 bits of the widest significand. */
const QUOTIENT_BITS = 256;

export function quieted(value: FloatParts): FloatParts {
  return value.kind === "nan" ? { ...value, payload: value.payload | QUIET_PAYLOAD } : value;
}

function isZeroValue(value: FloatParts): boolean {
  return value.kind === "finite" && value.significand === 0n;
}

function negated(value: FloatParts): FloatParts {
  return { ...value, isNegative: !value.isNegative };
}

export function computeFloat(opcode: FloatOpcode, a: FloatParts, b: FloatParts): FloatParts {
  if (a.kind === "nan") return quieted(a);
  if (b.kind === "nan") return quieted(b);
  const isNegative = a.isNegative !== b.isNegative;
  switch (opcode) {
    case "fadd":
      return sum(a, b);
    case "fsub":
      return sum(a, negated(b));
    case "fmul":
      if (a.kind === "finite" && b.kind === "finite") {
        return { ...a, isNegative, significand: a.significand * b.significand, exponent: a.exponent + b.exponent };
      }
      return isZeroValue(a) || isZeroValue(b) ? DEFAULT_NAN : { kind: "infinity", isNegative };
    case "fdiv":
      if (b.kind === "infinity") return a.kind === "infinity" ? DEFAULT_NAN : { ...a, isNegative, significand: 0n };
      if (a.kind === "finite" && b.significand !== 0n) return quotient(a, b);
      return isZeroValue(a) ? DEFAULT_NAN : { kind: "infinity", isNegative };
    case "frem":
      if (a.kind === "infinity" || isZeroValue(b)) return DEFAULT_NAN;
      return b.kind === "infinity" ? a : remainder(a, b);
  }
}

function sum(a: FloatParts, b: FloatParts): FloatParts {
  if (a.kind === "finite") return b.kind === "finite" ? addFinite(a, b) : b;
  return b.kind === "infinity" && a.isNegative !== b.isNegative ? DEFAULT_NAN : a;
}

function quotient(a: Finite, b: Finite): Finite {
  const shift = QUOTIENT_BITS + bitLength(b.significand);
  const dividend = a.significand << BigInt(shift);
  // A set last bit stands for whatever remains, so that an inexact quotient never looks like a tie.
  const significand = (dividend / b.significand) | (dividend % b.significand === 0n ? 0n : 1n);
  const isNegative = a.isNegative !== b.isNegative;
  return { kind: "finite", isNegative, significand, exponent: a.exponent - b.exponent - shift };
}

function remainder(a: Finite, b: Finite): Finite {
  const exponent = Math.min(a.exponent, b.exponent);
  const scaled = (value: Finite): bigint => value.significand << BigInt(value.exponent - exponent);
  return { ...a, significand: scaled(a) % scaled(b), exponent };
}

/** The sign of `a - b`, or null if either is a NaN. */
export function compareFloats(a: FloatParts, b: FloatParts): number | null {
  if (a.kind === "nan" || b.kind === "nan") return null;
  const difference = sum(a, negated(b));
  if (difference.kind === "nan" || isZeroValue(difference)) return 0;
  return difference.isNegative ? -1 : 1;
}

/** The value without its fraction, or null if it is not finite. */
export function truncated(value: FloatParts): bigint | null {
  if (value.kind !== "finite") return null;
  const magnitude = value.significand << BigInt(value.exponent);
  return value.isNegative ? -magnitude : magnitude;
}

export function exactInteger(value: bigint): FloatParts {
  return { kind: "finite", isNegative: value < 0n, significand: value < 0n ? -value : value, exponent: 0 };
}
