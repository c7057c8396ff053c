/** The operations of a `DIExpression` that a target lacks. */
import { type DIExpression, dwarf } from "@wyrm/ir-core";
import { dwarfArgumentCountOf, enumerations, eras } from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "../downgrade-run.ts";
import type { Rule } from "../rule.ts";
import { RuleFamily } from "../rule-family.ts";

/** The operations that name a register count as one. */
const familyName = (name: string): string => name.replace(/(?<=reg)\d+$/, "");

export const operationRules = new RuleFamily({
  id: "debug-operations",
  outcome: "dropped",
  noun: "In debug expressions,",
  action: "The variable's location becomes `undef`.",
  names: () =>
    [...new Set([...enumerations.operation.entries.keys()].map(familyName))].map((name) => [
      name,
      // The releases just before 17 allow an entry value only in machine code.
      name === "DW_OP_LLVM_entry_value" ? 17 : eras.debugValues.first(name),
    ]),
});

type Elements = DIExpression["elements"];

/** Each operation with its arguments. */
function operationsOf({ elements }: DIExpression): Elements[] {
  const operations: Elements[] = [];
  for (let at = 0; at < elements.length; at += operations.at(-1)!.length) {
    operations.push(elements.slice(at, at + 1 + (dwarfArgumentCountOf(elements[at]!) ?? 0)));
  }
  return operations;
}

/** The rule for the first operation that the target lacks, or null. */
export function ruleAgainst(run: DowngradeRun, expression: DIExpression): Rule | null {
  for (const [operation] of operationsOf(expression)) {
    const rule = operationRules.neededFor(familyName(enumerations.operation.nameOf(Number(operation)) ?? ""), run);
    if (rule !== null) return rule;
  }
  return null;
}

/** An expression that says only which part of the variable is meant. */
export function fragmentOf(expression: DIExpression): DIExpression {
  const last = operationsOf(expression).at(-1);
  return expression.module.diExpression(last?.[0] === dwarf("DW_OP_LLVM_fragment") ? last : []);
}
