/** The passes by name, and the order in which they run. */
import type { ModulePass } from "@wyrm/ir-core";
import { type Pipeline, passes, pipelines, runPipeline } from "@wyrm/transforms";
import { rcElide } from "../elide/elide.ts";
import { rcLocalize } from "../localize/localize.ts";
import { rcLower, rcLowerInline } from "../lower/lower.ts";
import { objcArc } from "../objc/objc-arc.ts";
import { rcImport, usesArc } from "./import.ts";
import { rcRuntime, rcRuntimeChecking, rcRuntimeLogging, rcRuntimeMalloc } from "./runtime.ts";
import { rcVerify, rcVerifyUnoptimized } from "./verify.ts";

/** What follows simplification: make counts nonshared, remove them, and drop what that left unused. */
const counting: readonly ModulePass[] = [rcLocalize, rcElide, passes.globaldce];

/**
 * Imports, verifies, simplifies, localizes and elides, as one pass. Of the operations it leaves only plain ones, so any
 * runtime that defines those can run the result.
 */
const rcOpt: ModulePass = {
  name: "rc-opt",
  unit: "module",
  run(module, context) {
    if (!usesArc(module)) return "none";
    rcVerifyUnoptimized.run(module, context);
    runPipeline(module, pipelines.O2, { isVerified: true });
    context.analyses.invalidate(module, "cfg");
    for (const pass of counting) context.analyses.invalidate(module, pass.run(module, context));
    return "cfg";
  },
};

/** Every pass of this package, by its name. */
export const arcPasses = {
  "objc-arc": objcArc,
  "rc-import": rcImport,
  "rc-verify": rcVerify,
  "rc-localize": rcLocalize,
  "rc-elide": rcElide,
  "rc-opt": rcOpt,
  "rc-lower": rcLower,
  "rc-lower-inline": rcLowerInline,
  "rc-runtime": rcRuntime,
  "rc-runtime-malloc": rcRuntimeMalloc,
  "rc-runtime-checking": rcRuntimeChecking,
  "rc-runtime-logging": rcRuntimeLogging,
} as const satisfies Record<string, ModulePass>;

/**
 * What takes the place of a standard pipeline for a module that {@link usesArc}. It leaves calls of the runtime, and
 * does not link that in. At `O0` it verifies ownership and lowers, but removes no count.
 */
export function arcPipeline(level: "O0" | "O1" | "O2"): Pipeline {
  if (level === "O0") return [rcVerifyUnoptimized, ...pipelines.O0, rcLower];
  const standard = pipelines[level];
  return [rcVerifyUnoptimized, ...standard, ...counting, rcLowerInline, ...standard];
}
