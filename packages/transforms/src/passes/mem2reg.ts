/**
 * Keeps local variables in SSA values instead of memory.
 *
 *   before: %x = alloca i32                       after: ret i32 %a
 *           store i32 %a, ptr %x
 *           %v = load i32, ptr %x
 *           ret i32 %v
 *
 * Sound when the address is used only to load and store the whole variable: nothing else can then see or change it.
 * A variable is `undef` before its first store and after `llvm.lifetime.start`.
 * Cost: two walks of the function, however many allocas it has, plus the phis. The CFG is unchanged.
 */
import type { FunctionPass } from "@wyrm/ir-core";
import { isPromotable, promote, staticAllocasOf } from "./mem2reg/promote.ts";

/** Promoting an alloca that holds the address of another may free that one for the next round. */
const MAX_ROUNDS = 8;

export const mem2reg: FunctionPass = {
  name: "mem2reg",
  unit: "function",
  run(fn, context) {
    let round = 0;
    for (; round < MAX_ROUNDS; round++) {
      const allocas = staticAllocasOf(fn).filter(isPromotable);
      if (allocas.length === 0) break;
      promote(fn, allocas, context);
    }
    return round === 0 ? "none" : "instructions";
  },
};
