/** What the checks of particular intrinsics share. */
import { type AnyCallInstruction, isCall } from "../../instructions/instruction-types.ts";
import { scalarTypeOf } from "../../types/type-queries.ts";
import type { Type } from "../../types/types.ts";
import type { Value } from "../../values.ts";

/**
 * One rule of the LangRef for a call whose signature is right. A problem is a sentence without its subject, which
 * is the intrinsic: "needs ..., found ...". An `immarg` that is not a constant is reported elsewhere.
 */
export type Check = (call: AnyCallInstruction) => string | null;

/** The checks for the intrinsics whose names, less `llvm.`, match each pattern. */
export type CheckTable = readonly (readonly [names: RegExp, check: Check])[];

export function need(isMet: boolean, expected: string, found?: unknown): string | null {
  return isMet ? null : `needs ${expected}${found === undefined ? "" : `, found ${found}`}`;
}

/** The signed value of an argument, rounded above 2^53; null if it is missing or not a constant integer. */
export function integerAt(call: AnyCallInstruction, index: number): number | null {
  const argument = index < call.argumentCount ? call.operands[index]! : null;
  return argument?.kind === "int" ? Number(argument.compact) : null;
}

/** The text of an argument such as `metadata !"oeq"`. */
export function stringAt(call: AnyCallInstruction, index: number): string | null {
  const argument = call.operands[index]!;
  return argument.kind === "metadata" && typeof argument.content === "string" ? argument.content : null;
}

/** Whether a value is a call of a function with this name, or this name and suffixes. */
export function isCallOf(value: Value, name: string): boolean {
  return isCall(value) && `${value.calledFunction?.name}.`.startsWith(`${name}.`);
}

export function typeAt(call: AnyCallInstruction, index: number): Type {
  return call.operands[index]!.type;
}

export function needRange(
  call: AnyCallInstruction,
  index: number,
  role: string,
  least: number,
  most: number,
): string | null {
  const value = integerAt(call, index);
  if (value === null || (value >= least && value <= most)) return null;
  return need(
    false,
    `${role} ${most === Number.POSITIVE_INFINITY ? `of ${least} or more` : `from ${least} to ${most}`}`,
    value,
  );
}

/** `words` has the permitted strings with spaces between them. */
export function needWord(call: AnyCallInstruction, index: number, role: string, words: string): string | null {
  const word = stringAt(call, index);
  const permitted = words.split(" ");
  if (word !== null && permitted.includes(word)) return null;
  return need(false, `${role} (${permitted.join(", ")})`, word === null ? "no string" : JSON.stringify(word));
}

/** The width of a number or of a vector's elements; 0 for any other type. */
export function scalarBits(type: Type): number {
  const scalar = scalarTypeOf(type);
  return scalar.kind === "integer" || scalar.kind === "float" ? scalar.bits : 0;
}
