import { passes } from "../pass-table.ts";
import type { BottomUp, Pipeline } from "./run-pipeline.ts";

const { adce, dse, globaldce, globalopt, gvn, inline, instcombine, licm, memcpyopt, sccp, simplifycfg, sroa } = passes;
const {
  "always-inline": alwaysInline,
  "early-cse": earlyCse,
  "function-attrs": functionAttrs,
  "infer-heaps": inferHeaps,
  "loop-rotate": loopRotate,
  "loop-unroll-full": loopUnrollFull,
} = passes;

/**
 * Each function is made small before its callers decide whether to inline it. The passes before that walk only bring
 * constant arguments to light. Heaps are inferred before simplification too, since speculation drops tags.
 */
function aroundInlining(simplification: BottomUp["passes"]): Pipeline {
  const walk: BottomUp = {
    unit: "bottom-up",
    passes: [inferHeaps, inline, ...simplification, functionAttrs, inferHeaps],
  };
  return [simplifycfg, sroa, globalopt, globaldce, walk, alwaysInline, globalopt, globaldce];
}

const local = [sroa, earlyCse, simplifycfg];
const loops = [loopRotate, licm, loopUnrollFull, sroa];
const redundancy = [gvn, memcpyopt, sccp];
const cleanUp = [adce, simplifycfg];

/** The standard pipelines, by level of optimisation. */
export const pipelines: { readonly O0: Pipeline; readonly O1: Pipeline; readonly O2: Pipeline } = {
  O0: [alwaysInline],
  O1: aroundInlining([...local, instcombine, ...cleanUp]),
  O2: aroundInlining([...local, ...loops, ...redundancy, instcombine, dse, ...cleanUp, sroa]),
};
