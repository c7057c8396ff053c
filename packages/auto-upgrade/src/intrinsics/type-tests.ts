/** Bit sets, the first form of the type metadata behind control-flow integrity. */
import { type Attachment, constantInt, type GlobalObject, isConstant, isNode } from "@wyrm/ir-core";
import { stripPointerCasts } from "@wyrm/ir-core/internal";
import type { Upgrade } from "../rule.ts";
import { type Rewrite, retarget } from "./editing.ts";

export const bitSetTests: Rewrite = {
  rule: {
    id: "type-tests",
    release: 3.9,
    change: "`llvm.bitset.test` and `!llvm.bitsets` gave way to `llvm.type.test` and `!type` attachments.",
    action: "Calls take the new name, and each member of a bit set gets an attachment.",
  },
  names: /^bitset\.test$/,
  isUnknownToLlvm: true,
  rewrite: (call) => retarget(call, "llvm.type.test", call.arguments),
};

/** Turns each `!{id, global, offset}` of `!llvm.bitsets` into `!type !{offset, id}` on the global. */
export function upgradeBitSets(upgrade: Upgrade): void {
  const { module } = upgrade;
  if (upgrade.likeLlvm) return;
  const added = new Map<GlobalObject, Attachment[]>();
  for (const entry of module.namedMetadata.get("llvm.bitsets") ?? []) {
    const [id, member, offset] = isNode(entry, "tuple") ? entry.elements : [];
    // A member that was optimized away left a null behind.
    if (member === null) continue;
    const global = isConstant(member) ? stripPointerCasts(member) : null;
    if (
      !id ||
      (global?.kind !== "variable" && global?.kind !== "function") ||
      !isConstant(offset) ||
      offset.kind !== "int"
    ) {
      upgrade.refuse("invalid", "an entry of !llvm.bitsets needs an id, a global and an offset", entry.sourceOffset);
    }
    const attachments = added.get(global) ?? [...global.attachments];
    attachments.push({ kind: "type", node: module.tuple([constantInt(module.context.i64, offset.unsigned), id]) });
    added.set(global, attachments);
    global.attachments = attachments;
    upgrade.applied(bitSetTests.rule, entry.sourceOffset);
  }
  module.namedMetadata.delete("llvm.bitsets");
}
