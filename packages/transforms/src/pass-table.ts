import type { Pass } from "@wyrm/ir-core";
import { adce } from "./passes/adce.ts";
import { byteOffsets } from "./passes/byte-offsets.ts";
import { dse } from "./passes/dse.ts";
import { earlyCse } from "./passes/early-cse.ts";
import { afterExpansion, expandNoAlias } from "./passes/expand-noalias.ts";
import { exportHeaps } from "./passes/export-heaps.ts";
import { exportStockPass } from "./passes/export-stock.ts";
import { functionAttrs } from "./passes/function-attrs.ts";
import { globaldce } from "./passes/globaldce.ts";
import { globalopt } from "./passes/globalopt.ts";
import { gvn } from "./passes/gvn.ts";
import { inferHeaps } from "./passes/infer-heaps.ts";
import { alwaysInline, inline } from "./passes/inline.ts";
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
import { stripHints } from "./passes/strip-hints.ts";

/** Every built-in pass, by its name. */
export const passes = {
  adce,
  "always-inline": alwaysInline,
  "byte-offsets": byteOffsets,
  dse: afterExpansion(dse),
  "early-cse": afterExpansion(earlyCse),
  "expand-noalias": expandNoAlias,
  "export-heaps": exportHeaps,
  "export-stock": exportStockPass,
  "function-attrs": functionAttrs,
  globaldce,
  globalopt,
  gvn: afterExpansion(gvn),
  "infer-heaps": inferHeaps,
  inline,
  instcombine: afterExpansion(instcombine),
  instsimplify,
  internalize,
  lcssa,
  licm: afterExpansion(licm),
  "loop-rotate": afterExpansion(loopRotate),
  "loop-simplify": loopSimplify,
  "loop-unroll-full": afterExpansion(loopUnrollFull),
  mem2reg,
  memcpyopt: afterExpansion(memcpyopt),
  sccp,
  simplifycfg,
  sroa,
  "strip-hints": stripHints,
} as const satisfies Record<string, Pass>;
