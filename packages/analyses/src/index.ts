export { BlockOrder, blockOrder } from "./block-order.ts";
export { CallGraph, callGraph } from "./call-graph.ts";
export { intrinsicOf } from "./calls.ts";
export { type DominanceFrontiers, dominanceFrontiers, dominators } from "./dominators.ts";
export {
  alwaysContinues,
  hasSideEffects,
  isRemovable,
  isSimpleAccess,
  mayReadMemory,
  mayThrow,
  mayWriteMemory,
  willReturn,
} from "./effects.ts";
export { type Liveness, type LiveSet, liveness } from "./flow/liveness.ts";
export { PostDominatorTree, postDominators } from "./flow/post-dominators.ts";
export { definitiveInitializerOf, hasExactDefinition, isDiscardable, isInterposable } from "./linkage.ts";
export { type Loop, type LoopForest, loops } from "./loops.ts";
export { type AliasAnalysis, aliases } from "./memory/aliases.ts";
export { type CaptureOptions, mayBeCaptured } from "./memory/captures.ts";
export { heapEffectsOfCall } from "./memory/heaps.ts";
export { destinationOf, type Location, locationOf, sourceOf } from "./memory/location.ts";
export {
  type InstructionAccess,
  type MemoryPhi,
  type MemorySsa,
  type MemoryState,
  memorySsa,
} from "./memory/memory-ssa.ts";
export { type AliasResult, type AliasRule, addAliasRule } from "./memory/rule.ts";
export { type Pointees, pointees } from "./pointees/pointees.ts";
export { type ConstantOffset, constantOffsetOf, underlyingObjectOf } from "./values/addresses.ts";
export { knownAlignOf } from "./values/alignment.ts";
export { factsOf, factsOfParameter, type ValueFacts } from "./values/facts.ts";
export { type KnownBits, knownBitsOf } from "./values/known-bits.ts";
export { isKnownNonZero } from "./values/non-zero.ts";
export type { ValueRange } from "./values/range.ts";
export { rangeOf } from "./values/ranges.ts";
export { isDereferenceable, isSafeToSpeculate } from "./values/speculation.ts";
export { isWellDefined } from "./values/well-defined.ts";
