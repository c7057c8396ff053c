/**
 * Removes counting that no program can observe, keeping the order of drops and the result of each lock. Only objects of
 * quiet types may die at another time.
 *
 * Functions whose ownership verifies get E3 (`guarded-copies.ts`), E4 (`copy-to-move.ts`) and E5
 * (`borrow-inference.ts`). Then the whole module turns to plain operations, since the other rules do not keep the
 * contract that ownership operations make: E1 and E2 (`pairs/`), E5 again (`hoist-releases.ts`) and E6
 * (`known-count.ts`).
 * Cost: linear in the module, beside the points-to analysis. It may split edges and clone functions.
 */
import type { Change, Module, ModulePass, PassContext } from "@wyrm/ir-core";
import { removeUnreachableBlocks } from "@wyrm/transforms/internal";
import { lowerOwnership } from "../lower/ownership.ts";
import { mayChange } from "../model/eligibility.ts";
import { hidesOwnership, rcImport, usesArc } from "../passes/import.ts";
import { applyCountRules } from "./count-rules.ts";
import { applyOwnershipRules } from "./ownership-rules.ts";
import { Reasons } from "./reasons.ts";

export const rcElide: ModulePass = { name: "rc-elide", unit: "module", run: elide };

function elide(module: Module, context: PassContext): Change {
  if (!usesArc(module)) return "none";
  if (hidesOwnership(module)) rcImport.run(module, context);
  for (const fn of module.functions) if (mayChange(fn)) removeUnreachableBlocks(fn);
  context.analyses.invalidate(module, "cfg");
  const reasons = new Reasons();
  applyOwnershipRules(module, context, reasons);
  lowerOwnership(module);
  context.analyses.invalidate(module, "cfg");
  applyCountRules(module, context, reasons);
  return "cfg";
}
