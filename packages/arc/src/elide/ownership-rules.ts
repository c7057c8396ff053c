/** Runs the rules that need verified ownership, E3 to E5, on a module: callees first, and each clone as it appears. */
import { BlockOrder, callGraph } from "@wyrm/analyses";
import type { IrFunction, Module, PassContext } from "@wyrm/ir-core";
import { hasIrregularFlow, mayChange } from "../model/eligibility.ts";
import { OwnershipForm } from "../ownership/form.ts";
import { removeLoans } from "../ownership/loans.ts";
import { breachOf, usesOwnership, verifyOwnership } from "../ownership/verify.ts";
import { valueText } from "../ownership/wording.ts";
import { BorrowInference } from "./borrow-inference.ts";
import { Clones } from "./clones.ts";
import { turnCopiesIntoMoves } from "./copy-to-move.ts";
import { Effects } from "./effects.ts";
import { GuardedCopies } from "./guarded-copies.ts";
import { Heap } from "./heap.ts";
import { OwnedFunction } from "./owned-function.ts";
import type { Reasons } from "./reasons.ts";

/** One rule makes work for another, but hardly ever for longer than this. */
const MOST_ROUNDS = 4;

export function applyOwnershipRules(module: Module, context: PassContext, reasons: Reasons): void {
  const trusted = trustedFunctionsOf(module, context);
  if (trusted.size === 0) return;
  const heap = new Heap(module, context.analyses);
  const [empties, lowers, peeks] = (["empties", "lowers", "peeks"] as const).map(
    (aspect) => new Effects(aspect, module.functions, heap),
  ) as [Effects, Effects, Effects];
  const clones = new Clones();
  const borrowing = new BorrowInference(trusted, clones, heap, [empties, lowers, peeks]);
  const around = { heap, empties, lowers, peeks, borrowing, reasons };

  const optimize = (fn: IrFunction): void => {
    const owned = new OwnedFunction(new OwnershipForm(fn, new BlockOrder(fn)));
    owned.removeRenamings();
    for (let round = 0, changes = 1; round < MOST_ROUNDS && (changes > 0 || round === 1); round++) {
      const rule = new GuardedCopies(owned, around, round === 0);
      const guarded = rule.run("outer first") + rule.run("inner first");
      const moved = turnCopiesIntoMoves(owned, around);
      context.count("guarded copies removed", guarded);
      context.count("copies turned into moves", moved);
      changes = guarded + moved;
    }
    borrowing.settleLoans();
    // A later clone of this function would rely on its form.
    if (breachOf(fn) === null) return;
    trusted.delete(fn);
    context.count("functions that no longer verify");
  };

  for (const fn of context.analyses.get(callGraph, module).cycles.flat()) {
    if (!trusted.has(fn)) continue;
    optimize(fn);
    for (let clone = borrowing.fresh.pop(); clone !== undefined; clone = borrowing.fresh.pop()) {
      if (breachOf(clone) === null) optimize(clone);
      else trusted.delete(clone);
      context.count("borrowing clones");
    }
  }
  removeLoans(module);
  clones.sweep();
}

/** An optimiser may have rewritten the signature of a local function that fails, so its callers are demoted too. */
function trustedFunctionsOf(module: Module, context: PassContext): Set<IrFunction> {
  const demoted = new Map(verifyOwnership(module).map((fault) => [fault.function, fault.problem]));
  const graph = context.analyses.get(callGraph, module);
  for (const fn of [...demoted.keys()].filter(({ hasLocalLinkage }) => hasLocalLinkage)) {
    for (const caller of graph.callersOf(fn)) {
      if (!demoted.has(caller)) demoted.set(caller, `it calls ${valueText(fn)}, whose convention cannot be trusted`);
    }
  }
  for (const [fn, problem] of demoted) {
    context.remark(fn, () => `only the rules that need no ownership apply: ${problem}`);
  }
  context.count("functions demoted", demoted.size);
  const isTrusted = (fn: IrFunction): boolean => usesOwnership(fn) && !demoted.has(fn);
  return new Set(module.functions.filter((fn) => mayChange(fn) && isTrusted(fn) && !hasIrregularFlow(fn)));
}
