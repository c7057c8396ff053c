/** Where a pointer comes from. Nothing here learns from a type but sizes and offsets. */
import {
  type Constant,
  type ConstantExpression,
  type DataLayout,
  type Flag,
  type GetElementPtrInstruction,
  type GlobalAlias,
  isCall,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { isSized } from "@wyrm/ir-core/internal";
import { hasArgumentAttribute, intrinsicOf } from "../calls.ts";
import { isInterposable } from "../linkage.ts";

/** How many steps a walk from a pointer towards its object takes. */
export const MAX_STEPS = 32;

/** A `getelementptr`, as an instruction or a constant. */
export type Gep = GetElementPtrInstruction | ConstantExpression;

export function isGep(value: Value): value is Gep {
  return (value.kind === "instruction" || value.kind === "expression") && value.opcode === "getelementptr";
}

export function hasGepFlag(gep: Gep, flag: Flag): boolean {
  return gep.kind === "instruction" ? gep.hasFlag(flag) : gep.flags.includes(flag);
}

/** The allocation size of a type; null if it has none, is scalable, or is too large to be exact. */
export function fixedSizeOf(type: Type, layout: DataLayout): number | null {
  if (type.kind === "integer" || type.kind === "pointer") return layout.allocSize(type);
  if (!isSized(type)) return null;
  // In a sized type, either all members are scalable or none is.
  let first: Type | undefined = type;
  for (let step = 0; first?.kind === "array" || first?.kind === "struct"; step++) {
    if (step === MAX_STEPS) return null;
    first = first.kind === "array" ? first.element : first.fields[0];
  }
  if (first?.kind === "target" || (first?.kind === "vector" && first.isScalable)) return null;
  const size = layout.allocSize(type);
  return Number.isSafeInteger(size) ? size : null;
}

/** A `getelementptr` adds `offset` and each index, read as signed, times its stride. Nothing is wrapped yet. */
export interface GepParts {
  readonly offset: bigint;
  readonly terms: readonly { readonly index: Value; readonly stride: number }[];
}

/** Null for a vector of addresses, and for sizes that are not fixed. */
export function gepPartsOf(gep: Gep, layout: DataLayout, operands: readonly Value[] = gep.operands): GepParts | null {
  if (gep.type.kind !== "pointer") return null;
  const terms: { index: Value; stride: number }[] = [];
  let offset = 0n;
  let type = gep.sourceType!;
  for (let position = 1; position < operands.length; position++) {
    const index = operands[position]!;
    const isFirst = position === 1;
    const isZeroIndex = index.kind === "int" && index.compact === 0;
    if (!isFirst && type.kind === "struct") {
      if (index.kind !== "int" || (!isZeroIndex && fixedSizeOf(type, layout) === null)) return null;
      if (!isZeroIndex) offset += BigInt(layout.structLayout(type).offsets[Number(index.compact)]!);
      type = type.fields[Number(index.compact)]!;
      continue;
    }
    const isLane = !isFirst && type.kind === "vector";
    if (!isFirst && (type.kind === "array" || type.kind === "vector")) type = type.element;
    if (isZeroIndex) continue;
    const stride = fixedSizeOf(type, layout);
    if (stride === null || (isLane && layout.sizeInBits(type) !== 8 * stride)) return null;
    if (index.kind === "int") offset += index.signed * BigInt(stride);
    else if (stride > 0) terms.push({ index, stride });
  }
  return { offset, terms };
}

/** What an alias is sure to stand for. If its target were replaced, the alias would keep the old one. */
function aliaseeOf(alias: GlobalAlias): Constant | null {
  let target = alias.aliasee;
  while (isGep(target)) target = target.operands[0]!;
  const isFixed = (target.kind === "variable" || target.kind === "function") && !isInterposable(target);
  return isFixed && !isInterposable(alias) ? alias.aliasee : null;
}

/** A pointer as another and a distance in bytes. */
export interface ConstantOffset {
  readonly base: Value;
  /** Signed, and wrapped at the width of an index. */
  readonly offset: bigint;
  /** Whether every step from the base is `inbounds`. */
  readonly isInBounds: boolean;
}

/** Strips constant offsets and aliases from a pointer. The base has the pointer's type, and may be the pointer. */
export function constantOffsetOf(pointer: Value, layout: DataLayout): ConstantOffset {
  let base = pointer;
  let offset = 0n;
  let isInBounds = true;
  for (let step = 0; step < MAX_STEPS; step++) {
    if (isGep(base)) {
      const parts = gepPartsOf(base, layout);
      if (parts === null || parts.terms.length > 0) break;
      offset += parts.offset;
      isInBounds &&= hasGepFlag(base, "inbounds");
      base = base.operands[0]!;
    } else {
      const same = sameAddressAs(base);
      if (same === null) break;
      base = same;
    }
  }
  const { type } = pointer;
  if (offset !== 0n && type.kind === "pointer") offset = BigInt.asIntN(layout.indexBits(type.addressSpace), offset);
  return { base, offset, isInBounds };
}

function sameAddressAs(pointer: Value): Value | null {
  if (pointer.kind === "alias") return aliaseeOf(pointer);
  const isCopy = pointer.kind === "instruction" && pointer.opcode === "bitcast" && pointer.value.type === pointer.type;
  return isCopy ? pointer.operands[0]! : null;
}

const POINTER_PRESERVING: ReadonlySet<string | null> = new Set([
  "llvm.launder.invariant.group",
  "llvm.strip.invariant.group",
  "llvm.ptrmask",
]);

function sourceOf(pointer: Value): Value | null {
  if (pointer.kind !== "instruction" && pointer.kind !== "expression") return sameAddressAs(pointer);
  if (pointer.opcode === "getelementptr" || pointer.opcode === "addrspacecast") return pointer.operands[0]!;
  if (!isCall(pointer)) return sameAddressAs(pointer);
  if (POINTER_PRESERVING.has(intrinsicOf(pointer))) return pointer.operands[0]!;
  const count = Math.min(pointer.argumentCount, MAX_STEPS);
  for (let index = 0; index < count; index++) {
    if (hasArgumentAttribute(pointer, index, "returned")) return pointer.operands[index]!;
  }
  return null;
}

/**
 * The pointer that this one is derived from by offsets, casts and calls that return their argument. It does not look
 * through a phi or a `select`, and on a very long chain it stops at a `getelementptr`: the result names an object
 * only if it is of a kind that does, such as an `alloca`.
 */
export function underlyingObjectOf(pointer: Value): Value {
  let object = pointer;
  for (let step = 0; step < MAX_STEPS; step++) {
    const source = sourceOf(object);
    if (source?.type.kind !== "pointer") break;
    object = source;
  }
  return object;
}

/** The size in bytes of an `alloca`, or of a global variable's type; null for other values and if it is not fixed. */
export function objectSizeOf(object: Value, layout: DataLayout): number | null {
  if (object.kind === "variable") return fixedSizeOf(object.valueType, layout);
  if (object.kind !== "instruction" || object.opcode !== "alloca" || object.count.kind !== "int") return null;
  const size = (fixedSizeOf(object.allocatedType, layout) ?? Number.NaN) * Number(object.count.unsigned);
  return Number.isSafeInteger(size) ? size : null;
}
