import type { Module, ModulePass } from "@wyrm/ir-core";
import type { Pipeline } from "@wyrm/transforms";
import { gcLowering } from "./roots/barriers.ts";
import { shadowStackLowering } from "./roots/shadow-stack.ts";
import { POLL, placeSafepoints } from "./statepoints/place-safepoints.ts";
import { rewriteStatepoints } from "./statepoints/rewrite.ts";

/** Every pass of this package, by its name. */
export const gcPasses: {
  readonly "gc-lowering": ModulePass;
  readonly "shadow-stack-gc-lowering": ModulePass;
  readonly "place-safepoints": ModulePass;
  readonly "rewrite-statepoints-for-gc": ModulePass;
} = {
  "gc-lowering": gcLowering,
  "shadow-stack-gc-lowering": shadowStackLowering,
  "place-safepoints": placeSafepoints,
  "rewrite-statepoints-for-gc": rewriteStatepoints,
};

/** Whether any function names a strategy. */
export function usesGc(module: Module): boolean {
  return module.functions.some(({ gc }) => gc !== "");
}

/**
 * `optimization`, with all that this module's strategies need before code generation: barriers first, so that they are
 * optimised, and roots last. Safepoints are placed if the module defines `gc.safepoint_poll`.
 */
export function gcPipeline(module: Module, optimization: Pipeline = []): Pipeline {
  const poll = module.getFunction(POLL);
  if (poll === null || poll.isDeclaration)
    return [gcLowering, ...optimization, shadowStackLowering, rewriteStatepoints];
  // Nothing calls the poll yet, so the optimiser would delete a local one.
  const { linkage } = poll;
  const keep: ModulePass = {
    ...gcLowering,
    run(_, context) {
      poll.linkage = "external";
      return gcLowering.run(module, context);
    },
  };
  const place: ModulePass = {
    ...placeSafepoints,
    run(_, context) {
      poll.linkage = linkage;
      return placeSafepoints.run(module, context);
    },
  };
  return [keep, ...optimization, shadowStackLowering, place, rewriteStatepoints];
}
