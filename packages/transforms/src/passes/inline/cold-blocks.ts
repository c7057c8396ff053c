/** Guesses which blocks seldom run. */
import type { BlockOrder } from "@wyrm/analyses";
import type { BasicBlock } from "@wyrm/ir-core";

function normalSuccessorsOf({ last, successors }: BasicBlock): BasicBlock[] {
  return last!.opcode === "invoke" ? [last!.normalDestination] : successors;
}

/** The blocks that are reached without an exception, and without choosing a way that must end in `unreachable`. */
export function warmBlocks(order: BlockOrder): Set<BasicBlock> {
  const doomed = new Set<BasicBlock>();
  for (const block of order.postOrder) {
    const successors = normalSuccessorsOf(block);
    const isDoomed =
      successors.length === 0 ? block.last!.opcode === "unreachable" : successors.every((each) => doomed.has(each));
    if (isDoomed) doomed.add(block);
  }
  const warm = new Set(order.reversePostOrder.slice(0, 1));
  for (const block of warm) {
    for (const successor of normalSuccessorsOf(block))
      if (doomed.has(block) || !doomed.has(successor)) warm.add(successor);
  }
  return warm;
}
