import { type Module, usesExtensions } from "@wyrm/ir-core";
import { exportStock } from "@wyrm/transforms";

/** Lowers what only Wyrm reads, so that LLVM accepts the module. */
export function lowerExtensions(module: Module): void {
  if (usesExtensions(module)) exportStock(module);
}
