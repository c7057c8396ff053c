/** Places for new instructions on edges. */
import type { BasicBlock, Instruction, Use } from "@wyrm/ir-core";
import { canRedirect, splitPredecessors } from "@wyrm/transforms/internal";

function leadsOnlyTo({ terminator }: BasicBlock, target: BasicBlock): boolean {
  return terminator!.opcode === "br" && terminator!.successors.every((each) => each === target);
}

/** A phi there may be what consumes the new instruction's result. */
function isOnlyEnteredFrom(target: BasicBlock, source: BasicBlock): boolean {
  return target.useCount === 1 && target.first!.opcode !== "phi" && target.predecessors[0] === source;
}

export function hasRoomOnEdge(source: BasicBlock, target: BasicBlock): boolean {
  if (leadsOnlyTo(source, target) || isOnlyEnteredFrom(target, source)) return true;
  return canRedirect(source) && !target.firstNonPhi!.isPad;
}

/**
 * The instruction before which something runs on just this edge, which `hasRoomOnEdge` has accepted. The edge may be
 * split, and is then no longer one.
 */
export function placeOnEdge(source: BasicBlock, target: BasicBlock): Instruction {
  if (leadsOnlyTo(source, target)) return source.terminator!;
  if (isOnlyEnteredFrom(target, source)) return target.first!.isPad ? target.first!.next! : target.first!;
  return splitPredecessors(target, [source], target.name && `${target.name}.edge`)!.terminator!;
}

/** The edge on which a phi takes an operand. */
export function edgeOf({ user, index }: Use): [source: BasicBlock, target: BasicBlock] {
  return [user.operands[index + 1] as BasicBlock, user.parent!];
}
