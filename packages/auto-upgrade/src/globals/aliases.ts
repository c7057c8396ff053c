/** Until LLVM 3.5 an alias was an assignment that the assembler resolved, so it could name any symbol. */
import type { Constant, GlobalAlias, GlobalValue } from "@wyrm/ir-core";
import { replaceGlobals } from "@wyrm/ir-core/internal";
import { seemsToPredate } from "../era.ts";
import type { Rule, Upgrade } from "../rule.ts";

export const aliasedDeclarations: Rule = {
  id: "alias-of-declaration",
  release: 3.5,
  change: "An alias must name a definition.",
  action:
    "An alias of a declaration never defined a symbol. It is removed and its users name the declaration, with a " +
    "warning unless it was local.",
};

export const aliasedWeakAliases: Rule = {
  id: "alias-of-weak-alias",
  release: 3.5,
  change: "An alias cannot name another alias that the linker may replace.",
  action: "It names what that alias names, which is where the assembler made it point.",
};

export function upgradeAliases(upgrade: Upgrade): void {
  const { module } = upgrade;
  if (module.aliases.length === 0 || !seemsToPredate(module, aliasedDeclarations.release)) return;
  const targets = targetsOf(module.aliases);
  const removed = new Map<GlobalValue, Constant>();
  for (const alias of module.aliases) {
    const target = targets.get(alias)!;
    const { aliasee, sourceOffset } = alias;
    if (target === null || target.type !== alias.type) continue;
    if (isDefinedElsewhere(target) && alias.linkage !== "available_externally") {
      removed.set(alias, target);
      upgrade.applied(aliasedDeclarations, sourceOffset);
      upgrade.dropped(aliasedDeclarations, "aliases of declarations", !alias.hasLocalLinkage, sourceOffset);
    } else if (aliasee.kind === "alias" && (aliasee.linkage === "weak" || aliasee.linkage === "linkonce")) {
      alias.aliasee = target;
      upgrade.applied(aliasedWeakAliases, sourceOffset);
    }
  }
  if (removed.size > 0) replaceGlobals(removed, module);
  for (const alias of removed.keys()) alias.remove();
}

function isDefinedElsewhere(target: Constant): boolean {
  if (target.kind !== "function" && target.kind !== "variable") return false;
  return target.isDeclaration || target.linkage === "available_externally";
}

/** What is at the end of each chain of aliases; null for a cycle. */
function targetsOf(aliases: readonly GlobalAlias[]): Map<GlobalAlias, Constant | null> {
  const targets = new Map<GlobalAlias, Constant | null>();
  for (const start of aliases) {
    const chain: GlobalAlias[] = [];
    let at: Constant = start;
    for (; at.kind === "alias" && !targets.has(at); at = at.aliasee) {
      targets.set(at, null);
      chain.push(at);
    }
    const target = at.kind === "alias" ? targets.get(at)! : at;
    for (const alias of chain) targets.set(alias, target);
  }
  return targets;
}
