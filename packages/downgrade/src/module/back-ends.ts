/**
 * What an older back end would take in silence and get wrong. Each gets a warning rather than an error, since a
 * vendor's compiler often knows more than the release that it is built on.
 */
import type { IrFunction, Release, Type } from "@wyrm/ir-core";
import { isTargetIntrinsic, moduleFlag } from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "../downgrade-run.ts";
import { dropped, listed, RuleFamily } from "../rule-family.ts";
import { newTargetIntrinsics } from "./target-intrinsics.ts";

const CODE_FLAGS = listed({ 13: "override-stack-alignment stack-protector-guard" });
const STAYS = "It stays as it is, with a warning.";

export const backEndRules = {
  triples: new RuleFamily({
    id: "triples",
    outcome: "dropped",
    noun: "In the triple,",
    action: STAYS,
    names: () =>
      listed({
        8: "hermit hurd wasi",
        9: "aarch64_32 arm64_32 emscripten macabi",
        10: "ve",
        12: "arm64e csky powerpcle zos",
        13: "m68k",
        14: "spirv32 spirv64",
        15: "driverkit dxil loongarch32 loongarch64 ps5 shadermodel",
        16: "arm64ec xtensa",
        17: "liteos ohos uefi",
        18: "serenity spirv visionos vulkan xros",
        19: "bridgeos pauthtest",
        21: "managarm msys",
        22: "cheriotrtos riscv32be riscv64be",
      }),
  }),
  intrinsics: new RuleFamily({
    id: "target-intrinsics",
    outcome: "dropped",
    noun: "New intrinsics of",
    action: "They stay as they are, with a warning.",
    names: () => datedIntrinsics(),
    list: (names) => [...new Set(names.map((name) => `\`${name.split(".")[0]}\``))].join(", "),
  }),
  flags: new RuleFamily({
    id: "code-flags",
    outcome: "dropped",
    noun: "The module flags",
    action: STAYS,
    names: () => CODE_FLAGS,
  }),
  halves: dropped("x86-half-arguments", 15, "`half` in x86's vector registers, as an argument or a result", STAYS),
};

export function warnOfBackEnd(run: DowngradeRun): void {
  const { module } = run;
  const offsetOf = (keyword: string): number => module.origin.declarationOffsets.get(keyword) ?? -1;
  for (const [index, part] of module.targetTriple.split("-").entries()) {
    // A system may be followed by its version.
    const name = index === 0 || part === "ps5" ? part : part.replace(/p?\d[\d.]*$/, "");
    const rule = backEndRules.triples.neededFor(name, run);
    if (rule !== null) run.dropped(rule, meaningOf(`${part} in the triple`, rule.release), true, offsetOf("triple"));
  }
  for (const [name] of CODE_FLAGS) {
    const rule = backEndRules.flags.neededFor(name, run);
    if (rule === null || !moduleFlag(module, name)) continue;
    run.dropped(rule, meaningOf(`the module flag "${name}"`, rule.release), true, offsetOf("!llvm.module.flags"));
  }
}

export function warnOfFunction(run: DowngradeRun, fn: IrFunction): void {
  const { result, parameters } = fn.valueType;
  if (fn.isIntrinsic) {
    if (isTargetIntrinsic(fn.name)) warnOfIntrinsic(run, fn.name);
  } else if (run.target.family === "x86" && run.needs(backEndRules.halves) && !fn.hasLocalLinkage) {
    if (!isHalf(result) && !parameters.some(isHalf)) return;
    run.dropped(backEndRules.halves, `the way that LLVM 22 passes half for @${fn.name}`, true);
  }
}

let intrinsicReleases: Map<string, Release> | null = null;

function datedIntrinsics(): Map<string, Release> {
  intrinsicReleases ??= new Map(
    Object.entries(newTargetIntrinsics).flatMap(([target, table]) =>
      listed(table).map(([name, release]) => [name === "*" ? target : `${target}.${name}`, release] as const),
    ),
  );
  return intrinsicReleases;
}

function warnOfIntrinsic(run: DowngradeRun, name: string): void {
  const parts = name.split(".").slice(1);
  while (parts.length > 0 && !datedIntrinsics().has(parts.join("."))) parts.pop();
  const rule = backEndRules.intrinsics.neededFor(parts.join("."), run);
  if (rule !== null) run.dropped(rule, meaningOf(`@${name}`, rule.release), true);
}

function isHalf(type: Type): boolean {
  return type.kind === "vector" ? isHalf(type.element) : type === type.context.half;
}

function meaningOf(what: string, first: Release): string {
  return `the meaning of ${what}, which LLVM knows only from release ${first} on`;
}
