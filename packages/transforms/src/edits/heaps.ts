/** Combining heap tags and lists. */
import { heapEffectsOfCall } from "@wyrm/analyses";
import { type AnyCallInstruction, allHeaps, type Heap, type HeapEffects } from "@wyrm/ir-core";

/** The smallest heap that contains them all; null if there is none, or one of them is null. */
export function commonHeapOf(heaps: readonly (Heap | null)[]): Heap | null {
  return heaps.reduce((common, heap) => heap && (common?.commonAncestor(heap) ?? null), heaps[0] ?? null);
}

export function coversEverything(list: readonly Heap[]): boolean {
  return list.length > 0 && allHeaps(list[0]!.module).every((heap) => list.includes(heap));
}

/** Of two true pairs of lists, the first, but with each list of the second that says more. */
export function narrowerOf(first: HeapEffects, second: HeapEffects): HeapEffects {
  const narrower = (a: readonly Heap[], b: readonly Heap[]): readonly Heap[] =>
    coversEverything(a) || b.every((inner) => a.some((outer) => outer.contains(inner))) ? b : a;
  return { reads: narrower(first.reads, second.reads), writes: narrower(first.writes, second.writes) };
}

/** One pair of lists that holds of a call; null if it may do anything. */
export function bestEffectsOf(call: AnyCallInstruction): HeapEffects | null {
  const [first, second] = heapEffectsOfCall(call);
  return first === undefined ? null : narrowerOf(first, second ?? first);
}
