export { type CodeFormat, type Compiled, type CompileOptions, compile } from "./compile.ts";
export { createModule } from "./create-module.ts";
export { type Graph, type GraphKind, graphsOf } from "./graphs.ts";
export { type Input, type LoadedModule, type LoadOptions, loadModule } from "./load.ts";
export { type Level, type OptimizeOptions, optimize } from "./optimize.ts";
export type { Report } from "./report.ts";
export { formatReport } from "./report-text.ts";
export { type Ran, type RunOptions, run } from "./run.ts";
export { type OutputFormat, type Upgraded, type UpgradeOptions, upgrade } from "./upgrade.ts";
