/** The heap tags and lists of one inlined copy of a body. */
import { destinationOf, intrinsicOf } from "@wyrm/analyses";
import { isAlloca } from "@wyrm/analyses/internal";
import { heapEffectsOf, heapOf, type Instruction, type IrFunction, setHeap, setHeapEffects } from "@wyrm/ir-core";
import { unlistedUseBy } from "@wyrm/ir-core/internal";
import { bestEffectsOf, commonHeapOf, narrowerOf } from "../../edits/heaps.ts";
import type { CallSite } from "./legality.ts";

/** Lists need not cover untagged accesses to it, which inlining turns into the caller's own. */
function hasStackMemory(fn: IrFunction): boolean {
  return fn.arguments.some(({ attributes }) => attributes.has("byval")) || [...fn.instructions()].some(isAlloca);
}

/**
 * Gives what to do to each copied instruction once it is in the caller. What was said of the whole call passes to its
 * stores and calls. Not to its loads, one of which may have been speculated and so read any heap.
 */
export function heapAdjusterFor(call: CallSite, callee: IrFunction): (copy: Instruction) => void {
  const stated = bestEffectsOf(call);
  const inherited = stated === null || hasStackMemory(callee) ? null : stated;
  const written = inherited && commonHeapOf(inherited.writes);
  const allowed = heapEffectsOf(call.function!);
  return (copy) => {
    if (copy.opcode === "call" || copy.opcode === "invoke") {
      if (inherited === null || (intrinsicOf(copy) !== null && destinationOf(copy) === null)) return;
      setHeapEffects(copy, narrowerOf(heapEffectsOf(copy) ?? inherited, inherited));
      return;
    }
    if (copy.opcode === "store" && written !== null && heapOf(copy) === null) setHeap(copy, written);
    // The caller's lists may rest on this call never getting to the access.
    if (allowed !== null && unlistedUseBy(copy, allowed) !== null) setHeap(copy, null);
  };
}
