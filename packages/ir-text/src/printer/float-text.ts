import type { ConstantFloat } from "@wyrm/ir-core";
import { bitLength, convertFloatBits, numberOfFloatBits, unpackFloat } from "@wyrm/ir-core/internal";

/** A `float` or `double` is decimal if six digits give it back exactly. All else is a bit pattern. */
export function floatText({ type: { format }, bits }: ConstantFloat): string {
  switch (format) {
    case "half":
      return `0xH${hex(bits, 4)}`;
    case "bfloat":
      return `0xR${hex(bits, 4)}`;
    case "x86_fp80":
      return `0xK${hex(bits, 20)}`;
    case "fp128":
    case "ppc_fp128":
      return `0x${format === "fp128" ? "L" : "M"}${hex(BigInt.asUintN(64, bits), 16)}${hex(bits >> 64n, 16)}`;
    default: {
      const double = convertFloatBits(format, bits, "double");
      return exactDecimal(double) ?? `0x${hex(double, 1)}`;
    }
  }
}

function hex(bits: bigint, digits: number): string {
  return bits.toString(16).toUpperCase().padStart(digits, "0");
}

const DIGITS = 6;
/** The bits that six digits need, with 196/59 standing for log2(10). */
const BITS_KEPT = Math.ceil((DIGITS * 196) / 59);

/**
 * LLVM cuts the exact decimal expansion to about six digits before it rounds. When no seventh digit is left to round
 * by, it misses the short form: 0.3 is decimal but 0.7 is not. To print what it prints, this takes the same steps.
 */
function exactDecimal(bits: bigint): string | null {
  const value = numberOfFloatBits("double", bits);
  const parts = unpackFloat("double", bits);
  if (parts.kind !== "finite" || Number(value.toPrecision(DIGITS)) !== value) return null;
  const sign = parts.isNegative ? "-" : "";
  if (value === 0) return `${sign}0.000000e+00`;

  const trailingZeros = bitLength(parts.significand & -parts.significand) - 1;
  const odd = parts.significand >> BigInt(trailingZeros);
  const twos = parts.exponent + trailingZeros;
  const expansion = twos >= 0 ? odd << BigInt(twos) : odd * 5n ** BigInt(-twos);
  const tensCut = Math.max(0, Math.floor(((bitLength(expansion) - BITS_KEPT) * 59) / 196));
  const kept = Number(expansion / 10n ** BigInt(tensCut));
  const [digits, keptTens] = kept.toExponential(DIGITS - 1).split("e");
  const tens = Number(keptTens) + tensCut + Math.min(twos, 0);
  const text = `${sign}${digits}0e${tens < 0 ? "-" : "+"}${String(Math.abs(tens)).padStart(2, "0")}`;
  return Number(text) === value ? text : null;
}
