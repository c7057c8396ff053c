/** The strong counts of the plain operations, as the pairing rules see them. */
import { alwaysContinues } from "@wyrm/analyses";
import type { CallInstruction, Instruction, Value } from "@wyrm/ir-core";
import { CONFINED, operationOf } from "../model/operations.ts";
import { rootOf } from "../model/roots.ts";
import type { Effects } from "./effects.ts";
import type { Heap, Objects } from "./heap.ts";
import type { Counting } from "./pairs/counting.ts";

export function changeOf(instruction: Instruction): 1 | -1 | 0 {
  const strong = operationOf(instruction)?.strong;
  return strong === "acquire" ? 1 : strong === "release" ? -1 : 0;
}

/** Makes a count operation valid wherever any of some others was: atomic if one is, and confined only if all are. */
export function generalize(call: CallInstruction, originals: readonly CallInstruction[]): void {
  call.callee = originals.find((each) => operationOf(each)!.isAtomic)?.callee ?? call.callee;
  if (originals.some((each) => each.getMetadata(CONFINED) === null)) call.setMetadata(CONFINED, null);
}

export class StrongCounts implements Counting {
  readonly changeOf = changeOf;
  readonly rootOf = rootOf;
  readonly adapt = generalize;
  readonly heap: Heap;
  readonly lowers: Effects;
  /** One instruction is asked about for each waiting acquire in turn. */
  private latest: [Instruction, Objects] | null = null;

  constructor(heap: Heap, lowers: Effects) {
    this.heap = heap;
    this.lowers = lowers;
  }

  mayLower(instruction: Instruction, root: Value): boolean {
    if (this.latest?.[0] !== instruction) this.latest = [instruction, this.lowers.of(instruction)];
    if (this.latest[1] === 0n || (this.latest[1] & this.heap.objectsOf(root)) === 0n) return false;
    return changeOf(instruction) === 0 || !isOtherLeaf(rootOf(instruction.operands[0]!), root, this.heap);
  }

  finishes(instruction: Instruction): boolean {
    const operation = operationOf(instruction);
    if (operation === null) return alwaysContinues(instruction);
    return operation.isLight || operation.name === "link" || (changeOf(instruction) < 0 && this.mayWait(instruction));
  }

  mayWait(release: Instruction): boolean {
    return this.heap.isQuiet(release.operands[0]!);
  }

  /** Call this when a summary has changed. */
  forget(): void {
    this.latest = null;
  }
}

/** Whether a released object has no hooks, and comes from another allocation than a root. */
function isOtherLeaf(released: Value, root: Value, heap: Heap): boolean {
  const type = heap.factsOf(released).allocatedType;
  if (type?.drop !== null || type.free !== null) return false;
  return root !== heap.baseOf(released) && operationOf(root)?.name === "alloc";
}
