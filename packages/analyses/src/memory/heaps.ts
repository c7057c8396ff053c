/** Aliasing from abstract heaps: `!heap` on accesses, and `!heap.effects` on calls and their callees. */
import {
  type AnyCallInstruction,
  allHeaps,
  type Heap,
  type HeapEffects,
  heapEffectsOf,
  heapOf,
  type Instruction,
  isCall,
} from "@wyrm/ir-core";
import { ANY_EFFECT, effectsOfBundles, hasArgumentAttribute, returnsTwice } from "../calls.ts";
import type { Location } from "./location.ts";
import type { AliasResult, AliasRule } from "./rule.ts";

/** The lists that hold of a call, its own and its callee's. With none, it may do anything. */
export function heapEffectsOfCall(call: AnyCallInstruction): HeapEffects[] {
  const own = heapEffectsOf(call);
  const inherited = call.calledFunction && heapEffectsOf(call.calledFunction);
  // Anything may happen before the second return.
  if ((own === null && inherited === null) || returnsTwice(call)) return [];
  const readingAll = ({ writes }: HeapEffects): HeapEffects => ({ reads: allHeaps(call.function!.module), writes });
  const lists = own === null ? [] : [own];
  const added = effectsOfBundles(call);
  if (inherited !== null && added !== ANY_EFFECT) lists.push(added === 0 ? inherited : readingAll(inherited));
  // It is the caller that copies such an argument.
  const copies = call.arguments.some((_, index) => hasArgumentAttribute(call, index, "byval"));
  return copies ? lists.map(readingAll) : lists;
}

/** Whether a list may cover bytes with this tag. Those with none may be in any heap. */
export function mayCover(list: readonly Heap[], tag: Heap | null): boolean {
  return list.some((heap) => tag === null || heap.overlaps(tag));
}

function tagOf({ access }: Location): Heap | null {
  return access && heapOf(access);
}

export class HeapRule implements AliasRule {
  alias(a: Location, b: Location): AliasResult {
    const [first, second] = [tagOf(a), tagOf(b)];
    return first === null || second === null || first.overlaps(second) ? "may" : "no";
  }

  mayModify(instruction: Instruction, location: Location): boolean {
    if (!isCall(instruction)) return true;
    return heapEffectsOfCall(instruction).every(({ writes }) => mayCover(writes, tagOf(location)));
  }

  mayRead(instruction: Instruction, location: Location): boolean {
    if (!isCall(instruction)) return true;
    return heapEffectsOfCall(instruction).every(({ reads }) => mayCover(reads, tagOf(location)));
  }
}
