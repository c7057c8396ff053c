/**
 * A call reads each argument once, but its expansion may read it again, and each read of `undef` may see another value.
 *
 *   before: %r = umin(%a, 5)        after: %f = freeze %a
 *                                          %r = select (icmp ult %f, 5), %f, 5
 */
import { isWellDefined } from "@wyrm/analyses";
import { type Instruction, isConstant, type Value } from "@wyrm/ir-core";
import { isUndefined } from "@wyrm/ir-core/internal";
import type { Emitter } from "../emitter.ts";
import { unaryRules } from "../instructions/unary.ts";

/** A release without `freeze` spells these as a `select`, and its code generator needs to see it bare. */
const IDIOMS = /^([su](min|max)|abs)$/;

/** Freezes each of `values` that `built`, the expansion of the intrinsic `name`, reads more often than the call did. */
export function freezeRereads(x: Emitter, name: string, values: readonly Value[], built: readonly Instruction[]): void {
  const readsOf = countReads(built);
  const isIdiom = x.run.needs(unaryRules.freeze) && IDIOMS.test(name);
  for (const value of new Set(values)) {
    if (value.kind === "metadata" || readsOf(value) <= values.filter((each) => each === value).length) continue;
    if (isWellDefined(value) || (isIdiom && !showsUndef(value))) continue;
    const frozen = x.moveTo(built[0]!).freeze(value);
    for (const user of built) {
      for (const [index, operand] of user.operands.entries()) if (operand === value) user.setOperand(index, frozen);
    }
  }
}

/** How often each value is read, at once or through others. Instructions that take a vector apart share one read. */
function countReads(built: readonly Instruction[]): (value: Value) => number {
  const whole = new Map<Value, number>();
  const byLane = new Map<Value, number>();
  const readsOf = (value: Value): number => (whole.get(value) ?? 0) + (byLane.get(value) ?? 0);
  for (const user of built.toReversed()) {
    const reads = Math.max(1, readsOf(user));
    for (const operand of user.operands) {
      if (user.opcode !== "extractelement" && user.opcode !== "shufflevector") {
        whole.set(operand, (whole.get(operand) ?? 0) + reads);
      } else {
        byLane.set(operand, Math.max(byLane.get(operand) ?? 0, reads));
      }
    }
  }
  return readsOf;
}

function showsUndef(value: Value): boolean {
  if (isConstant(value)) return true;
  const isChoice = value.kind === "instruction" && (value.opcode === "phi" || value.opcode === "select");
  return isChoice && value.operands.some(isUndefined);
}
