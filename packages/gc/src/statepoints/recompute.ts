/** Computes a cheap derived pointer again wherever it is used after a statepoint, so that only its source is relocated. */
import type { BasicBlock, GcStrategy, Instruction, IrFunction, PassContext, Value } from "@wyrm/ir-core";
import { isStatepoint } from "@wyrm/ir-core/internal";
import { eraseWithOperands } from "@wyrm/transforms/internal";
import { ManagedLiveness } from "./liveness.ts";

const MOST_STEPS = 10;
/** Each stays live in place of the pointer, and costs an addition. */
const MOST_VARIABLE_INDICES = 3;

/** The offsets that lead to a pointer from one that is no offset, in order. Null if they cost too much. */
function stepsTo(pointer: Value): Instruction[] | null {
  const steps: Instruction[] = [];
  let variables = 0;
  for (let at = pointer; at.kind === "instruction" && at.type.kind === "pointer"; at = at.operands[0]!) {
    if (at.opcode !== "getelementptr" && (at.opcode !== "bitcast" || at.value.type !== at.type)) break;
    variables += at.operands.filter(({ kind }, index) => index > 0 && kind !== "int").length;
    if (steps.unshift(at) > MOST_STEPS || variables > MOST_VARIABLE_INDICES) return null;
  }
  return steps.length > 0 ? steps : null;
}

export function recomputeDerived(fn: IrFunction, strategy: GcStrategy, context: PassContext): void {
  const live = new Set([...new ManagedLiveness(fn, strategy).across(fn, isStatepoint).values()].flat());
  // Instructions of one stretch have no statepoint between them.
  const stretches = new Map<Instruction, number>();
  let stretch = 0;
  for (const at of fn.instructions()) stretches.set(at, at.isTerminator || isStatepoint(at) ? stretch++ : stretch);

  const recomputed: Instruction[] = [];
  for (const pointer of live) {
    const steps = stepsTo(pointer);
    if (steps === null || pointer.kind === "argument") continue;
    for (const { user, index } of pointer.uses) {
      const position = user.opcode === "phi" ? (user.operands[index + 1] as BasicBlock).last! : user;
      if (stretches.get(position) === stretches.get(pointer)) continue;
      if (user.operands[index] !== pointer) continue;
      let copy = steps[0]!.operands[0]!;
      for (const step of steps) {
        const next = step.clone();
        next.setOperand(0, copy);
        next.name = step.name;
        next.insertBefore(position);
        stretches.set(next, stretches.get(position)!);
        copy = next;
      }
      user.setOperand(index, copy);
      // All the edges from one block must give a phi the same value.
      const mayRepeat = user.opcode === "phi" && position.operands.length > 1;
      for (let i = 0; mayRepeat && i < user.operands.length; i += 2)
        if (user.operands[i + 1] === position.parent) user.setOperand(i, copy);
    }
    recomputed.push(pointer);
  }
  for (const pointer of recomputed) if (pointer.parent !== null && pointer.useCount === 0) eraseWithOperands(pointer);
  context.count("derived pointers recomputed", recomputed.length);
}
