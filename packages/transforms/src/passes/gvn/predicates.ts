import type { IntPredicate, Predicate } from "@wyrm/ir-core";

const INVERSES: Readonly<Record<IntPredicate, IntPredicate>> = {
  ...{ eq: "ne", ne: "eq" },
  ...{ ugt: "ule", uge: "ult", ult: "uge", ule: "ugt" },
  ...{ sgt: "sle", sge: "slt", slt: "sge", sle: "sgt" },
};

/** The predicate with the opposite result. */
export function inversePredicate(predicate: IntPredicate): IntPredicate {
  return INVERSES[predicate];
}

/** The predicate with the same result when the operands change places. */
export function swappedPredicate(predicate: Predicate): Predicate {
  return predicate.replace(/[gl](?=[te]$)/, (order) => (order === "g" ? "l" : "g")) as Predicate;
}
