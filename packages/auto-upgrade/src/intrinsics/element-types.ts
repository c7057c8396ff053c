import { attribute } from "@wyrm/ir-core";
import { elementTypeIndex } from "@wyrm/ir-core/internal";
import type { Rule, Upgrade } from "../rule.ts";
import { calleeIndexOf } from "./statepoints.ts";

export const elementTypeRule: Rule = {
  id: "intrinsic-element-types",
  release: 15,
  change:
    "Statepoints, `llvm.preserve.*.access.index` and Arm's exclusive loads and stores no longer learn a type from their pointer.",
  action: "The pointee moves to an `elementtype` attribute.",
};

/** Saves the pointees that intrinsics depend on. It must run while pointers are still typed. */
export function notePointeesOfIntrinsics(upgrade: Upgrade): void {
  for (const fn of upgrade.module.functions) {
    if (!fn.isIntrinsic) continue;
    const isStatepoint = fn.name.startsWith("llvm.experimental.gc.statepoint");
    if (!isStatepoint && elementTypeIndex(fn.name) < 0) continue;
    for (const call of upgrade.callsTo(fn)) {
      const index = isStatepoint ? calleeIndexOf(call) : elementTypeIndex(fn.name);
      const type = call.functionType.parameters[index];
      if (type?.kind !== "pointer" || type.pointee === null) continue;
      if (call.attributes.parameter(index).has("elementtype")) continue;
      call.attributes = call.attributes.with(index, attribute("elementtype", type.pointee));
      upgrade.applied(elementTypeRule, call.sourceOffset);
    }
  }
}
