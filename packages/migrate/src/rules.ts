/** What the rules of the upgrade mean for a source file. */
import { type Rule, rules } from "@wyrm/auto-upgrade";
import type { Release } from "@wyrm/ir-core";

export function includesRule(release: Release, id: string): boolean {
  return rules.find((rule) => rule.id === id)!.release <= release;
}

const APPLIED_BY_LLVM = new RegExp(
  "^(?:layout-(?!refused).*|explicit-alignments|module-flags|local-imports|debug-records|" +
    "(?:memory|captures|frame-pointer|null-pointer)-attribute|lifetime-markers|intrinsic-names|overloads-.*)$",
);

/** Whether LLVM still reads the old form. Such a rule alone is no reason to touch a file. */
export function isTolerated({ id }: Rule): boolean {
  return APPLIED_BY_LLVM.test(id);
}
