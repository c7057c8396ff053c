export { attachmentChecker } from "./attachments.ts";
export { operationProblem } from "./operations.ts";
export { isFloatingPointData, isSized } from "./type-traits.ts";
export { functionVerifier } from "./verify-module.ts";
