import type { DataLayout, Value } from "@wyrm/ir-core";
import { greatest, MAX_DEPTH, significantBits } from "./integers.ts";
import { rangeAt } from "./ranges.ts";

/** How many of an integer's leading bits are sure to be equal, unless it is poison: at least 1. */
export function signBitsOf(value: Value, layout: DataLayout): number {
  return signBitsAt(value, layout, 0);
}

function signBitsAt(value: Value, layout: DataLayout, depth: number): number {
  const { bits, signedMin, signedMax } = rangeAt(value, layout, depth);
  const count = bits - significantBits(greatest(~signedMin, signedMax));
  if (value.kind !== "instruction" || depth >= MAX_DEPTH / 2) return count;
  // A range loses sight of copies of an unknown sign in a bitwise operation.
  if (value.opcode !== "and" && value.opcode !== "or" && value.opcode !== "xor") return count;
  const right = signBitsAt(value.right, layout, depth + 1);
  return right <= count ? count : Math.max(count, Math.min(right, signBitsAt(value.left, layout, depth + 1)));
}
