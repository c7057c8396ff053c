export { DominatorTree } from "./dominator-tree.ts";
export type { Fault } from "./faults.ts";
export { stripDebugInfo } from "./strip-debug-info.ts";
export { verifyModule } from "./verify-module.ts";
