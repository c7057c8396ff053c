/** The algebra of comparisons. */
import { maskOf } from "@wyrm/analyses/internal";
import type { ConstantInt, FloatPredicate, IntPredicate } from "@wyrm/ir-core";
import { floatPredicates } from "@wyrm/ir-core/internal";
import { ALL_OUTCOMES, EQUAL, GREATER, LESS, outcomesOf, relations } from "../../simplify/outcomes.ts";
import { signBitOf } from "../../simplify/patterns.ts";

export function isEquality(predicate: IntPredicate): boolean {
  return predicate === "eq" || predicate === "ne";
}

export function isSigned(predicate: IntPredicate): boolean {
  return predicate.startsWith("s");
}

/** The predicate that is true for some outcomes, but not for all or none. */
export function predicateFor(outcomes: number, readsSigned: boolean): IntPredicate {
  const relation = relations[outcomes] as IntPredicate;
  return isEquality(relation) ? relation : (`${readsSigned ? "s" : "u"}${relation}` as IntPredicate);
}

export function inverseOf(predicate: IntPredicate): IntPredicate {
  return predicateFor(outcomesOf(predicate) ^ ALL_OUTCOMES, isSigned(predicate));
}

export function unsignedOf(predicate: IntPredicate): IntPredicate {
  return predicateFor(outcomesOf(predicate), false);
}

/** The predicate that says the same of the operands in the other order. */
export function mirrorOf<P extends IntPredicate | FloatPredicate>(predicate: P): P {
  return predicate.replace(/(?<=^.)[lg](?=.$)/, (letter) => (letter === "l" ? "g" : "l")) as P;
}

export function floatInverseOf(predicate: FloatPredicate): FloatPredicate {
  return floatPredicates[floatPredicates.length - 1 - floatPredicates.indexOf(predicate)]!;
}

export function isLess(predicate: IntPredicate): boolean {
  return (outcomesOf(predicate) & (LESS | GREATER)) === LESS;
}

/** `size` consecutive integers from `start` on, which may wrap around. */
export interface Region {
  readonly bits: number;
  readonly start: bigint;
  readonly size: bigint;
}

const countOf = (bits: number): bigint => maskOf(bits) + 1n;

export function shifted({ bits, start, size }: Region, distance: bigint): Region {
  return { bits, start: (start + distance) & maskOf(bits), size };
}

export function complementOf(region: Region): Region {
  return { ...shifted(region, region.size), size: countOf(region.bits) - region.size };
}

/** The values `x` for which `icmp predicate x, bound` holds. */
export function regionOf(predicate: IntPredicate, bound: ConstantInt): Region {
  const { bits } = bound.type;
  const outcomes = outcomesOf(predicate);
  if (outcomes & GREATER) return complementOf(regionOf(inverseOf(predicate), bound));
  if (outcomes === EQUAL) return { bits, start: bound.unsigned, size: 1n };
  const start = isSigned(predicate) ? signBitOf(bits) : 0n;
  return { bits, start, size: ((bound.unsigned - start) & maskOf(bits)) + (outcomes & EQUAL ? 1n : 0n) };
}

/** Null if there is a gap on both sides. */
export function unionOf(a: Region, b: Region): Region | null {
  if (a.size === 0n || b.size === 0n) return a.size === 0n ? b : a;
  const extended = ({ bits, start, size }: Region, next: Region): Region | null => {
    const distance = (next.start - start) & maskOf(bits);
    if (distance > size) return null;
    const reach = distance + next.size;
    return { bits, start, size: reach <= size ? size : reach > maskOf(bits) ? countOf(bits) : reach };
  };
  return extended(a, b) ?? extended(b, a);
}

/** The canonical test for a region: a constant, or an equality or a strict comparison. Null if it takes an `add`. */
export function testFor({ bits, start, size }: Region): boolean | readonly [IntPredicate, bigint] | null {
  const mask = maskOf(bits);
  const signBit = signBitOf(bits);
  if (size === 0n || size > mask) return size !== 0n;
  const end = (start + size) & mask;
  const before = (start - 1n) & mask;
  if (size === 1n) return ["eq", start];
  if (size === mask) return ["ne", end];
  if (start === signBit) return ["slt", end];
  if (end === signBit && start === 0n) return ["sgt", before];
  if (start === 0n) return ["ult", end];
  if (end === 0n) return ["ugt", before];
  return end === signBit ? ["sgt", before] : null;
}
