/** Signed and wide integers as operands. */
import type { IntegerRange } from "@wyrm/ir-core";
import type { BitstreamWriter } from "../bitstream/writer.ts";

/** The magnitude, then the sign in bit 0, so that small negative numbers stay short. -2^63 comes out as 1. */
export function pushSigned(out: BitstreamWriter, value: number | bigint): void {
  if (typeof value === "number" && Math.abs(value) < 2 ** 52) out.push64(value < 0 ? 1 - value * 2 : value * 2);
  else out.push64(value < 0 ? 1n - BigInt(value) * 2n : BigInt(value) * 2n);
}

/** The 64-bit words of an integer of `width` bits, lowest first, up to the last that is not zero. */
export function wordsOf(value: number | bigint, width: number): bigint[] {
  // Shifting the words out one by one would take quadratic time.
  const digits = BigInt.asUintN(width, BigInt(value)).toString(16);
  const words: bigint[] = [];
  for (let end = digits.length; end > 0; end -= 16) words.push(BigInt(`0x${digits.slice(Math.max(end - 16, 0), end)}`));
  return words;
}

export function pushWords(out: BitstreamWriter, words: readonly bigint[]): void {
  for (const word of words) pushSigned(out, BigInt.asIntN(64, word));
}

/** One operand that holds two numbers of 32 bits. */
export function pushPair(out: BitstreamWriter, high: number, low: number): void {
  out.push64(high * 2 ** 32 + low);
}

export function pushRange(out: BitstreamWriter, { lower, upper }: IntegerRange, width: number): void {
  if (width <= 64) {
    pushSigned(out, BigInt.asIntN(width, lower));
    pushSigned(out, BigInt.asIntN(width, upper));
  } else {
    const [lowerWords, upperWords] = [wordsOf(lower, width), wordsOf(upper, width)];
    pushPair(out, upperWords.length, lowerWords.length);
    pushWords(out, lowerWords);
    pushWords(out, upperWords);
  }
}
