import type { Type } from "../types/types.ts";
import type { Value } from "../values.ts";
import { createInstruction } from "./instruction.ts";
import type { Instruction } from "./instruction-types.ts";
import type { Opcode } from "./opcodes.ts";

/** Makes an instruction just before `position`, with the same place in the input and in the source program. */
export function emitBefore<Op extends Opcode>(
  position: Instruction,
  opcode: Op,
  type: Type,
  operands: Value[],
  detail: Type | readonly number[] | null = null,
): Instruction & { readonly opcode: Op } {
  const instruction = createInstruction(opcode, type, operands, detail);
  instruction.sourceOffset = position.sourceOffset;
  instruction.debugLocation = position.debugLocation;
  instruction.insertBefore(position);
  return instruction;
}

/** Erases `old`. Its users take `replacement`, which also takes its name if it is an instruction that has none. */
export function replaceInstruction(old: Instruction, replacement: Value): void {
  if (replacement.kind === "instruction") replacement.name ||= old.name;
  old.replaceAllUsesWith(replacement);
  old.erase();
}
