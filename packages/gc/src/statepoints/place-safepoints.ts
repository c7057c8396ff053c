/**
 * Inlines the module's `gc.safepoint_poll` at each function's entry and on its back edges, so that a collector never
 * waits long for a thread.
 *
 *   before: br i1 %more, label %loop, label %done      after: br i1 %more, label %loop.poll, label %done
 *
 * A back edge needs no poll if every way round makes a call that is no leaf, or if its loop ends within 2^32 rounds.
 * Cost: linear, with one copy of the poll for each place.
 */
import { blockOrder, dominators, loops } from "@wyrm/analyses";
import {
  type BasicBlock,
  type Instruction,
  IrError,
  type IrFunction,
  isCall,
  type ModulePass,
  type PassContext,
} from "@wyrm/ir-core";
import { valueName } from "@wyrm/ir-core/internal";
import { inlineCalls, splitPredecessors } from "@wyrm/transforms/internal";
import { builderForCallAt, nameAfter } from "../editing.ts";
import { hasStatepoints, needsStatepoint } from "./safepoints.ts";
import { endsSoon } from "./short-loops.ts";

export const POLL = "gc.safepoint_poll";

export const placeSafepoints: ModulePass = {
  name: "place-safepoints",
  unit: "module",
  run(module, context) {
    const poll = module.getFunction(POLL);
    // What the poll calls must not poll in turn.
    const exempt = new Set([poll]);
    for (const fn of exempt) {
      for (const at of fn?.instructions() ?? []) if (isCall(at)) exempt.add(at.calledFunction);
    }
    const functions = module.functions.filter(
      (fn) => fn.gcStrategy?.useStatepoints && !fn.isDeclaration && !exempt.has(fn) && mayPoll(fn),
    );
    const [first] = functions;
    if (first === undefined) return "none";
    if (
      poll === null ||
      poll.isDeclaration ||
      poll.valueType !== module.context.functionType(module.context.void, [])
    ) {
      const problem = `${valueName(first)} needs safepoints, so the module must define void @${POLL}()`;
      throw new IrError("unsupported", module.origin.locate((poll ?? first).sourceOffset), problem);
    }
    for (const fn of functions) {
      const calls = [entryPlaceOf(fn), ...backEdgePlacesOf(fn, context)].map((place) => {
        const call = builderForCallAt(place).call(poll);
        call.attributes = call.attributes.with("fn", "alwaysinline");
        return call;
      });
      context.count("polls placed", calls.length);
      context.analyses.invalidate(fn, "cfg");
      inlineCalls(fn, new Set(calls), context);
    }
    return "cfg";
  },
};

function mayPoll(fn: IrFunction): boolean {
  const attributes = fn.attributes.fn;
  return attributes.getString("gc-leaf-function") === undefined && !attributes.has("naked") && !hasStatepoints(fn);
}

/** Allocas and `llvm.localescape` must stay in the entry block. */
function entryPlaceOf(fn: IrFunction): Instruction {
  let place = fn.entry!.first!;
  for (const at of fn.entry!) {
    if (at.opcode === "alloca" || (at.opcode === "call" && at.calledFunction?.name === "llvm.localescape"))
      place = at.next!;
  }
  return place;
}

function backEdgePlacesOf(fn: IrFunction, { analyses }: PassContext): Instruction[] {
  const [order, tree, forest] = [analyses.get(blockOrder, fn), analyses.get(dominators, fn), analyses.get(loops, fn)];
  // By block id: the nearest block that dominates it and makes a call.
  const callers = new Array<BasicBlock | null>(fn.blockIdLimit).fill(null);
  for (const block of tree.preorder) {
    callers[block.id] = [...block].some(needsStatepoint)
      ? block
      : (callers[tree.immediateDominator(block)?.id ?? -1] ?? null);
  }
  const edges = order.reversePostOrder.flatMap((latch) =>
    [...new Set(latch.successors)]
      .filter((header) => {
        if (order.rankOf(header) > order.rankOf(latch)) return false;
        const loop = forest.loopOf(header);
        if (loop?.header !== header || !tree.dominates(header, latch)) return true;
        const caller = callers[latch.id]!;
        return !(caller !== null && tree.dominates(header, caller)) && !endsSoon(loop, latch);
      })
      .map((header) => [latch, header] as const),
  );
  return edges.map(([latch, header]) => {
    const middle = latch.successors.length > 1 ? splitPredecessors(header, [latch], nameAfter(header, "poll")) : null;
    return (middle ?? latch).last!;
  });
}
