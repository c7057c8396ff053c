export { type DowngradeOptions, downgradeModule } from "./downgrade-module.ts";
export type { DowngradeListener, Rule } from "./rule.ts";
export { rules } from "./rule-table.ts";
