import {
  type AnyCallInstruction,
  type AttributeName,
  type GlobalValue,
  type IrFunction,
  isCall,
  setHeapEffects,
} from "@wyrm/ir-core";

const ON_FUNCTION: readonly AttributeName[] = ["memory", "nofree", "nosync", "willreturn", "norecurse", "speculatable"];
const ON_PARAMETER: readonly AttributeName[] = ["readonly", "readnone", "writeonly", "captures", "nofree"];

function clear(holder: IrFunction | AnyCallInstruction): void {
  let list = holder.attributes.withSet("fn", holder.attributes.fn.without(...ON_FUNCTION));
  for (const [index, set] of list.parameters.entries()) list = list.withSet(index, set.without(...ON_PARAMETER));
  holder.attributes = list;
  setHeapEffects(holder, null);
}

/**
 * Call this when a pass has added an effect to some functions. It takes what may have been inferred from the old
 * bodies off them, off all that call them however indirectly, and off those calls. Pass all the functions at once:
 * it is linear in the callers reached.
 */
export function clearInferredAttributes(changed: Iterable<IrFunction>): void {
  const reached = new Set<GlobalValue>(changed);
  for (const global of reached) {
    if (global.kind === "function") clear(global);
    for (const user of global.users) {
      if (!("kind" in user)) continue;
      if (user.kind === "alias") reached.add(user);
      if (user.kind !== "instruction" || !isCall(user) || user.callee !== global) continue;
      clear(user);
      reached.add(user.function!);
    }
  }
}
