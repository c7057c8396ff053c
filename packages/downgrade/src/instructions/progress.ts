/**
 * Before LLVM 12, every function was taken to end or to have an effect sooner or later, so an optimiser could delete a
 * call that spins for ever. Now only `mustprogress` says so. A call of `llvm.sideeffect`, which compiles to nothing,
 * in each other cycle of blocks or of calls keeps it.
 */
import { BlockOrder, callGraph } from "@wyrm/analyses";
import { AnalysisCache, type AttributeSet, type BasicBlock, Builder, type IrFunction, isNode } from "@wyrm/ir-core";
import type { DowngradeRun } from "../downgrade-run.ts";
import { expanded } from "../rule-family.ts";

export const endlessLoops = expanded(
  "endless-loops",
  12,
  "Loops and recursion that may go on for ever with no effect",
  "Without `mustprogress` or `willreturn`, each gets a call of `llvm.sideeffect`, and a function loses `memory(...)`.",
);

export function promisesProgress(attributes: AttributeSet): boolean {
  return attributes.has("mustprogress") || attributes.has("willreturn");
}

export function keepEndlessLoops(run: DowngradeRun): void {
  const { module } = run;
  // What was written for such a release made the promise.
  if (!run.needs(endlessLoops) || module.origin.latest < endlessLoops.release) return;
  const functions = module.functions.filter((fn) => !fn.isDeclaration && !promisesProgress(fn.attributes.fn));
  const recursive = functions.every((fn) => fn.attributes.fn.has("norecurse")) ? new Set() : recursiveFunctions(run);
  const builder = new Builder(module);
  for (const fn of functions) {
    const blocks = new Set<BasicBlock>(recursive.has(fn) ? [fn.entry!] : []);
    const order = new BlockOrder(fn);
    for (const block of order.reversePostOrder) {
      const closesCycle = block.successors.some((next) => order.rankOf(next) <= order.rankOf(block));
      if (closesCycle && !isBounded(block)) blocks.add(block);
    }
    for (const block of blocks) {
      let place = block.firstNonPhi!;
      while (place.next !== null && (place.isPad || place.opcode === "alloca")) place = place.next;
      // A `catchswitch` is alone in its block, and only a call, which stays, can unwind to it.
      if (place.isPad) continue;
      builder.debugLocation = place.debugLocation;
      builder.moveTo(place).intrinsic("llvm.sideeffect");
      run.applied(endlessLoops, place.sourceOffset);
    }
  }
}

function isBounded(latch: BasicBlock): boolean {
  const loop = latch.terminator!.getMetadata("llvm.loop");
  const isPromise = (each: unknown): boolean => isNode(each, "tuple") && each.elements[0] === "llvm.loop.mustprogress";
  return isNode(loop, "tuple") && loop.elements.some(isPromise);
}

/** A call through a pointer already counts as an effect. */
function recursiveFunctions({ module }: DowngradeRun): Set<IrFunction> {
  const graph = new AnalysisCache().get(callGraph, module);
  const cycles = graph.cycles.filter(
    ([first, second]) => second !== undefined || graph.calleesOf(first!).includes(first!),
  );
  return new Set(cycles.flat());
}
