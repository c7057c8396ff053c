export { restoreGcStrategies } from "./globals/gc-carriers.ts";
export { type LinkOptions, linkModules } from "./linker/link-modules.ts";
export { passes } from "./pass-table.ts";
export { exportStock } from "./passes/export-stock.ts";
export { internalizeExcept } from "./passes/internalize.ts";
export { parsePipeline } from "./runner/parse-pipeline.ts";
export { pipelines } from "./runner/pipelines.ts";
export {
  type BottomUp,
  type Pipeline,
  type Remark,
  type RunOptions,
  runPipeline,
  type Step,
} from "./runner/run-pipeline.ts";
