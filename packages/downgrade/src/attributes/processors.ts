/**
 * Processors and features. An old `llc` warns of each that it does not know, and for x86-64 it then aborts, since it
 * falls back on a processor without 64-bit code.
 */
import type { DowngradeRun } from "../downgrade-run.ts";
import type { Rule } from "../rule.ts";
import { expanded, listed, RuleFamily, words } from "../rule-family.ts";
import { newFeatures, newProcessors } from "./processor-names.ts";

type Architecture = keyof typeof newProcessors;

function namesOf(tables: typeof newProcessors | typeof newFeatures): [string, number][] {
  return Object.entries(tables).flatMap(([architecture, table]) =>
    listed(table).map(([name, release]): [string, number] => [`${architecture} ${name}`, release]),
  );
}

const architecturesIn = (names: readonly string[]): string =>
  [...new Set(names.map((name) => words(name)[0]))].join(", ");

export const processorRules = {
  processors: new RuleFamily({
    id: "processors",
    outcome: "expanded",
    noun: 'New values of `"target-cpu"` and `"tune-cpu"` for',
    action: "They become an older processor whose code the new one runs.",
    names: () => namesOf(newProcessors),
    list: architecturesIn,
  }),
  features: new RuleFamily({
    id: "features",
    outcome: "dropped",
    noun: 'New `"target-features"` for',
    action: "",
    names: () => namesOf(newFeatures),
    list: architecturesIn,
  }),
  wideVectors: expanded(
    "evex512",
    22,
    "AVX-512 features that imply 512-bit registers",
    "For 18 to 21, `+evex512` is added.",
  ),
};

/** Each x86 processor with the later ones that stand on it. They pass vectors in the same registers. */
const successors: Readonly<Record<string, string>> = {
  nehalem: "x86-64-v2",
  haswell: "x86-64-v3",
  skylake: "alderlake",
  "skylake-avx512": "x86-64-v4 cascadelake",
  cascadelake: "cooperlake",
  "icelake-client": "tigerlake rocketlake znver4",
  "icelake-server": "sapphirerapids",
  sapphirerapids: "emeraldrapids graniterapids",
  graniterapids: "graniterapids-d graniterapids_d diamondrapids",
  alderlake: `raptorlake meteorlake gracemont sierraforest grandridge arrowlake arrowlake-s arrowlake_s lunarlake
    pantherlake clearwaterforest wildcatlake novalake`,
  znver1: "znver2",
  znver2: "znver3",
  znver4: "znver5",
};

function architectureOf({ target: { family } }: DowngradeRun): Architecture | null {
  if (family === "x86") return "x86";
  if (family === "aarch64") return "AArch64";
  return family === "wasm" ? "WebAssembly" : null;
}

/** Null if the target knows the processor, or we do not. */
export function oldProcessor(run: DowngradeRun, name: string): { rule: Rule; name: string } | null {
  const architecture = architectureOf(run);
  const rule = processorRules.processors.neededFor(`${architecture} ${name}`, run);
  if (rule === null) return null;
  if (architecture !== "x86") return { rule, name: name.startsWith("apple") ? "cyclone" : "generic" };
  const baseline = run.target.architecture.includes("64") ? "x86-64" : "pentiumpro";
  const older = Object.keys(successors).find((each) => words(successors[each]!).includes(name)) ?? baseline;
  return { rule, name: oldProcessor(run, older)?.name ?? older };
}

/** A lost feature of these leaves the code less protected, or makes it use a register that it must not. */
const PROTECTIVE = /^\+(retpoline|lvi-|seses|harden-|reserve-|call-saved-|execute-only|fix-|tagged-globals)/;

export function oldFeatures(
  run: DowngradeRun,
  features: string,
  onLoss: (rule: Rule, what: string, matters: boolean) => void,
): string {
  const architecture = architectureOf(run);
  const kept = features.split(",").filter((feature) => {
    const rule = processorRules.features.neededFor(`${architecture} ${feature.slice(1)}`, run);
    if (rule !== null) onLoss(rule, `the target feature ${feature}`, PROTECTIVE.test(feature));
    return rule === null;
  });
  return kept.join(",");
}
