/** What Wyrm's other packages need beyond the public API. */
export { componentsOf } from "./call-graph.ts";
export {
  ANY_EFFECT,
  ANY_READ,
  ANY_WRITE,
  effectsOfCall,
  effectsOn,
  hasArgumentAttribute,
  hasCallAttribute,
  type MemoryEffects,
  returnsTwice,
  statedEffectsOf,
} from "./calls.ts";
export { addressOf } from "./memory/address.ts";
export { capturesOf, passesPointerOn } from "./memory/captures.ts";
export { mayCover } from "./memory/heaps.ts";
export { accessSizeOf } from "./memory/location.ts";
export { isIdentifiedObject, isLocalObject, objectsOf } from "./memory/objects.ts";
export { claimsConstantMemory, generalTagsOf } from "./memory/tbaa.ts";
export {
  fixedSizeOf,
  type Gep,
  type GepParts,
  gepPartsOf,
  hasGepFlag,
  isGep,
  objectSizeOf,
} from "./values/addresses.ts";
export { alignAfter } from "./values/alignment.ts";
export { isNullValid } from "./values/facts.ts";
export { maskOf, significantBits, trailingOnes, uniformIntOf } from "./values/integers.ts";
export { type Bounds, boundsOf, fullRange, mayOverflow, uniteRanges } from "./values/range.ts";
export { mayFree } from "./values/speculation.ts";
export { mayCreatePoison } from "./values/well-defined.ts";
