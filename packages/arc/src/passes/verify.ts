/**
 * Checks ownership, and refuses a module that breaks the rules. The verifier follows values and not memory, so stack
 * slots are promoted first, in `optnone` functions too. Cost: that of `sroa` and of the verifier.
 */

import type { Change, IrFunction, Module, ModulePass, PassContext } from "@wyrm/ir-core";
import { passes } from "@wyrm/transforms";
import { silentContext } from "@wyrm/transforms/internal";
import { refusal } from "../model/refusal.ts";
import { usesOwnership, verifyOwnership } from "../ownership/verify.ts";
import { rcImport } from "./import.ts";
import { wasOptimized } from "./optimized.ts";

export const rcVerify: ModulePass = {
  name: "rc-verify",
  unit: "module",
  run: (module, context) => verify(module, context, () => true),
};

/** An optimiser may leave correct code that does not verify. `rc-elide` then uses only the rules that need no ownership. */
export const rcVerifyUnoptimized: ModulePass = {
  name: "rc-verify-unoptimized",
  unit: "module",
  run: (module, context) => verify(module, context, (fn) => !wasOptimized(fn)),
};

function verify(module: Module, context: PassContext, isHeldToRules: (fn: IrFunction) => boolean): Change {
  if (rcImport.run(module, context) === "none") return "none";
  context.analyses.invalidate(module, "cfg");
  const unheard = silentContext(context.analyses);
  for (const fn of module.functions) {
    if (usesOwnership(fn)) context.analyses.invalidate(fn, passes.sroa.run(fn, unheard));
  }
  const faults = verifyOwnership(module);
  const strict = new Set([...new Set(faults.map((fault) => fault.function))].filter(isHeldToRules));
  const [first, ...others] = faults.filter((fault) => strict.has(fault.function));
  if (first !== undefined) throw refusal(module, first.at, first.problem, others);
  for (const fault of faults) {
    context.remark(fault.function, () => `taken for optimised code, which need not verify: ${fault.problem}`);
  }
  return "cfg";
}
