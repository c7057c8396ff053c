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
  isMustTail,
  type MemoryEffects,
  returnsTwice,
  statedEffectsOf,
} from "./calls.ts";
export { isVolatile } from "./effects.ts";
export { addressOf } from "./memory/address.ts";
export { capturesOf, passesPointerOn } from "./memory/captures.ts";
export { mayCover } from "./memory/heaps.ts";
export { isAlloca, isIdentifiedObject, isLocalObject, objectsOf } from "./memory/objects.ts";
export { claimsConstantMemory, generalTagsOf } from "./memory/tbaa.ts";
export { InferredTypes } from "./pointees/pointees.ts";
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
export { signBitsOf } from "./values/sign-bits.ts";
export { mayFree, watchesLoads } from "./values/speculation.ts";
