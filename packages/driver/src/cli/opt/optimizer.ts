/** `wyrm opt`. */
import { IrError, type Module, type Pass } from "@wyrm/ir-core";
import { internalizeExcept, type Pipeline, parsePipeline, type Step } from "@wyrm/transforms";
import { furtherPasses, optimizeLoaded, standardPipeline } from "../../optimize.ts";
import { UsageError } from "../outcome.ts";
import { levelOf, type Optimization } from "../tasks.ts";
import type { Trace } from "./trace.ts";
import { tracingOptions } from "./tracer.ts";

interface Plan {
  /** Null for a standard one, which depends on the module. */
  readonly pipeline: Pipeline | null;
  readonly pluginPasses: readonly Pass[];
}

/** One run of the command has one task, so each thread plans once. */
let plan: Promise<Plan> | undefined;

/** Rejects if the task is wrong whatever the input. */
export function planFor(task: Optimization): Promise<Plan> {
  plan ??= makePlan(task);
  return plan;
}

async function makePlan({ passes, plugin = [], printAfter = [], ...task }: Optimization): Promise<Plan> {
  const plugins = plugin.length > 0 ? await (await import("./plugins.ts")).loadPlugins(plugin) : [];
  const pluginPasses = plugins.flatMap((it) => it.passes);
  const extras = [internalizeExcept(task.internalizePublicApiList ?? []), ...furtherPasses, ...pluginPasses];
  try {
    for (const name of printAfter) parsePipeline(name, extras);
    return { pipeline: passes === undefined ? null : parsePipeline(passes, extras), pluginPasses };
  } catch (error) {
    throw error instanceof IrError ? new UsageError(error.problem) : error;
  }
}

export async function optimizeAsAsked(module: Module, task: Optimization, trace: Trace): Promise<void> {
  const { pipeline, pluginPasses } = await planFor(task);
  const standard = task.O === undefined ? [] : standardPipeline(module, levelOf(task.O));
  const options = tracingOptions(module, task, trace);
  let hasPluginRun = false;
  const beforeStep = (step: Step): boolean => {
    const runs = options.beforeStep!(step);
    hasPluginRun ||= runs && pluginPasses.includes(step.pass);
    return runs;
  };
  try {
    optimizeLoaded(module, pipeline ?? standard, { ...options, beforeStep });
  } catch (error) {
    if (!hasPluginRun || !(error instanceof IrError) || error.kind !== "internal") throw error;
    // A plugin may have left anything behind, so even the failure of a later pass need not be our bug.
    throw new IrError("invalid", error.at, error.problem);
  }
}
