export { Builder } from "./builder.ts";
export type { BuilderBase } from "./builder-base.ts";
export { cloneBlocks, cloneFunction } from "./clone.ts";
export { type CompileUnitOptions, DebugInfoBuilder, type LocalScope, type SourceEntity } from "./debug-info-builder.ts";
export type {
  AccessOptions,
  AllocaOptions,
  BuildOptions,
  CallOptions,
  CompareExchangeOptions,
  IntrinsicOptions,
  LoadOptions,
  Operand,
  PointeeOptions,
} from "./options.ts";
