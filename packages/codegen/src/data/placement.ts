/** Where variables and aliases lie, on any target. */
import type { DataLayout, GlobalAlias, GlobalIFunc, GlobalValue, GlobalVariable, Module } from "@wyrm/ir-core";
import type { AddressEvaluator } from "./address.ts";
import { unsupportedIn } from "./special-globals.ts";

/** Vector code may count on this much for an array of at least this size. */
export const LARGE_ALIGN = 16;

/** As for llc, no layout means the target's, and not LLVM's default, which aligns i64 to 4 bytes. */
export function withLayout<Result>(module: Module, usual: DataLayout, action: () => Result): Result {
  const stated = module.dataLayout;
  if (stated.text === "") module.dataLayout = usual;
  try {
    return action();
  } finally {
    module.dataLayout = stated;
  }
}

export function alignmentOf({ align, section, valueType, module }: GlobalVariable, size: number): number {
  const layout = module.dataLayout;
  // Variables of a named section often form an array, which padding would break.
  if (align !== 0) return section !== "" ? align : Math.max(align, layout.abiAlign(valueType));
  return Math.max(layout.preferredAlign(valueType), size > LARGE_ALIGN ? LARGE_ALIGN : 1);
}

/** The function or variable that an alias lies in. `isIndirect` says that the way there led through an ifunc. */
export function baseOf(
  alias: GlobalAlias | GlobalIFunc,
  addresses: AddressEvaluator,
): { base: GlobalValue; offset: number; isIndirect: boolean } {
  let base: GlobalValue = alias;
  let [offset, isIndirect] = [0, false];
  while (base.kind === "alias" || base.kind === "ifunc") {
    isIndirect ||= base.kind === "ifunc";
    const address = addresses.addressOf(base.kind === "alias" ? base.aliasee : base.resolver);
    if (!address?.target || address.minus !== null)
      throw unsupportedIn(alias, "an alias must be a symbol plus a number");
    base = address.target;
    offset += Number(address.addend);
  }
  return { base, offset, isIndirect };
}
