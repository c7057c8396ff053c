/** What a pointer is taken to point to. A hint only supplies defaults to the builder, and is never written out. */
import { invalid } from "../errors.ts";
import { isGlobal } from "../globals.ts";
import { indexedTypeOf } from "../instructions/result-types.ts";
import type { Type } from "../types/types.ts";
import { isLocal, type Value } from "../values.ts";

/** Null stands for "none", where a hint would otherwise be derived. */
const statedHints = new WeakMap<Value, Type | null>();

export function setPointee(pointer: Value, type: Type | null): void {
  // Other constants are shared by everything in the context.
  if (!isLocal(pointer) && !isGlobal(pointer)) throw invalid("only a local value or a global can have a pointee hint");
  statedHints.set(pointer, type);
}

/** The hint that was set for a pointer, if any. */
export function statedPointeeOf(pointer: Value): Type | null {
  return statedHints.get(pointer) ?? null;
}

export function pointeeOf(pointer: Value): Type | null {
  const stated = statedHints.get(pointer);
  if (stated !== undefined) return stated;
  if (isGlobal(pointer)) return pointer.valueType;
  if (pointer.kind === "argument") {
    return pointer.attributes.items.find((item) => item.kind === "type")?.type ?? null;
  }
  if (pointer.kind !== "instruction" && pointer.kind !== "expression") return null;
  if (pointer.opcode === "getelementptr") return indexedTypeOf(pointer.sourceType!, pointer.operands);
  return pointer.kind === "instruction" && pointer.opcode === "alloca" ? pointer.allocatedType : null;
}

export function requirePointee(pointer: Value, opcode: string): Type {
  const type = pointeeOf(pointer);
  if (type === null) throw invalid(`${opcode} needs the option 'type', since this pointer has no pointee hint`);
  return type;
}
