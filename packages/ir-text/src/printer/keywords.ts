/** The keywords that stand for numbers in memory. Each text has a space before it, or is empty. */
import { callingConventions } from "@wyrm/ir-core";
import { FAST_MATH_BITS, flagBit, flagsOf } from "@wyrm/ir-core/internal";

export function flagsText(bits: number): string {
  if (bits === FAST_MATH_BITS) return " fast";
  const stated = (bits & flagBit.inbounds) === 0 ? bits : bits & ~flagBit.nusw;
  return flagsOf(stated)
    .map((flag) => ` ${flag}`)
    .join("");
}

let conventionNames: ReadonlyMap<number, string> | undefined;

export function conventionText(convention: number): string {
  if (convention === callingConventions.ccc) return "";
  conventionNames ??= new Map(Object.entries(callingConventions).map(([name, number]) => [number, name]));
  const name = conventionNames.get(convention) ?? `cc${convention}`;
  // LLVM spells these two with a space at the end.
  return name.startsWith("avr_") ? ` ${name} ` : ` ${name}`;
}
