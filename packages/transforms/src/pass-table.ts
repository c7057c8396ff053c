import type { Pass } from "@wyrm/ir-core";
import { adce } from "./passes/adce.ts";
import { byteOffsets } from "./passes/byte-offsets.ts";
import { dse } from "./passes/dse.ts";
import { earlyCse } from "./passes/early-cse.ts";
import { exportHeaps } from "./passes/export-heaps.ts";
import { functionAttrs } from "./passes/function-attrs.ts";
import { globaldce } from "./passes/globaldce.ts";
import { globalopt } from "./passes/globalopt.ts";
import { gvn } from "./passes/gvn.ts";
import { inline } from "./passes/inline.ts";
import { instcombine } from "./passes/instcombine.ts";
import { instsimplify } from "./passes/instsimplify.ts";
import { internalize } from "./passes/internalize.ts";
import { lcssa } from "./passes/lcssa.ts";
import { licm } from "./passes/licm.ts";
import { loopRotate } from "./passes/loop-rotate.ts";
import { loopSimplify } from "./passes/loop-simplify.ts";
import { loopUnrollFull } from "./passes/loop-unroll-full.ts";
import { mem2reg } from "./passes/mem2reg.ts";
import { memcpyopt } from "./passes/memcpyopt.ts";
import { sccp } from "./passes/sccp.ts";
import { simplifycfg } from "./passes/simplifycfg.ts";
import { sroa } from "./passes/sroa.ts";

/** Every built-in pass, by its name. */
export const passes = {
  adce,
  "byte-offsets": byteOffsets,
  dse,
  "early-cse": earlyCse,
  "export-heaps": exportHeaps,
  "function-attrs": functionAttrs,
  globaldce,
  globalopt,
  gvn,
  inline,
  instcombine,
  instsimplify,
  internalize,
  lcssa,
  licm,
  "loop-rotate": loopRotate,
  "loop-simplify": loopSimplify,
  "loop-unroll-full": loopUnrollFull,
  mem2reg,
  memcpyopt,
  sccp,
  simplifycfg,
  sroa,
} as const satisfies Record<string, Pass>;
