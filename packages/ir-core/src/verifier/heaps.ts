/** A function's lists of heaps must cover the tagged accesses of its body. */
import type { IrFunction } from "../function.ts";
import { HEAP_TAG, type HeapEffects, heapEffectsOf, heapOf } from "../heaps/annotations.ts";
import { type Heap, heapNodeFlaw } from "../heaps/heap.ts";
import type { Instruction } from "../instructions/instruction-types.ts";
import type { FaultLog } from "./faults.ts";
import { quoted, valueName } from "./wording.ts";

/** The way in which an access uses its heap though the lists rule that out; null if there is none. */
export function unlistedUseBy(access: Instruction, { reads, writes }: HeapEffects): "reads" | "writes" | null {
  const heap = heapOf(access);
  const isMissingFrom = (list: readonly Heap[]): boolean => heap !== null && !list.some((each) => each.overlaps(heap));
  if (access.opcode !== "load" && isMissingFrom(writes)) return "writes";
  return access.opcode !== "store" && isMissingFrom(reads) ? "reads" : null;
}

/** The function's own lists must be well formed. */
export function checkHeapCoverage(fn: IrFunction, log: FaultLog): void {
  const effects = heapEffectsOf(fn)!;
  for (const access of fn.instructions()) {
    const tag = access.getMetadata(HEAP_TAG);
    const use = tag?.module === fn.module && heapNodeFlaw(tag) === null ? unlistedUseBy(access, effects) : null;
    if (use === null) continue;
    const deed = `this ${access.opcode} ${use} the heap ${quoted(heapOf(access)!.path)}`;
    log.report(`${deed}, which the !heap.effects of ${valueName(fn)} rule out`, access.sourceOffset);
  }
}
