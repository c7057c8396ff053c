/** How far a definition can be trusted, given what the linker and the loader may do. */
import type { Constant, GlobalValue, GlobalVariable } from "@wyrm/ir-core";
import { isInterposable } from "@wyrm/ir-core/internal";

export { isInterposable };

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
