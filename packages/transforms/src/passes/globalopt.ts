/**
 * Simplifies the local globals whose every use is in sight.
 *
 *   before: @table = internal global [2 x i8] c"ab"       after: @table = internal constant [2 x i8] c"ab"
 *           define internal i32 @f(i32 %n) {                     define internal fastcc i32 @f(i32 %n) {
 *             ret i32 %n                                           ret i32 7
 *           }                                                    }
 *           ... call i32 @f(i32 7)                               ... call fastcc i32 @f(i32 7)
 *
 * A variable that is never written becomes constant, and one that is never read loses its stores. A function that
 * is only called gets the fast convention, and takes for granted an argument that is always the same constant.
 * Sound because no other module can name a local global, and one whose address gets away is left alone.
 * Cost: one walk of the module, then a bounded walk from each use of a local variable.
 */
import type { Constant, GlobalValue, Module, ModulePass, Use } from "@wyrm/ir-core";
import { contentsOf, globalFinder } from "../globals/references.ts";
import { optimizeFunction } from "./globalopt/functions.ts";
import { optimizeVariable } from "./globalopt/variables.ts";

export const globalopt: ModulePass = {
  name: "globalopt",
  unit: "module",
  run(module, context) {
    const uses = usesOfLocals(module);
    let isChanged = false;
    // Variables come first, since a constant argument put in place is a use that is not listed.
    for (const [global, all] of uses) {
      const remaining = all.filter(({ user }) => user.parent !== null);
      if (global.kind === "variable") isChanged = optimizeVariable(global, remaining, context) || isChanged;
      else if (global.kind === "function") isChanged = optimizeFunction(global, remaining, context) || isChanged;
    }
    return isChanged ? "instructions" : "none";
  },
};

/** For each local global that only instructions mention, the operands that are it or a constant offset from it. */
function usesOfLocals(module: Module): Map<GlobalValue, Use[]> {
  const { globals } = module;
  const uses = new Map<GlobalValue, Use[]>();
  for (const global of globals) if (global.hasLocalLinkage) uses.set(global, []);
  if (uses.size === 0) return uses;
  const giveUp = globalFinder((global) => uses.delete(global));
  for (const global of globals) contentsOf(global).forEach(giveUp);
  for (const fn of module.functions) {
    for (let block = fn.entry; block !== null; block = block.next) {
      for (let user = block.first; user !== null; user = user.next) {
        for (let index = 0; index < user.operands.length; index++) {
          let operand = user.operands[index]!;
          while (operand.kind === "expression" && operand.opcode === "getelementptr") {
            operand.operands.slice(1).forEach(giveUp);
            operand = operand.operands[0] as Constant;
          }
          if (operand.kind === "variable" || operand.kind === "function") uses.get(operand)?.push({ user, index });
          else giveUp(operand.kind === "metadata" ? operand.content : operand);
        }
      }
    }
  }
  return uses;
}
