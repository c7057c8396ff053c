/** What the tables of expansions share. */
import type { CallInstruction, ConstantInt, Type, Value, VectorType } from "@wyrm/ir-core";
import type { Emitter } from "../emitter.ts";
import { words } from "../rule-family.ts";

/**
 * The call's result; or that it has none and can go, that a loop will replace it, or that it has no expansion for
 * these types. In the last case nothing may have been built.
 */
export type Outcome = Value | "done" | "looped" | "impossible";

/** Builds what a call does. Its arguments follow it. */
export type Expansion = (x: Emitter, call: CallInstruction, ...values: Value[]) => Outcome;

/** By the name of the intrinsic, without `llvm.`. */
export type Expansions = Readonly<Record<string, Expansion>>;

export function forAll<T = Expansion>(names: string, make: (name: string) => T): Record<string, T> {
  return Object.fromEntries(words(names).map((name) => [name, make(name)]));
}

/** The number in an `immarg`. */
export function immediate(value: Value): number {
  return Number((value as ConstantInt).unsigned);
}

export function lengthOf(type: Type): number {
  return (type as VectorType).length;
}

function isScalable(type: Type): boolean {
  return type.kind === "struct" ? type.fields.some(isScalable) : type.kind === "vector" && type.isScalable;
}

/** For an expansion that must know how many lanes there are. */
export function fixed(expansion: Expansion): Expansion {
  return (x, call, ...values) =>
    [call, ...values].some(({ type }) => isScalable(type)) ? "impossible" : expansion(x, call, ...values);
}
