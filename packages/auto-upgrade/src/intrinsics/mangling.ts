/** The type suffixes in intrinsics' names. */
import type { Release } from "@wyrm/ir-core";
import type { Rule } from "../rule.ts";

export const manglingRule: Rule = {
  id: "intrinsic-names",
  release: 15,
  change: "With opaque pointers, the names of intrinsics no longer spell what a pointer points to.",
  action: "Declarations take the name that their types now give, and those that then have one name are merged.",
};

const newlyOverloaded: readonly (readonly [Release, string])[] = [
  [3.5, "convert.to.fp16 convert.from.fp16"],
  [4, "invariant.start invariant.end"],
  [10, "frameaddress addressofreturnaddress sponentry prefetch"],
  [13, "powi"],
  [16, "annotation var.annotation ptr.annotation"],
  [18, "stacksave stackrestore"],
  [19, "va_start va_end va_copy eh.typeid.for"],
  [21, "thread.pointer"],
];

export const overloadRules: readonly Rule[] = newlyOverloaded.map(([release, names]) => ({
  id: `overloads-${release}`,
  release,
  change: `More types are spelled in the name of ${names.replace(/\S+/g, "`llvm.$&`").replaceAll(" ", ", ")}.`,
  action: "Declarations take the name that their types now give.",
}));

/** The rule that explains why a declaration of the intrinsic `name` has a stale `symbol`. */
export function manglingRuleFor(name: string, symbol: string): Rule {
  return (withOpaqueSuffixes(symbol) === symbol && overloadRuleFor(name)) || manglingRule;
}

/** The rule by which the intrinsic `name` came to spell more types, if there is one. */
export function overloadRuleFor(name: string): Rule | undefined {
  return overloadRules[newlyOverloaded.findIndex(([, names]) => names.split(" ").includes(name.slice("llvm.".length)))];
}

/**
 * A name without the pointees in its suffixes. We have no table of target intrinsics, so this goes by spelling. A
 * struct's name may have dots in it, and so reaches to the next suffix that spells a number, pointer or vector.
 */
export function withOpaqueSuffixes(symbol: string): string {
  const suffixes: string[] = [];
  let isInStructName = false;
  for (const suffix of symbol.split(".")) {
    if (isInStructName && !/^(nxv|bf|[ifpv])\d/.test(suffix)) continue;
    const pointer = /^((?:nx)?v\d+)?p\d+(?=[a-z])/.exec(suffix);
    isInStructName = pointer !== null && /s_|struct|class|union/.test(suffix);
    suffixes.push(pointer?.[0] ?? suffix);
  }
  return suffixes.join(".");
}
