import { IrError, type Module, verifyModule } from "@wyrm/ir-core";
import { type Pipeline, parsePipeline, pipelines, type RunOptions, runPipeline } from "@wyrm/transforms";
import { loadModule } from "./load.ts";
import { emitModule, type OutputFormat, type Upgraded, type UpgradeOptions } from "./upgrade.ts";

/** What to run, and what to write. */
export interface OptimizeOptions<Format extends OutputFormat = OutputFormat>
  extends UpgradeOptions<Format>,
    Omit<RunOptions, "isVerified"> {
  /** A pipeline, or its text as `-passes=` takes it. The default is `default<O2>`. */
  readonly passes?: Pipeline | string;
}

/** Upgrades IR of any era, optimises it and verifies the result. It throws what `loadModule` and `runPipeline` do. */
export function optimize<Format extends OutputFormat = "ll">(
  input: Uint8Array | string,
  options: OptimizeOptions<Format> = {},
): Upgraded<Format> {
  const { passes = pipelines.O2 } = options;
  const pipeline = typeof passes === "string" ? parsePipeline(passes) : passes;
  const { module, warnings, report } = loadModule(input, options);
  optimizeLoaded(module, pipeline, options);
  return { output: emitModule(module, options.emit), warnings, report };
}

/** Takes a verified module, and leaves one. */
export function optimizeLoaded(module: Module, pipeline: Pipeline, options: RunOptions): void {
  runPipeline(module, pipeline, { ...options, isVerified: true });
  const [fault] = pipeline.length === 0 ? [] : verifyModule(module);
  if (fault === undefined) return;
  throw new IrError("internal", fault.at, `a pass left invalid IR (-verify-each names it): ${fault.problem}`);
}
