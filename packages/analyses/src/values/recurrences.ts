import { type BinaryInstruction, type ConstantInt, type Instruction, isBinary, type Value } from "@wyrm/ir-core";

/** A phi that is either `start` or `update`, which combines the phi's last value with a constant. */
export interface Recurrence {
  readonly start: Value;
  readonly update: BinaryInstruction;
  readonly step: ConstantInt;
}

export function recurrenceOf(phi: Instruction): Recurrence | null {
  const { opcode, operands } = phi;
  if (opcode !== "phi" || operands.length !== 4) return null;
  for (let index = 0; index <= 2; index += 2) {
    const update = operands[index]!;
    if (isBinary(update) && update.left === phi && update.right.kind === "int") {
      return { start: operands[2 - index]!, update, step: update.right };
    }
  }
  return null;
}
