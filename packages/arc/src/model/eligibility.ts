/** Which functions the rules may change. */
import { returnsTwice } from "@wyrm/analyses/internal";
import type { IrFunction } from "@wyrm/ir-core";

/** Nothing may move in a function that `longjmp` comes back to, nor in one whose calls need a funclet's bundle. */
export function hasIrregularFlow(fn: IrFunction): boolean {
  for (const at of fn.instructions()) {
    if (at.isPad ? at.opcode !== "landingpad" : returnsTwice(at)) return true;
  }
  return false;
}

/** Whether the rules may change a function's body. A coroutine runs on after its caller has moved on. */
export function mayChange(fn: IrFunction): boolean {
  const { fn: attributes } = fn.attributes;
  return (
    !fn.isDeclaration && !(["optnone", "naked", "presplitcoroutine"] as const).some((name) => attributes.has(name))
  );
}
