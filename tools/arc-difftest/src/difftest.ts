/** Compares what programs do before and after optimisation. */
import { arcPasses } from "@wyrm/arc";
import { IrError, type Module } from "@wyrm/ir-core";
import { parseModule, printModule } from "@wyrm/ir-text";
import { toolText } from "@wyrm/testing/commands";
import { type Pipeline, runPipeline } from "@wyrm/transforms";
import type { Outcome, Toolchain, Watcher } from "./toolchain.ts";

export const buildNames = ["optimized", "llvm-first", "llvm-last", "address", "thread"] as const;
export type BuildName = (typeof buildNames)[number];

export interface Comparison {
  /** A module from the generator. */
  readonly text: string;
  readonly seeds: readonly number[];
  readonly pipeline: Pipeline;
  readonly builds: readonly BuildName[];
  /** Told of the statistics of the `optimized` build. */
  readonly onStatistic?: (pass: string, statistic: string, amount: number) => void;
}

export interface Failure {
  readonly seed: number;
  readonly build: BuildName | "reference";
  readonly problem: string;
}

/** Sanitizers' attributes would hold LLVM back. */
function optimizeWithLlvm(text: string): string {
  return toolText("opt-22", ["-O2", "-S"], text.replaceAll(/\bsanitize_(address|thread)\b/g, ""));
}

function problemWith(found: Outcome, expected: Outcome): string | null {
  if (found.output === null) return found.problem;
  if (expected.output === null) return null;
  if (found.output !== expected.output) return `the output differs\n-${expected.output}\n+${found.output}`;
  return found.leaked > expected.leaked ? `${found.leaked} objects leak, and not ${expected.leaked}` : null;
}

/** Builds and runs a module unoptimised, and in each way that is asked for. */
export function compare({ text, seeds, pipeline, builds, onStatistic }: Comparison, toolchain: Toolchain): Failure[] {
  const expected = toolchain.run(text, seeds.length, "checking");
  const failures: Failure[] = [];
  const note = (build: Failure["build"], outcomes: readonly Outcome[]): void => {
    for (const [index, found] of outcomes.entries()) {
      const isJudged = build === "reference" || expected[index]!.output !== null;
      const problem = isJudged ? problemWith(found, expected[index]!) : null;
      if (problem !== null) failures.push({ seed: seeds[index]!, build, problem });
    }
  };
  const check = (build: BuildName, watcher: Watcher, make: () => string): void => {
    if (!builds.includes(build)) return;
    try {
      note(build, toolchain.run(make(), seeds.length, watcher));
    } catch (error) {
      // One program spoils the build of all. The message names one of its functions.
      const seed = error instanceof IrError ? /@p(\d+)/.exec(error.message)?.[1] : undefined;
      if (seed === undefined) throw error;
      failures.push({ seed: Number(seed), build, problem: (error as IrError).message });
    }
  };
  const optimize = (source: string, counts: boolean): Module => {
    const module = parseModule(source);
    runPipeline(module, pipeline, counts && onStatistic ? { onStatistic } : {});
    return module;
  };
  let optimized: string | undefined;
  let lowered: string | undefined;
  const optimizedText = (): string => (optimized ??= printModule(optimize(text, true)));
  // Only inline lowering makes the plain arithmetic that a sanitizer must see.
  const loweredText = (): string => {
    if (lowered !== undefined) return lowered;
    const module = parseModule(optimizedText());
    runPipeline(module, [arcPasses["rc-lower-inline"], arcPasses["rc-runtime"]]);
    lowered = printModule(module);
    return lowered;
  };

  note("reference", expected);
  check("optimized", "checking", optimizedText);
  check("llvm-first", "checking", () => printModule(optimize(optimizeWithLlvm(text), false)));
  check("llvm-last", "checking", () => optimizeWithLlvm(optimizedText()));
  check("address", "address", loweredText);
  check("thread", "thread", loweredText);
  return failures;
}
