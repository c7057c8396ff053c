import type { ObjectSymbol } from "../object/symbols.ts";
import type { Assembler } from "./encoding/assembler.ts";

/** The read-only constant made of these 32-bit words, lowest first. */
export function constantPoolEntry(asm: Assembler, words: ArrayLike<number>): ObjectSymbol {
  const bytes = new Uint8Array(4 * words.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = words[i >> 2]! >> (8 * (i & 3));
  return asm.constant(bytes);
}

/** Whether `symbol + offset` is sure to be within reach of the instruction pointer, as the symbol itself is. */
export function isDirectlyAddressable(symbol: ObjectSymbol, offset: number): boolean {
  return !symbol.needsGot && Math.abs(offset) < 2 ** 24;
}
