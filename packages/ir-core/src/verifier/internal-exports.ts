export { attachmentChecker } from "./attachments.ts";
export { dwarfArgumentCountOf } from "./debug-expressions.ts";
export { type Dominance, dominanceOf, type Edges } from "./dominator-tree.ts";
export { unlistedUseBy } from "./heaps.ts";
export { elementsOf, moduleFlag } from "./metadata-queries.ts";
export { operationProblem } from "./operations.ts";
export { isFloatingPointData, isSized } from "./type-traits.ts";
export { functionVerifier } from "./verify-module.ts";
export { valueName } from "./wording.ts";
