import { arcPasses, arcPipeline, usesArc } from "@wyrm/arc";
import { gcPasses } from "@wyrm/gc";
import { IrError, type Module, type Pass, verifyModule } from "@wyrm/ir-core";
import { type Pipeline, parsePipeline, passes, pipelines, type RunOptions, runPipeline } from "@wyrm/transforms";
import { type Input, loadInput } from "./input.ts";
import { emitModule, type OutputFormat, type Upgraded, type UpgradeOptions } from "./upgrade.ts";

/** How hard to optimise. */
export type Level = 0 | 1 | 2;

/** The passes that `-passes=` knows beside those of `@wyrm/transforms`. */
export const furtherPasses: readonly Pass[] = [...Object.values(arcPasses), ...Object.values(gcPasses)];

/** These can be believed when they say that they changed nothing. */
const builtIn: ReadonlySet<Pass> = new Set(Object.values(passes));

/** What to run, and what to write. */
export interface OptimizeOptions<Format extends OutputFormat = OutputFormat>
  extends UpgradeOptions<Format>,
    Omit<RunOptions, "isVerified"> {
  /** Picks a standard pipeline, as `-O` does. The default is 2. */
  readonly level?: Level;
  /** A pipeline to run in place of that one, or its text as `-passes=` takes it. */
  readonly passes?: Pipeline | string;
}

/** Upgrades IR of any era, optimises it and verifies the result. It throws what `loadModule` and `runPipeline` do. */
export function optimize<Format extends OutputFormat = "ll">(
  input: Input,
  options: OptimizeOptions<Format> = {},
): Upgraded<Format> {
  const pipeline = typeof options.passes === "string" ? parsePipeline(options.passes, furtherPasses) : options.passes;
  const loaded = loadInput(input, options);
  optimizeLoaded(loaded.module, pipeline ?? standardPipeline(loaded.module, options.level ?? 2), options);
  return emitModule(loaded, options);
}

export function standardPipeline(module: Module, level: Level): Pipeline {
  return level > 0 && usesArc(module) ? arcPipeline(`O${level}`) : pipelines[`O${level}`];
}

/** Takes a verified module, and leaves one. */
export function optimizeLoaded(module: Module, pipeline: Pipeline, options: RunOptions): void {
  let isChanged = false;
  const afterStep: RunOptions["afterStep"] = (step, change) => {
    isChanged ||= change !== "none" || !builtIn.has(step.pass);
    options.afterStep?.(step, change);
  };
  runPipeline(module, pipeline, { ...options, afterStep, isVerified: true });
  const [fault] = isChanged ? verifyModule(module) : [];
  if (fault === undefined) return;
  throw new IrError("internal", fault.at, `a pass left invalid IR (-verify-each names it): ${fault.problem}`);
}
