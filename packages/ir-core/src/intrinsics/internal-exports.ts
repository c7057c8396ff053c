export { intrinsicSymbol } from "./declare.ts";
export { findIntrinsic, isTargetIntrinsic } from "./lookup.ts";
export { mangleType } from "./mangling.ts";
export type { Intrinsic } from "./notation.ts";
export { intrinsicCallProblem, intrinsicDeclarationProblem } from "./problems.ts";
export { intrinsicAttributes, intrinsicSignature, matchIntrinsic } from "./signatures.ts";
