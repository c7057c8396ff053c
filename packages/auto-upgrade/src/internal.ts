/** What `@wyrm/migrate` needs beyond the public API. */
export { removalOf } from "./constants/rules.ts";
export { withOpaqueSuffixes } from "./intrinsics/mangling.ts";
export { type SourceUpgradeOptions, upgradeSource } from "./upgrade-source.ts";
