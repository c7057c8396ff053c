import type { AnyCallInstruction } from "@wyrm/ir-core";
import { mayPredate } from "../era.ts";
import type { Rule, Upgrade } from "../rule.ts";

export const attachedCalls: Rule = {
  id: "empty-attached-call",
  release: 14,
  change: 'A `"clang.arc.attachedcall"` bundle must name the function to call.',
  action: "One with no operand only marked a chance to optimise, and is removed.",
};

export function dropEmptyBundles(upgrade: Upgrade, call: AnyCallInstruction): void {
  const { bundles } = call;
  const kept = bundles.filter(({ tag, values }) => tag !== "clang.arc.attachedcall" || values.length > 0);
  if (kept.length === bundles.length || !mayPredate(upgrade.module, attachedCalls.release)) return;
  call.bundles = kept;
  upgrade.applied(attachedCalls, call.sourceOffset);
}
