/** Attributes on values of a type that they cannot describe. Each release has checked more of them than the last. */
import { type Attribute, type AttributeName, type Module, scalarTypeOf, type Type } from "@wyrm/ir-core";
import { isFloatingPointData, pointerAttributes } from "@wyrm/ir-core/internal";
import { mayPredate } from "../era.ts";
import type { Rule } from "../rule.ts";

export const misfitAttributes: Rule = {
  id: "misfit-attributes",
  release: 12,
  change: "An attribute must suit its value's type, so that `align`, for one, can only be on pointers.",
  action: "One that does not suit its type had no effect, and is removed.",
};

/** Whether an attribute can be on a value of a type. */
export type Fit = (type: Type, item: Attribute) => boolean;

const isInteger: Fit = (type) => type.kind === "integer";
const isPointer: Fit = (type) => type.kind === "pointer";
const holdsPointers: Fit = (type) => scalarTypeOf(type).kind === "pointer";

/** The attributes to remove from this module where they do not fit. */
export function removableAttributes(module: Module): ReadonlyMap<string, Fit> {
  // In text, the others have always been errors.
  if (module.origin.format !== "bitcode") {
    return new Map(mayPredate(module, misfitAttributes.release) ? [["align", holdsPointers]] : []);
  }
  return new Map<AttributeName, Fit>([
    ...pointerAttributes.map((name) => [name, isPointer] as const),
    ["align", holdsPointers],
    ["signext", isInteger],
    ["zeroext", isInteger],
    ["allocalign", isInteger],
    ["range", (type, item) => item.kind === "range" && item.type === scalarTypeOf(type)],
    ["nofpclass", isFloatingPointData],
    ["noundef", (type) => type.kind !== "void"],
  ]);
}
