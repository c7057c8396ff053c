export { fixedSizeOf, type Gep, type GepParts, gepPartsOf, hasGepFlag, isGep, objectSizeOf } from "./addresses.ts";
export { alignAfter } from "./alignment.ts";
export { isNullValid } from "./facts.ts";
export { maskOf, significantBits, trailingOnes, uniformIntOf } from "./integers.ts";
export { type Bounds, boundsOf, fullRange, mayOverflow, uniteRanges } from "./range.ts";
export { mayFree } from "./speculation.ts";
export { mayCreatePoison } from "./well-defined.ts";
