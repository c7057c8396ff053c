/** Integer and floating-point literals. */
import { type ConstantFloat, constantFloatBits, type FloatFormat, type FloatType, limits } from "@wyrm/ir-core";
import { bitLength, compactInteger, convertFloatBits, floatBitsOfNumber } from "@wyrm/ir-core/internal";
import type { Lexer } from "./lexer.ts";

const HEX_INTEGER = /^[us]0x[\da-fA-F]+$/;
const MAX_DIGITS = Math.ceil(limits.integerWidth * Math.log10(2)) + 1;
export const MAX_UINT32 = 2 ** 32 - 1;
export const MAX_UINT64 = 2n ** 64n - 1n;

export function isAtInteger({ token }: Lexer): boolean {
  return token === "<integer>" || token === "<long integer>" || (token.length > 3 && HEX_INTEGER.test(token));
}

/** An integer of any size: a number if it is a safe one. */
export function readInteger(lexer: Lexer): number | bigint {
  const value = lexer.token === "<integer>" ? lexer.number : compactInteger(longInteger(lexer));
  lexer.next();
  return value;
}

function longInteger(lexer: Lexer): bigint {
  if (!isAtInteger(lexer)) lexer.expected("an integer");
  if (lexer.end - lexer.start > MAX_DIGITS) {
    lexer.fail(`this integer is wider than the limit of ${limits.integerWidth} bits`, lexer.start, "unsupported");
  }
  const { text } = lexer;
  if (lexer.token === "<long integer>") return BigInt(text);
  const value = BigInt(text.slice(1));
  // The highest bit that is set is the sign, whatever zeros come before it.
  return text[0] === "s" ? BigInt.asIntN(bitLength(value), value) : value;
}

export function readIntegerIn(
  lexer: Lexer,
  least: number | bigint,
  most: number | bigint,
  what: string,
): number | bigint {
  const { start } = lexer;
  const value = readInteger(lexer);
  if (value < least || value > most) lexer.fail(`${what} must be from ${least} to ${most}`, start);
  return value;
}

export function readUnsigned(lexer: Lexer, what: string, most = MAX_UINT32): number {
  return readIntegerIn(lexer, 0, most, what) as number;
}

/** The number after `align`. */
export function readAlignment(lexer: Lexer): number {
  const { start } = lexer;
  const bytes = readUnsigned(lexer, "an alignment", limits.alignment);
  if (bytes === 0 || (bytes < limits.alignment && (bytes & (bytes - 1)) !== 0)) {
    lexer.fail(`an alignment must be a power of two, not ${bytes}`, start);
  }
  return bytes;
}

const hexFormats: Readonly<Record<string, FloatFormat>> = {
  H: "half",
  R: "bfloat",
  K: "x86_fp80",
  L: "fp128",
  M: "ppc_fp128",
};

/** A `<float>` or `<hex float>`. One with no format letter is a double, which a smaller type must hold exactly. */
export function readFloat(lexer: Lexer, type: FloatType): ConstantFloat {
  const { text } = lexer;
  const isHex = lexer.token === "<hex float>";
  const format = isHex ? hexFormats[text[2]!] : undefined;
  let bits: bigint;
  if (format !== undefined) {
    if (format !== type.format) lexer.fail(`this constant has the format of ${format}, but its type is ${type}`);
    bits = bitsOfDigits(lexer, type, text.slice(3));
  } else {
    const double = isHex ? bitsOfDigits(lexer, type.context.double, text.slice(2)) : floatBitsOfNumber("double", +text);
    if (type.bits > 64) {
      const letter = Object.keys(hexFormats).find((key) => hexFormats[key] === type.format);
      lexer.fail(`a constant of type ${type} must be written in hexadecimal, starting with 0x${letter}`);
    }
    bits = convertFloatBits("double", double, type.format);
    if (convertFloatBits(type.format, bits, "double") !== double) lexer.fail(`${type} cannot hold ${text} exactly`);
  }
  lexer.next();
  return constantFloatBits(type, bits);
}

function bitsOfDigits(lexer: Lexer, type: FloatType, digits: string): bigint {
  const part = (start: number, end?: number): bigint => BigInt(`0x0${digits.slice(start, end)}`);
  const significant = type.bits > 64 ? digits : digits.replace(/^0+/, "");
  if (significant.length * 4 > type.bits) lexer.fail(`this constant has more than the ${type.bits} bits of ${type}`);
  if (type.bits <= 64) return part(0);
  if (type.bits === 80) return (part(0, 4) << 64n) | part(4);
  // The low word comes first.
  return digits.length < 16 ? part(0) << 64n : (part(16) << 64n) | part(0, 16);
}
