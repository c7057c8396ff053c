/** What the data layout says about a constant `getelementptr`. */
import type { Constant, ConstantExpression, DataLayout, InRange, Type } from "@wyrm/ir-core";
import { indexedTypeOf, partsOf } from "@wyrm/ir-core/internal";

/** Sizes of scalable types are not known until the program runs. */
function hasFixedSize(type: Type): boolean {
  if (type.kind === "array") return hasFixedSize(type.element);
  const isScalable = (part: Type): boolean => part.kind === "target" || (part.kind === "vector" && part.isScalable);
  return !isScalable(type) && !partsOf(type).some(isScalable);
}

function sizeOf(type: Type, layout: DataLayout): bigint | null {
  const size = hasFixedSize(type) ? layout.allocSize(type) : Number.NaN;
  return Number.isSafeInteger(size) ? BigInt(size) : null;
}

/** The bytes that `indices` step over, starting from an array of `sourceType`; null if that is not a number. */
export function offsetOf(sourceType: Type, indices: readonly Constant[], layout: DataLayout): bigint | null {
  if (indices.length > 0 && sizeOf(sourceType, layout) === null) return null;
  let offset = 0n;
  let container: Type | null = null;
  for (const index of indices) {
    if (index.kind !== "int") return null;
    if (container?.kind === "struct") {
      offset += BigInt(layout.structLayout(container).offsets[Number(index.compact)]!);
      container = container.fields[Number(index.compact)]!;
    } else {
      container = container === null ? sourceType : partsOf(container)[0]!;
      const size = sizeOf(container, layout);
      if (size === null) return null;
      offset += index.signed * size;
    }
  }
  return offset;
}

/** The bytes of the member that the index marked `inrange` selects, counted from the result; null if unknown. */
export function rangeOfMarkedIndex(address: ConstantExpression, layout: DataLayout): InRange | null {
  const { type, operands, inRangeIndex } = address;
  if (type.kind !== "pointer") return null;
  const memberEnd = inRangeIndex! + 2;
  const member = indexedTypeOf(address.sourceType!, operands.slice(0, memberEnd));
  const toResult = offsetOf(address.sourceType!, operands.slice(1), layout);
  const toMember = offsetOf(address.sourceType!, operands.slice(1, memberEnd), layout);
  if (toResult === null || toMember === null || memberEnd > operands.length) return null;
  const start = toMember - toResult;
  const end = start + (sizeOf(member, layout) ?? 0n);
  const fits = (bound: bigint): boolean => BigInt.asIntN(layout.indexBits(type.addressSpace), bound) === bound;
  return start < end && fits(start) && fits(end) ? { start, end } : null;
}
