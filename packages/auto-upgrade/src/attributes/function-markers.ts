/** Function attributes whose meaning moved somewhere else. */
import type { IrFunction } from "@wyrm/ir-core";
import type { Rule, Upgrade } from "../rule.ts";
import { withoutStrings } from "./spellings.ts";

export const functionAlignment: Rule = {
  id: "function-align-attribute",
  release: 3.3,
  change: "A function's alignment is no longer one of its attributes.",
  action: "The attribute becomes the function's `align`.",
};

export const implicitSection: Rule = {
  id: "implicit-section-name",
  release: 19,
  change: 'Functions no longer take their section from `"implicit-section-name"`.',
  action: "The attribute becomes the function's `section`.",
};

export const unsafeAtomics: Rule = {
  id: "amdgpu-unsafe-fp-atomics",
  release: 22,
  change: 'Metadata on each `atomicrmw` replaced the attribute `"amdgpu-unsafe-fp-atomics"`.',
  action: "Each floating-point `atomicrmw` of the function gets that metadata, and the attribute is removed.",
};

const UNSAFE_ATOMIC_KINDS = [
  "amdgpu.no.fine.grained.host.memory",
  "amdgpu.no.remote.memory.access",
  "amdgpu.ignore.denormal.mode",
];

export function upgradeFunctionMarkers(upgrade: Upgrade, fn: IrFunction): void {
  let set = fn.attributes.fn;
  if (set.isEmpty) return;
  const take = (name: string, rule: Rule): string | undefined => {
    const value = set.getString(name);
    if (value === undefined || !upgrade.applies(rule)) return undefined;
    set = withoutStrings(set, name);
    upgrade.applied(rule, fn.sourceOffset);
    return value;
  };

  const align = set.get("align");
  if (align !== undefined) {
    fn.align ||= Number(align.value);
    set = set.without("align");
    upgrade.applied(functionAlignment, fn.sourceOffset);
  }
  fn.section = take("implicit-section-name", implicitSection) ?? fn.section;
  if (!fn.isDeclaration && take("amdgpu-unsafe-fp-atomics", unsafeAtomics) === "true") markUnsafeAtomics(fn);
  if (set !== fn.attributes.fn) fn.attributes = fn.attributes.withSet("fn", set);
}

function markUnsafeAtomics(fn: IrFunction): void {
  for (const instruction of fn.instructions()) {
    if (instruction.opcode !== "atomicrmw" || !instruction.operation.startsWith("f")) continue;
    for (const kind of UNSAFE_ATOMIC_KINDS) instruction.setMetadata(kind, fn.module.tuple([]));
  }
}
