export { BlockOrder, blockOrder } from "./block-order.ts";
export { CallGraph, callGraph } from "./call-graph.ts";
export { intrinsicOf } from "./calls.ts";
export { DominanceFrontiers, dominanceFrontiers, dominators } from "./dominators.ts";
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
export * from "./flow/exports.ts";
export { definitiveInitializerOf, hasExactDefinition, isDiscardable, isInterposable } from "./linkage.ts";
export { type Loop, LoopForest, loops } from "./loops.ts";
export * from "./memory/exports.ts";
export * from "./values/exports.ts";
