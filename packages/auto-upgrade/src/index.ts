export type { Rule, UpgradeListener } from "./rule.ts";
export { rules } from "./rule-table.ts";
export { type UpgradeOptions, upgradeModule } from "./upgrade-module.ts";
