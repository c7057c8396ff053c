export { AliasAnalysis, aliases } from "./aliases.ts";
export { type CaptureOptions, mayBeCaptured } from "./captures.ts";
export { heapEffectsOfCall } from "./heaps.ts";
export { destinationOf, type Location, locationOf, sourceOf } from "./location.ts";
export { type InstructionAccess, type MemoryPhi, MemorySsa, type MemoryState, memorySsa } from "./memory-ssa.ts";
export { type AliasResult, type AliasRule, addAliasRule } from "./rule.ts";
