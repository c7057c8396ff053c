/** The digits of `%f`, `%e`, `%g` and `%a`, from the exact value. Ties round to even. */
import type { FloatParts } from "@wyrm/ir-core/internal";

export type Finite = Extract<FloatParts, { kind: "finite" }>;

/** A precision of -1 stands for none. With `keepsPoint`, the `#` flag, the point and trailing zeros stay. */
type Style = (value: Finite, precision: number, keepsPoint: boolean, fractionBits: number) => string;

function roundedQuotient(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  const twiceRest = 2n * (dividend - quotient * divisor);
  return twiceRest > divisor || (twiceRest === divisor && (quotient & 1n) === 1n) ? quotient + 1n : quotient;
}

/** The magnitude times `10 ** power`, as a fraction. */
function scaled({ significand, exponent }: Finite, power: number): [dividend: bigint, divisor: bigint] {
  const [twos, tens] = [1n << BigInt(Math.abs(exponent)), 10n ** BigInt(Math.abs(power))];
  return [
    significand * (exponent > 0 ? twos : 1n) * (power > 0 ? tens : 1n),
    (exponent < 0 ? twos : 1n) * (power < 0 ? tens : 1n),
  ];
}

/** The digits of the magnitude down to the place `10 ** -decimals`. */
function digitsTo(value: Finite, decimals: number): string {
  // Beyond these, all are zero.
  const needed = Math.min(decimals, Math.max(0, -value.exponent));
  return `${roundedQuotient(...scaled(value, needed))}${"0".repeat(decimals - needed)}`;
}

/** The first `count` digits, and the power of ten that the first stands for. */
function significantDigits(value: Finite, count: number): [digits: string, power: number] {
  if (value.significand === 0n) return ["0".repeat(count), 0];
  // The estimate is right, or one too small.
  let power = Math.floor((value.significand.toString(2).length - 1 + value.exponent) * Math.log10(2));
  const [dividend, divisor] = scaled(value, -power - 1);
  if (dividend >= divisor) power++;
  const digits = digitsTo(value, count - 1 - power);
  return [digits.slice(0, count), power + digits.length - count];
}

function withoutTrailingZeros(digits: string): string {
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return digits.slice(0, end);
}

const joined = (whole: string, fraction: string, keepsPoint: boolean): string =>
  fraction !== "" || keepsPoint ? `${whole}.${fraction}` : whole;

const signed = (power: number, digits: number): string =>
  (power < 0 ? "-" : "+") + String(Math.abs(power)).padStart(digits, "0");

const fixed: Style = (value, precision, keepsPoint) => {
  const decimals = precision < 0 ? 6 : precision;
  const digits = digitsTo(value, decimals).padStart(decimals + 1, "0");
  const point = digits.length - decimals;
  return joined(digits.slice(0, point), digits.slice(point), keepsPoint);
};

const scientific: Style = (value, precision, keepsPoint) => {
  const [digits, power] = significantDigits(value, 1 + (precision < 0 ? 6 : precision));
  return `${joined(digits[0]!, digits.slice(1), keepsPoint)}e${signed(power, 2)}`;
};

const general: Style = (value, precision, keepsPoint) => {
  const count = precision < 0 ? 6 : Math.max(precision, 1);
  const [digits, power] = significantDigits(value, count);
  const withPointAt = (text: string, point: number): string =>
    joined(text.slice(0, point), keepsPoint ? text.slice(point) : withoutTrailingZeros(text.slice(point)), keepsPoint);
  if (power < -4 || power >= count) return `${withPointAt(digits, 1)}e${signed(power, 2)}`;
  return power < 0 ? withPointAt("0".repeat(-power) + digits, 1) : withPointAt(digits, power + 1);
};

/** Without the `0x`. As in glibc, the first digit is the format's leading bit, plus any carry. */
const hexadecimal: Style = ({ significand, exponent }, precision, keepsPoint, fractionBits) => {
  const held = fractionBits / 4;
  const kept = precision < 0 ? held : Math.min(precision, held);
  const digits = roundedQuotient(significand, 1n << BigInt(4 * (held - kept)))
    .toString(16)
    .padStart(kept + 1, "0");
  const fraction = precision < 0 ? withoutTrailingZeros(digits.slice(1)) : digits.slice(1).padEnd(precision, "0");
  return `${joined(digits[0]!, fraction, keepsPoint)}p${signed(significand === 0n ? 0 : exponent + fractionBits, 1)}`;
};

export const floatStyles = { f: fixed, e: scientific, g: general, a: hexadecimal } as const;
