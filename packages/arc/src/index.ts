export type { FieldType, ObjectType, TypeOptions } from "./builder/object-type.ts";
export {
  type ParameterType,
  RcBuilder,
  type RcStyle,
  type ResultType,
  type Signature,
  type SlotOptions,
} from "./builder/rc-builder.ts";
export type { OperationName } from "./model/operations.ts";
export { usesArc } from "./passes/import.ts";
export { arcPasses, arcPipeline } from "./passes/pipelines.ts";
export { linkRuntime, type RuntimeOptions, runtimeModule } from "./runtime/link.ts";
