import type { Upgrade } from "../rule.ts";
import { upgradeDebugInfo } from "./debug/upgrade-debug-info.ts";
import { upgradeHints } from "./hints.ts";
import { upgradeModuleFlags } from "./module-flags.ts";
import { upgradeNvvmAnnotations } from "./nvvm-annotations.ts";

export { metadataRules } from "./rules.ts";

export function upgradeMetadata(upgrade: Upgrade): void {
  upgradeModuleFlags(upgrade);
  upgradeNvvmAnnotations(upgrade);
  upgradeHints(upgrade);
  upgradeDebugInfo(upgrade);
}
