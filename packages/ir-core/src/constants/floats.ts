/** Exact conversions between the floating-point formats, on bit patterns. Rounding is to nearest, ties to even. */
import type { FloatFormat } from "../types/types.ts";

/** A finite value is `significand * 2 ** exponent`. A NaN's payload is its fraction, aligned to `PAYLOAD_BITS`. */
export type FloatParts =
  | { readonly kind: "finite"; readonly isNegative: boolean; readonly significand: bigint; readonly exponent: number }
  | { readonly kind: "infinity"; readonly isNegative: boolean }
  | { readonly kind: "nan"; readonly isNegative: boolean; readonly payload: bigint };

const PAYLOAD_BITS = 112;
/** The payload of the default quiet NaN. */
export const QUIET_PAYLOAD = 1n << BigInt(PAYLOAD_BITS - 1);

/** Bits of exponent, bits of fraction, and whether the leading one is stored. */
const layouts = {
  half: [5, 10, 0],
  bfloat: [8, 7, 0],
  float: [8, 23, 0],
  double: [11, 52, 0],
  x86_fp80: [15, 63, 1],
  fp128: [15, 112, 0],
} as const;

export function bitLength(value: bigint): number {
  if (value === 0n) return 0;
  const hex = value.toString(16);
  return hex.length * 4 - (Math.clz32(Number.parseInt(hex[0]!, 16)) - 28);
}

/** The exact value of a bit pattern. */
export function unpackFloat(format: FloatFormat, bits: bigint): FloatParts {
  if (format === "ppc_fp128") {
    const high = unpackFloat("double", BigInt.asUintN(64, bits));
    const low = unpackFloat("double", bits >> 64n);
    return high.kind === "finite" && low.kind === "finite" && low.significand !== 0n ? addFinite(high, low) : high;
  }
  const [exponentBits, fractionBits, storedOne] = layouts[format];
  const stored = fractionBits + storedOne;
  const isNegative = bits >> BigInt(stored + exponentBits) !== 0n;
  const biased = Number(BigInt.asUintN(exponentBits, bits >> BigInt(stored)));
  if (biased === 2 ** exponentBits - 1) {
    const fraction = BigInt.asUintN(fractionBits, bits);
    if (fraction === 0n) return { kind: "infinity", isNegative };
    return { kind: "nan", isNegative, payload: fraction << BigInt(PAYLOAD_BITS - fractionBits) };
  }
  const impliedOne = biased === 0 || storedOne === 1 ? 0n : 1n << BigInt(fractionBits);
  const exponent = Math.max(biased, 1) - (2 ** (exponentBits - 1) - 1) - fractionBits;
  return { kind: "finite", isNegative, significand: BigInt.asUintN(stored, bits) | impliedOne, exponent };
}

/** The nearest bit pattern to a value. A NaN keeps the top of its payload. */
export function packFloat(format: FloatFormat, parts: FloatParts): bigint {
  if (format === "ppc_fp128") {
    const highBits = packFloat("double", parts);
    const high = unpackFloat("double", highBits);
    if (parts.kind !== "finite" || high.kind !== "finite") return highBits;
    return highBits | (packFloat("double", addFinite(parts, { ...high, isNegative: !high.isNegative })) << 64n);
  }
  const [exponentBits, fractionBits, storedOne] = layouts[format];
  const maxBiased = 2 ** exponentBits - 1;
  const one = 1n << BigInt(fractionBits);
  const assemble = (biased: number, significand: bigint): bigint =>
    (BigInt((parts.isNegative ? maxBiased + 1 : 0) + biased) << BigInt(fractionBits + storedOne)) |
    BigInt.asUintN(fractionBits + storedOne, significand);
  if (parts.kind === "infinity") return assemble(maxBiased, one);
  if (parts.kind === "nan") {
    return assemble(maxBiased, one | (parts.payload >> BigInt(PAYLOAD_BITS - fractionBits) || one >> 1n));
  }
  if (parts.significand === 0n) return assemble(0, 0n);
  const bias = 2 ** (exponentBits - 1) - 1;
  let biased = Math.max(1, bitLength(parts.significand) - 1 + parts.exponent + bias);
  let significand = shiftRounded(parts.significand, biased - bias - fractionBits - parts.exponent);
  if (significand === one * 2n) [significand, biased] = [one, biased + 1];
  if (biased >= maxBiased) return assemble(maxBiased, one);
  return assemble(significand < one ? 0 : biased, significand);
}

function shiftRounded(value: bigint, right: number): bigint {
  if (right <= 0) return value << BigInt(-right);
  const kept = value >> BigInt(right);
  const rest = BigInt.asUintN(right, value);
  const half = 1n << BigInt(right - 1);
  return rest > half || (rest === half && (kept & 1n) === 1n) ? kept + 1n : kept;
}

export type Finite = Extract<FloatParts, { kind: "finite" }>;

/** The exact sum. A zero sum is negative only if both terms are. */
export function addFinite(a: Finite, b: Finite): Finite {
  const exponent = Math.min(a.exponent, b.exponent);
  const scaled = (x: Finite): bigint =>
    (x.isNegative ? -x.significand : x.significand) << BigInt(x.exponent - exponent);
  const sum = scaled(a) + scaled(b);
  const isNegative = sum < 0n || (a.isNegative && b.isNegative);
  return { kind: "finite", isNegative, significand: sum < 0n ? -sum : sum, exponent };
}

/** The nearest value in another format. */
export function convertFloatBits(from: FloatFormat, bits: bigint, to: FloatFormat): bigint {
  return from === to ? bits : packFloat(to, unpackFloat(from, bits));
}

const scratch = new DataView(new ArrayBuffer(8));

export function floatBitsOfNumber(format: FloatFormat, value: number): bigint {
  // The engine's own NaN has no fixed sign or payload.
  if (Number.isNaN(value)) return packFloat(format, { kind: "nan", isNegative: false, payload: QUIET_PAYLOAD });
  scratch.setFloat64(0, value);
  return convertFloatBits("double", scratch.getBigUint64(0), format);
}

export function numberOfFloatBits(format: FloatFormat, bits: bigint): number {
  scratch.setBigUint64(0, convertFloatBits(format, bits, "double"));
  return scratch.getFloat64(0);
}
