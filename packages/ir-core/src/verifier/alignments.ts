import { limits } from "../limits.ts";

export function isPowerOfTwo(value: number): boolean {
  return value >= 1 && 2 ** Math.round(Math.log2(value)) === value;
}

/** What is wrong with a number of bytes as an alignment, worded to follow its name. */
export function alignmentFlaw(bytes: number | bigint): string | null {
  const isSound = bytes <= limits.alignment && isPowerOfTwo(Number(bytes));
  return isSound ? null : `must be a power of two up to 2^32, not ${bytes}`;
}
