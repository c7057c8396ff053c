/**
 * Does in registers what a store followed by a load of another type does in memory.
 *
 * Pointers pass through `ptrtoint` and `inttoptr`. A pointer that has been an integer no longer tells which object it
 * came from, so callers keep a pointer as it is wherever they can choose.
 */
import {
  constantInt,
  type DataLayout,
  type Instruction,
  type IntegerType,
  type Opcode,
  scalarTypeOf,
  type Type,
  type Value,
  type VectorType,
} from "@wyrm/ir-core";
import { shapedLike } from "@wyrm/ir-core/internal";
import { emit } from "./emit.ts";

/** Wider values would make integers that no target handles well. */
const MAX_BITS = 4096;

/** Whether a value of this type and the bytes that it is stored as say exactly the same. */
export function isPlainBytes(type: Type, layout: DataLayout): boolean {
  if (type.kind === "vector" && type.isScalable) return false;
  const scalar = scalarTypeOf(type);
  // A bitcast of `ppc_fp128` orders its halves alike on every target, and memory does not.
  const isNumber = scalar.kind === "integer" || (scalar.kind === "float" && scalar.format !== "ppc_fp128");
  if (!isNumber && (scalar.kind !== "pointer" || layout.isNonIntegral(scalar.addressSpace))) return false;
  const bits = layout.sizeInBits(type);
  return bits % 8 === 0 && bits <= MAX_BITS;
}

/** Whether `coerce` can make one type of the other. */
function canCoerce(from: Type, to: Type, layout: DataLayout): boolean {
  return from === to || (canExtractBytes(from, 0, to, layout) && layout.sizeInBits(from) === layout.sizeInBits(to));
}

/** Whether `extractBytes` can find a value of type `to` at `offset` in one of type `from`. */
export function canExtractBytes(from: Type, offset: number, to: Type, layout: DataLayout): boolean {
  if (from === to) return offset === 0;
  if (!isPlainBytes(from, layout) || !isPlainBytes(to, layout)) return false;
  return offset >= 0 && offset + layout.storeSize(to) <= layout.storeSize(from);
}

/** The same bytes as another type of the same size. */
export function coerce(value: Value, type: Type, before: Instruction, layout: DataLayout): Value {
  if (value.type === type) return value;
  const cast = (opcode: Opcode, from: Value, to: Type): Value =>
    from.type === to ? from : emit(opcode, to, [from], before);
  const source = cast("ptrtoint", value, withoutPointers(value.type, layout));
  return cast("inttoptr", cast("bitcast", source, withoutPointers(type, layout)), type);
}

/** What a load of `type` would find `offset` bytes into a store of `value`. */
export function extractBytes(value: Value, offset: number, type: Type, before: Instruction, layout: DataLayout): Value {
  if (canCoerce(value.type, type, layout)) return coerce(value, type, before, layout);
  const size = layout.storeSize(type);
  const lanes = lanesFor(value.type, offset, type, layout);
  if (lanes !== null) {
    const operands = [coerce(value, lanes, before, layout), constantInt(type.context.i32, offset / size)];
    return coerce(emit("extractelement", lanes.element, operands, before), type, before, layout);
  }
  // One poison lane would make all of the integer poison.
  const whole = toInteger(value.type.kind === "vector" ? freeze(value, before) : value, before, layout);
  const shifted = shift("lshr", whole, shiftFor(whole.type, offset, size, layout), before);
  return coerce(emit("trunc", integerOfSize(type, size), [shifted], before), type, before, layout);
}

/** `whole` after a store of the smaller `part`, `offset` bytes in. Poison in either does not spread to the other. */
export function insertBytes(whole: Value, offset: number, part: Value, before: Instruction, layout: DataLayout): Value {
  const { type } = whole;
  const size = layout.storeSize(part.type);
  const lanes = lanesFor(type, offset, part.type, layout);
  if (lanes !== null) {
    const guard = (value: Value, isSafe: boolean): Value => (isSafe ? value : freeze(value, before));
    const vector = coerce(guard(whole, lanes === type), lanes, before, layout);
    const lane = coerce(guard(part, lanes === type && part.type.kind !== "vector"), lanes.element, before, layout);
    const index = constantInt(type.context.i32, offset / size);
    return coerce(emit("insertelement", lanes, [vector, lane, index], before), type, before, layout);
  }
  const old = toInteger(freeze(whole, before), before, layout);
  const integer = old.type as IntegerType;
  const hole = ((1n << BigInt(8 * size)) - 1n) << BigInt(shiftFor(integer, offset, size, layout));
  const kept = emit("and", integer, [old, constantInt(integer, ~hole)], before);
  const added = spreadBytes(freeze(part, before), offset, integer, before, layout);
  return coerce(emit("or", integer, [kept, added], before), type, before, layout);
}

/** The integer that has the smaller `part` at a byte offset, and zeros elsewhere. */
export function spreadBytes(part: Value, offset: number, type: Type, before: Instruction, layout: DataLayout): Value {
  const wide = emit("zext", type, [toInteger(part, before, layout)], before);
  return shift("shl", wide, shiftFor(type, offset, layout.storeSize(part.type), layout), before);
}

/** The integer type of `size` bytes in the context of another type. */
export function integerOfSize({ context }: Type, size: number): IntegerType {
  return context.integerType(8 * size);
}

export function freeze(value: Value, before: Instruction): Value {
  return emit("freeze", value.type, [value], before);
}

function toInteger(value: Value, before: Instruction, layout: DataLayout): Value {
  return coerce(value, integerOfSize(value.type, layout.storeSize(value.type)), before, layout);
}

function withoutPointers(type: Type, layout: DataLayout): Type {
  const scalar = scalarTypeOf(type);
  return scalar.kind === "pointer" ? shapedLike(type, type.context.integerType(layout.sizeInBits(scalar))) : type;
}

/** For a vector, a view of it in which `part` at `offset` is one lane, if there is such a view. */
function lanesFor(whole: Type, offset: number, part: Type, layout: DataLayout): VectorType | null {
  const size = layout.storeSize(part);
  if (whole.kind !== "vector" || offset % size !== 0 || layout.storeSize(whole) % size !== 0) return null;
  if (layout.sizeInBits(whole.element) === 8 * size) return whole;
  return whole.context.vectorType(integerOfSize(whole, size), layout.storeSize(whole) / size);
}

/** How many bits of an integer are less significant than `size` bytes at `offset`. */
function shiftFor(whole: Type, offset: number, size: number, layout: DataLayout): number {
  return 8 * (layout.isBigEndian ? layout.storeSize(whole) - size - offset : offset);
}

function shift(opcode: "shl" | "lshr", value: Value, bits: number, before: Instruction): Value {
  return bits === 0 ? value : emit(opcode, value.type, [value, constantInt(value.type as IntegerType, bits)], before);
}
