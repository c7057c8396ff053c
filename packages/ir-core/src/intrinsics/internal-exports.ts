export { elementTypeIndex } from "./checks/memory.ts";
export { findIntrinsic, intrinsicNames, isTargetIntrinsic } from "./lookup.ts";
export { mangleType } from "./mangling.ts";
export type { Intrinsic } from "./notation.ts";
export { sameAddressOperand, stripPointerCasts } from "./pointer-casts.ts";
export { intrinsicCallProblem, intrinsicDeclarationProblem } from "./problems.ts";
export { intrinsicAttributes, intrinsicSignature, matchIntrinsic } from "./signatures.ts";
