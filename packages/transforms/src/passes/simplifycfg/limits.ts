import type { BasicBlock } from "@wyrm/ir-core";

const MAX_PHI_OPERANDS = 256;

/** Changing one input of a phi takes time in proportion to all of them, so rewrites stay away from very wide ones. */
export function hasWidePhis({ first }: BasicBlock): boolean {
  return first!.opcode === "phi" && first!.operands.length > MAX_PHI_OPERANDS;
}
