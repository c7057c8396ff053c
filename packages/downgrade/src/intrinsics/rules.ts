/** Each intrinsic that a release added is in one of three families: expanded, dropped or refused. */
import type { Release } from "@wyrm/ir-core";
import type { Rule } from "../rule.ts";
import { dropped, expanded, listed, RuleFamily, words } from "../rule-family.ts";
import type { Expansions } from "./expansion.ts";
import { floatExpansions } from "./floats.ts";
import { droppedIntrinsics, hintExpansions } from "./hints.ts";
import { integerExpansions } from "./integers.ts";
import { libraryExpansions } from "./library.ts";
import { memoryExpansions } from "./memory.ts";
import { predicatedExpansions } from "./predicated.ts";
import { newIntrinsics } from "./releases.ts";
import { formerNames } from "./signatures.ts";
import { vectorExpansions } from "./vectors.ts";

export const expansions: Expansions = {
  ...integerExpansions,
  ...floatExpansions,
  ...libraryExpansions,
  ...vectorExpansions,
  ...predicatedExpansions,
  ...memoryExpansions,
  ...hintExpansions,
};

function outcomeOf(name: string): Rule["outcome"] {
  if (words(droppedIntrinsics).includes(name)) return "dropped";
  return name in expansions || name in formerNames ? "expanded" : "refused";
}

function family(id: string, outcome: Rule["outcome"], action = ""): RuleFamily {
  const names = (): [string, number][] => listed(newIntrinsics).filter(([name]) => outcomeOf(name) === outcome);
  return new RuleFamily({ id, outcome, noun: "The intrinsics", action, names });
}

function narrowOnly(id: string, release: Release, names: string): Rule {
  return expanded(id, release, `The type in the names of ${names}`, "It is left out. Any but `i32` is refused.");
}

export const intrinsicRules = {
  expanded: family("intrinsics", "expanded", "Calls become older instructions, older intrinsics or library calls."),
  dropped: family("hint-intrinsics", "dropped"),
  refused: family("refused-intrinsics", "refused"),
  scalable: new RuleFamily({
    id: "scalable-intrinsics",
    outcome: "refused",
    noun: "On scalable vectors,",
    action: "",
    names: () => Object.entries(formerNames).map(([name, [since]]) => [name, since]),
  }),
  assumptions: dropped("assume-bundles", 12, "Operand bundles on `assume`"),
  newAssumptions: dropped("new-assume-bundles", 22, "Operand bundles on `assume` other than `align` and `nonnull`"),
  wideProducts: narrowOnly("amdgpu-products", 18, "`amdgcn.mul.i24` and `mul.u24`"),
  laneMoves: narrowOnly("amdgpu-lane-moves", 19, "`amdgcn.readlane`, `readfirstlane`, `writelane` and `permlane*`"),
  mmx: expanded("mmx-intrinsics", 20, "MMX intrinsics on `<1 x i64>`", "Their values are cast to and from `x86_mmx`."),
};
