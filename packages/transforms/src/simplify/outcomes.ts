/** The outcomes of comparing two integers. */
import type { IntPredicate } from "@wyrm/ir-core";

/** A set of the three outcomes, as bits. */
export type Outcomes = number;
export const LESS = 1;
export const EQUAL = 2;
export const GREATER = 4;
export const DIFFERENT = LESS | GREATER;
export const ALL_OUTCOMES = DIFFERENT | EQUAL;

/** How a predicate ends, by the outcomes that make it true. */
export const relations: readonly string[] = ["", "lt", "eq", "le", "gt", "ne", "ge"];

/** The outcomes that make a predicate true. */
export function outcomesOf(predicate: IntPredicate): Outcomes {
  return relations.indexOf(predicate.slice(-2));
}
