/** How far a definition can be trusted, given what the linker and the loader may do. */
import { type Constant, type GlobalValue, type GlobalVariable, isConstant } from "@wyrm/ir-core";
import { moduleFlag } from "@wyrm/ir-core/internal";

/** Whether a definition that behaves differently may take its place. Nothing can be learned from its body. */
export function isInterposable(global: GlobalValue): boolean {
  const { linkage } = global;
  if (linkage === "weak" || linkage === "linkonce" || linkage === "common" || linkage === "extern_weak") return true;
  if (global.hasLocalLinkage || global.isDsoLocal || global.visibility !== "default") return false;
  const flag = moduleFlag(global.module, "SemanticInterposition");
  return isConstant(flag) && flag.kind === "int" && flag.compact !== 0;
}

/**
 * Whether this very definition is the one that will run. An equivalent one, optimised in another way, may replace
 * an `odr` one: it may be inlined, but no attributes may be inferred from it.
 */
export function hasExactDefinition(global: GlobalValue): boolean {
  const { linkage } = global;
  if (linkage === "linkonce_odr" || linkage === "weak_odr" || linkage === "available_externally") return false;
  return !global.isDeclaration && !isInterposable(global);
}

/** What a variable is sure to hold when the program starts, or null. */
export function definitiveInitializerOf(variable: GlobalVariable): Constant | null {
  const isOpen = variable.isExternallyInitialized || variable.linkage === "appending" || isInterposable(variable);
  return isOpen ? null : variable.initializer;
}

/** Whether a definition may be deleted when its module does not use it. */
export function isDiscardable(global: GlobalValue): boolean {
  const { linkage } = global;
  return (
    global.hasLocalLinkage || linkage === "linkonce" || linkage === "linkonce_odr" || linkage === "available_externally"
  );
}
