/** The allocations that a pointer may point into. */
import { type AllocaInstruction, type DataLayout, isCall, type Value } from "@wyrm/ir-core";
import { definitiveInitializerOf } from "../linkage.ts";
import { objectSizeOf } from "../values/addresses.ts";
import { passesPointerOn } from "./captures.ts";

const VALUE_BUDGET = 32;

/** The values that a pointer is derived from, through offsets, casts, phis and selects; null if there are too many. */
export function objectsOf(pointer: Value): Value[] | null {
  // Most pointers are their own object, and need no set.
  const isDerived = pointer.kind === "instruction" ? passesPointerOn(pointer) : pointer.kind === "expression";
  if (!isDerived) return pointer.type.kind === "pointer" ? [pointer] : null;
  const objects: Value[] = [];
  const seen = new Set<Value>([pointer]);
  for (const value of seen) {
    if (seen.size > VALUE_BUDGET || value.type.kind !== "pointer") return null;
    if (value.kind === "instruction" && passesPointerOn(value)) {
      if (value.operands.length > 2 * VALUE_BUDGET) return null;
      for (const operand of value.operands) if (operand.type.kind === "pointer") seen.add(operand);
      if (value.opcode === "bitcast") seen.add(value.value); // A vector, perhaps, which ends the search.
    } else if (value.kind === "expression" && (value.opcode === "getelementptr" || value.opcode === "addrspacecast")) {
      seen.add(value.operands[0]!);
    } else {
      objects.push(value);
    }
  }
  return objects;
}

/** Whether a value is memory that, to begin with, the function can reach by no other pointer. */
export function isLocalObject(value: Value): boolean {
  if (value.kind === "argument") return value.attributes.has("noalias") || value.attributes.has("byval");
  if (!isCall(value)) return isAlloca(value);
  return value.attributes.result.has("noalias") || (value.calledFunction?.attributes.result.has("noalias") ?? false);
}

/** Whether a value is an allocation apart from every other for which this holds. */
export function isIdentifiedObject(value: Value): boolean {
  return value.kind === "variable" || value.kind === "function" || isLocalObject(value);
}

/** Whether nothing writes to an object while the function runs. */
export function isConstantObject(object: Value): boolean {
  if (object.kind === "variable") return object.isConstant;
  return object.kind === "argument" && object.attributes.has("noalias") && object.attributes.has("readonly");
}

/** The most bytes that one access to an object can cover. Infinite if unknown. */
export function greatestAccessTo(object: Value, layout: DataLayout): number {
  if (!isAlloca(object) && (object.kind !== "variable" || definitiveInitializerOf(object) === null)) return Infinity;
  // LLVM may widen a load as far as the alignment reaches.
  const align = Math.max(object.align, 1);
  return Math.ceil((objectSizeOf(object, layout) ?? Infinity) / align) * align;
}

export function isAlloca(object: Value): object is AllocaInstruction {
  return object.kind === "instruction" && object.opcode === "alloca";
}
