/**
 * Gives internal linkage to the definitions of a whole program, so that other passes may change or delete them.
 *
 *   before: define i32 @helper() { ... }       after: define internal i32 @helper() { ... }
 *           define i32 @main() { ... }                define i32 @main() { ... }
 *
 * Sound when nothing outside the module needs a symbol other than those kept: `main`, the names given, what
 * `llvm.used` lists, what a DLL or a wasm module exports, what is initialized from outside, and what the code generator
 * refers to. One kept member keeps its whole comdat, since the linker may swap the group for another.
 * Cost: linear in the number of globals.
 */
import type { Change, GlobalValue, Module, ModulePass, PassContext } from "@wyrm/ir-core";
import { ComdatGroups } from "../globals/groups.ts";
import { contentsOf, globalFinder } from "../globals/references.ts";

/** Clang renames `main` for WebAssembly. */
const MAIN = ["main", "__main_argc_argv", "__main_void"];
const ALWAYS_KEPT: readonly string[] = [...MAIN, "__stack_chk_fail", "__stack_chk_guard", "__ssp_canary_word"];

/** The `internalize` pass, keeping these symbols visible as well as `main`. */
export function internalizeExcept(names: readonly string[]): ModulePass {
  return { name: "internalize", unit: "module", run: (module, context) => internalizeModule(module, names, context) };
}

export const internalize: ModulePass = internalizeExcept([]);

function internalizeModule(module: Module, names: readonly string[], context: PassContext): Change {
  const kept = new Set(module.globals.filter(isNeededOutside));
  for (const name of [...ALWAYS_KEPT, ...names]) {
    const global = module.getGlobal(name);
    if (global !== null && !global.hasLocalLinkage) kept.add(global);
  }
  const used = module.getGlobal("llvm.used");
  if (used !== null) contentsOf(used).forEach(globalFinder((global) => global.hasLocalLinkage || kept.add(global)));

  for (const [comdat, members] of new ComdatGroups(module).members) {
    if (members.some((member) => kept.has(member))) {
      for (const member of members) kept.add(member);
    } else if (members.some((member) => !member.hasLocalLinkage)) {
      // The group still ties its sections together, but no other of its name may replace it. Wasm cannot say that.
      if (members.length > 1 && !module.targetTriple.startsWith("wasm")) comdat.selection = "nodeduplicate";
      else for (const member of members) if ("comdat" in member) member.comdat = null;
    }
  }

  const hidden = module.globals.filter((global) => !global.hasLocalLinkage && !kept.has(global));
  for (const global of hidden) {
    global.linkage = "internal";
    global.visibility = "default";
  }
  context.count("symbols internalized", hidden.length);
  return hidden.length > 0 ? "instructions" : "none";
}

function isNeededOutside(global: GlobalValue): boolean {
  const { linkage } = global;
  if (global.hasLocalLinkage) return false;
  if (global.isDeclaration || linkage === "available_externally" || linkage === "appending") return true;
  if (global.dllStorage !== null || global.name.startsWith("llvm.")) return true;
  if (global.kind === "function") return global.attributes.fn.getString("wasm-export-name") !== undefined;
  return global.kind === "variable" && global.isExternallyInitialized;
}
