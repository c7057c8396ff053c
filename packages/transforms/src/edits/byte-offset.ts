/** Addresses as a pointer and a number of bytes. */
import { type Gep, gepPartsOf } from "@wyrm/analyses/internal";
import {
  type ConstantInt,
  constantInt,
  type DataLayout,
  type GetElementPtrInstruction,
  type PointerType,
  type Value,
} from "@wyrm/ir-core";
import { createInstruction } from "@wyrm/ir-core/internal";

/** What a scalar `getelementptr` with constant indices adds to its pointer, in the type of an index; else null. */
export function byteOffsetOf(gep: Gep, layout: DataLayout): ConstantInt | null {
  const parts = gepPartsOf(gep, layout);
  if (parts === null || parts.terms.length > 0) return null;
  const { context, addressSpace } = gep.type as PointerType;
  return constantInt(context.integerType(layout.indexBits(addressSpace)), parts.offset);
}

/** A `getelementptr` of some bytes, without flags and in no block yet. */
export function createByteOffset(pointer: Value, offset: number, layout: DataLayout): GetElementPtrInstruction {
  const { context, addressSpace } = pointer.type as PointerType;
  const index = constantInt(context.integerType(layout.indexBits(addressSpace)), offset);
  return createInstruction("getelementptr", pointer.type, [pointer, index], context.i8);
}
