/** Deleting and replacing instructions. */
import { isRemovable } from "@wyrm/analyses";
import type { Instruction, Value } from "@wyrm/ir-core";
import { salvageDebugUses } from "./salvage.ts";

/** Erases an instruction that has no uses, first rewriting the debug records that mention it. */
export function erase(instruction: Instruction): void {
  salvageDebugUses(instruction);
  instruction.erase();
}

/** Whether a value is an instruction that is still in place and may be erased. */
export function isDead(value: Value): value is Instruction {
  return value.kind === "instruction" && value.parent !== null && value.useCount === 0 && isRemovable(value);
}

/**
 * Erases an instruction that has no uses, whatever its effects, then whatever only it kept alive. That may be any
 * earlier instruction, or a later one by way of a phi, so a walk must skip those whose `parent` has become null.
 */
export function eraseWithOperands(instruction: Instruction): void {
  const pending = [...instruction.operands];
  erase(instruction);
  for (let value = pending.pop(); value !== undefined; value = pending.pop()) {
    if (!isDead(value)) continue;
    for (const operand of value.operands) pending.push(operand);
    erase(value);
  }
}

/** Makes the users of `instruction` take `replacement`, and erases it. A new instruction inherits its name. */
export function replaceAndErase(instruction: Instruction, replacement: Value): void {
  if (replacement.kind === "instruction" && replacement.name === "" && replacement.useCount === 0) {
    replacement.name = instruction.name;
  }
  instruction.replaceAllUsesWith(replacement);
  instruction.erase();
}
