export { passes } from "./pass-table.ts";
export {
  type BottomUp,
  type Pipeline,
  type Remark,
  type RunOptions,
  runPipeline,
  type Step,
} from "./runner/run-pipeline.ts";
