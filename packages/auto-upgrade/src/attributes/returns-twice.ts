import { returnsTwiceByName } from "@wyrm/ir-core/internal";
import type { Rule, Upgrade } from "../rule.ts";

export const returnsTwice: Rule = {
  id: "returns-twice",
  release: 3.1,
  change: "`setjmp`, `vfork` and their like are known by the attribute `returns_twice`, and no longer by name.",
  action: "Their declarations get the attribute, so that callers are not optimised wrongly. `--like-llvm` adds none.",
};

export function markReturnsTwice(upgrade: Upgrade): void {
  if (upgrade.likeLlvm || upgrade.module.origin.earliest >= returnsTwice.release) return;
  for (const fn of upgrade.module.functions) {
    if (!fn.isDeclaration || !returnsTwiceByName(fn.name) || fn.attributes.fn.has("returns_twice")) continue;
    fn.attributes = fn.attributes.with("fn", "returns_twice");
    upgrade.applied(returnsTwice, fn.sourceOffset);
  }
}
