/** Optimises and runs programs that are given as text. */
import type { Module } from "@wyrm/ir-core";
import { parseModule, printModule } from "@wyrm/ir-text";
import { runTool } from "@wyrm/testing";
import { parsePipeline, type RunOptions, runPipeline } from "@wyrm/transforms";
import { expect } from "vitest";
import { arcPasses, linkRuntime } from "../src/index.ts";

export function optimize(source: string, passes: string, fileName = "test.ll", options: RunOptions = {}): Module {
  const module = parseModule(source, { fileName });
  const statistics: string[] = [];
  const onStatistic = (_: string, statistic: string): void => void statistics.push(statistic);
  runPipeline(module, parsePipeline(passes, Object.values(arcPasses)), { verifyEach: true, onStatistic, ...options });
  expect(statistics).not.toContain("functions that no longer verify");
  return module;
}

export interface Outcome {
  readonly status: number | null;
  readonly output: string;
  readonly errors: string;
  /** What the checking runtime reports at exit. */
  readonly counts: Record<string, number>;
}

/** Runs `@main` with the checking runtime. */
export function execute(source: string): Outcome {
  const module = parseModule(source);
  linkRuntime(module, { checking: true });
  const { status, stdout, stderr } = runTool("lli-22", ["-O0"], printModule(module));
  const counts = Object.fromEntries([...stderr.matchAll(/(\w+)=(\d+)/g)].map(([, key, count]) => [key, Number(count)]));
  return { status, output: stdout.toString(), errors: stderr, counts };
}
