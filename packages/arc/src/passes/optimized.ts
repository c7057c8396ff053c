/** Tells optimised code from a front end's, by marks that LLVM's optimiser leaves and a front end has no reason to. */
import type { IrFunction } from "@wyrm/ir-core";
import { allOperations, operationOf } from "../model/operations.ts";

export function wasOptimized(fn: IrFunction): boolean {
  const marked = [fn, ...allOperations.map(({ symbol }) => fn.module.getFunction(symbol))];
  if (marked.some((each) => each?.unnamedAddress === "local_unnamed_addr")) return true;
  for (const call of fn.instructions()) {
    if (call.opcode === "call" && call.tailKind === "tail" && operationOf(call) !== null) return true;
  }
  return false;
}

/** LLVM deletes the unused result and parameters of a local function, and leaves the result's attributes as they were. */
export function mayHaveBeenRewritten(fn: IrFunction | null): boolean {
  if (!fn?.hasLocalLinkage) return false;
  return fn.unnamedAddress !== null || fn.valueType.result.kind === "void";
}
