export { gcPasses, gcPipeline, usesGc } from "./pipeline.ts";
export { type Barriers, gcLoweringWith } from "./roots/barriers.ts";
export {
  type LiveOut,
  readStackMaps,
  type StackMapFunction,
  type StackMapLocation,
  type StackMapRecord,
  type StatepointRecord,
  statepointIn,
} from "./stack-maps.ts";
