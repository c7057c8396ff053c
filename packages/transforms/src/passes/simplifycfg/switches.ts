import type { BasicBlock } from "@wyrm/ir-core";
import { createInstruction } from "@wyrm/ir-core/internal";
import { type LostEdges, replaceTerminator } from "../../edits/cfg.ts";

/** Drops the cases that go where the default does, and makes a comparison of a single case. */
export function narrowSwitch(block: BasicBlock, lost: LostEdges): boolean {
  const old = block.terminator!;
  // Weights are listed by case, and would be lost.
  if (old.opcode !== "switch" || old.getMetadata("prof") !== null) return false;
  const { context } = block.type;
  const { condition, defaultDestination, cases } = old;
  const kept = cases.filter(({ destination }) => destination !== defaultDestination);
  if (kept.length === 1) {
    const { value, destination } = kept[0]!;
    const isEqual = createInstruction("icmp", context.i1, [condition, value]);
    isEqual.predicate = "eq";
    isEqual.debugLocation = old.debugLocation;
    isEqual.insertBefore(old);
    replaceTerminator(block, createInstruction("br", context.void, [isEqual, destination, defaultDestination]), lost);
    return true;
  }
  if (kept.length === cases.length) return false;
  const narrowed = old.clone();
  narrowed.cases = kept;
  replaceTerminator(block, narrowed, lost);
  return true;
}
