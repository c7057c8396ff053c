import type { DataLayout, Value } from "@wyrm/ir-core";
import { fixedSizeOf, gepPartsOf, isGep } from "./addresses.ts";
import { factsOf } from "./facts.ts";
import { alternativesOf, depthBelow, MAX_DEPTH, trailingOnes } from "./integers.ts";
import { knownBitsAt } from "./known-bits.ts";

/** The greatest alignment that IR can state. */
const MAX_ALIGN = 2 ** 32;

/** A power of two that divides a pointer's address, unless it is poison. */
export function knownAlignOf(pointer: Value, layout: DataLayout): number {
  return alignAt(pointer, layout, 0);
}

/** The alignment of an address that lies `offset` bytes from one aligned to `align`. */
export function alignAfter(align: number, offset: bigint | number): number {
  const low = BigInt(offset) & BigInt(align - 1);
  return low === 0n ? align : Number(low & -low);
}

export function alignAt(pointer: Value, layout: DataLayout, depth: number): number {
  if (pointer.kind === "zero") return MAX_ALIGN;
  if (pointer.kind === "variable") {
    const { align, valueType } = pointer;
    return align || (fixedSizeOf(valueType, layout) === null ? 1 : layout.abiAlign(valueType));
  }
  if (pointer.kind === "instruction" && pointer.opcode === "alloca") return pointer.align || 1;
  if (depth >= MAX_DEPTH) return factsOf(pointer).align;
  if (isGep(pointer)) {
    const parts = gepPartsOf(pointer, layout);
    if (parts === null) return 1;
    let align = alignAfter(alignAt(pointer.operands[0]!, layout, depth + 1), parts.offset);
    for (const { index, stride } of parts.terms) {
      if (stride % align === 0) continue;
      const zeros = trailingOnes(knownBitsAt(index, layout, depth + 1).zeros);
      align = alignAfter(align, BigInt(stride) << BigInt(zeros));
    }
    return align;
  }
  const alternatives = alternativesOf(pointer);
  if (alternatives === null) return factsOf(pointer).align;
  const below = depthBelow(pointer, depth);
  return alternatives.reduce(
    (align, each) => (align > 1 ? Math.min(align, alignAt(each, layout, below)) : 1),
    MAX_ALIGN,
  );
}
