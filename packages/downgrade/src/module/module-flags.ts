/** `!llvm.module.flags`. Each must merge as the target's own front ends make it, or linking with their output fails. */
import { constantInt, isConstant } from "@wyrm/ir-core";
import type { DowngradeRun } from "../downgrade-run.ts";
import type { Rule } from "../rule.ts";
import { expanded } from "../rule-family.ts";

export const moduleFlagRules = {
  least: expanded("least-module-flags", 15, "Module flags that merge to their minimum", "They must match instead."),
  picLevel: expanded("pic-level", 16, "A `PIC Level` that merges to its minimum", "It merges to its maximum."),
  codeObject: expanded(
    "code-object-version",
    19,
    "The module flag `amdhsa_code_object_version`",
    "It becomes `amdgpu_code_object_version`.",
  ),
};

const merging = { error: 1, max: 7, min: 8 } as const;

export function downgradeModuleFlags(run: DowngradeRun): void {
  const { module } = run;
  const flags = module.namedMetadata.get("llvm.module.flags") ?? [];
  flags.forEach((flag, index) => {
    if (flag.kind !== "tuple") return;
    const [behaviour, name] = flag.elements;
    const change = (rule: Rule, position: number, element: number | string): void => {
      if (!run.needs(rule)) return;
      const value = typeof element === "number" ? constantInt(module.context.i32, element) : element;
      flags[index] = module.tuple(flag.elements.with(position, value));
      run.applied(rule, flag.sourceOffset);
    };
    if (name === "amdhsa_code_object_version") change(moduleFlagRules.codeObject, 1, "amdgpu_code_object_version");
    if (!isConstant(behaviour) || behaviour.kind !== "int" || behaviour.compact !== merging.min) return;
    if (name === "PIC Level") change(moduleFlagRules.picLevel, 0, merging.max);
    else change(moduleFlagRules.least, 0, merging.error);
  });
}
