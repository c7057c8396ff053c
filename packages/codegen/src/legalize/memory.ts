/** Loads and stores of any type, which touch exactly its store size; and copies and fills of memory. */
import type { StoreInstruction } from "@wyrm/ir-core";
import type { LowValue } from "../low/function.ts";
import { Access, IntCondition, type LowOp, Op } from "../low/opcodes.ts";
import { integerHolding, type LowType, Ty, typeBytes, vectorOf } from "../low/types.ts";
import type { Builder, Parts } from "./builder.ts";
import { Int } from "./int.ts";
import { fromBits, range, toBits } from "./lanes.ts";
import type { Lowering } from "./lowering.ts";
import type { Shape } from "./shapes.ts";

/** A copy or fill that takes more moves than this is a call. */
const MAX_INLINE_MOVES = 8;

interface Chunk {
  readonly offset: number;
  readonly type: LowType;
}

/** Covers `size` bytes with the widest moves that fit, each up to `widest` bytes. */
function chunksOf(size: number, widest: number, mayOverlap = false): Chunk[] {
  const chunks: Chunk[] = [];
  const typeOfWidth = (bytes: number): LowType => (bytes === 16 ? Ty.I8x16 : integerHolding(bytes * 8));
  for (let offset = 0, bytes = widest; offset < size; offset += bytes) {
    while (bytes > size - offset) bytes /= 2;
    const isLast = mayOverlap && bytes < widest && bytes < size - offset && bytes * 2 <= size;
    if (isLast) return [...chunks, { offset: size - bytes * 2, type: typeOfWidth(bytes * 2) }];
    chunks.push({ offset, type: typeOfWidth(bytes) });
  }
  return chunks;
}

/** Whether each element or field has bytes of its own, and parts of its own. */
function hasSeparateMembers(shape: Shape): boolean {
  return shape.kind === "aggregate" || (shape.kind === "lanes" && shape.element!.memoryBits % 8 === 0);
}

function memberOffset({ shapes }: Lowering, shape: Shape, index: number): number {
  return shape.kind === "aggregate" ? shapes.offsetOf(shape, index) : (index * shape.element!.memoryBits) / 8;
}

/** The scalar that moves the chunks of a vector's last, partial piece. Floats go straight to a vector register. */
function tailType({ type }: Chunk): LowType {
  return type === Ty.I64 ? Ty.F64 : type === Ty.I32 ? Ty.F32 : type;
}

function loadBytes(b: Builder, size: number, address: LowValue, offset: number, access: number): Int {
  return Int.join(
    chunksOf(size, 8).map((chunk) => Int.of(b, b.load(chunk.type, address, offset + chunk.offset, access))),
  );
}

function storeBytes(bits: Int, size: number, address: LowValue, offset: number, access: number): void {
  for (const chunk of chunksOf(size, 8)) {
    bits.b.store(
      bits.slice(chunk.offset * 8, typeBytes[chunk.type]! * 8).value,
      address,
      offset + chunk.offset,
      access,
    );
  }
}

export function loadParts(cx: Lowering, shape: Shape, address: LowValue, offset = 0, access = 0): Parts {
  const { b, simd } = cx;
  const unaligned = access & ~Access.Aligned16;
  if (shape.native !== Ty.Void || shape.kind === "float")
    return shape.parts.map((type, i) => b.load(type, address, offset + i * 8, access));
  if (hasSeparateMembers(shape)) {
    return range(shape.length).flatMap((i) =>
      loadParts(cx, shape.member(i), address, offset + memberOffset(cx, shape, i), unaligned),
    );
  }
  const size = Math.ceil(shape.memoryBits / 8);
  if (shape.kind !== "packed")
    return fromBits(cx, shape, loadBytes(b, size, address, offset, unaligned).resize(shape.memoryBits));
  return shape.parts.map((type, i) => {
    const [start, rest] = [offset + i * 16, size - i * 16];
    if (rest >= 16) return b.load(type, address, start, access);
    const chunks = chunksOf(rest, 8);
    if (chunks.length > 1)
      return simd.build(Ty.I64x2, loadBytes(b, rest, address, start, unaligned).resize(rest > 8 ? 128 : 64).parts);
    const scalar = tailType(chunks[0]!);
    return simd.build(vectorOf(scalar), [b.load(scalar, address, start, unaligned)]);
  });
}

export function storeParts(cx: Lowering, shape: Shape, parts: Parts, address: LowValue, offset = 0, access = 0): void {
  const { b, simd } = cx;
  const unaligned = access & ~Access.Aligned16;
  const size = Math.ceil(shape.memoryBits / 8);
  if (shape.native !== Ty.Void || shape.kind === "float") {
    for (const [i, part] of parts.entries()) b.store(part, address, offset + i * 8, access);
  } else if (hasSeparateMembers(shape)) {
    for (let i = 0; i < shape.length; i++) {
      const [member, start] = [shape.member(i), shape.startOf(i)];
      storeParts(
        cx,
        member,
        parts.slice(start, start + member.parts.length),
        address,
        offset + memberOffset(cx, shape, i),
        unaligned,
      );
    }
  } else if (shape.kind === "packed") {
    for (const [i, piece] of parts.entries()) {
      for (const chunk of chunksOf(Math.min(16, size - i * 16), 16)) {
        const scalar = tailType(chunk);
        const isWhole = chunk.type === Ty.I8x16;
        const value = isWhole ? piece : simd.extract(vectorOf(scalar), piece, [chunk.offset / typeBytes[scalar]!])[0]!;
        b.store(value, address, offset + i * 16 + chunk.offset, isWhole ? access : unaligned);
      }
    }
  } else {
    storeBytes(toBits(cx, shape, parts), size, address, offset, unaligned);
  }
}

/** The moves for a size that is constant and small; otherwise null. */
function inlineChunks({ b, known }: Int, access: number): Chunk[] | null {
  const widest = b.target.hasVectors ? 16 : 8;
  return known === null || known > widest * MAX_INLINE_MOVES ? null : chunksOf(Number(known), widest, access === 0);
}

/** Runs `step` on each offset below `size`, in strides, going up or down. */
export function forEachOffset(size: Int, stride: number, isDownward: boolean, step: (offset: LowValue) => void): void {
  const { b } = size;
  const end = size.toMachine(b.pointerType);
  const zero = b.zero(b.pointerType);
  const run = (): Parts => {
    b.loop([isDownward ? end : zero], ([at]) => {
      const next = b.withConstant(Op.Add, at!, isDownward ? -stride : stride);
      step(isDownward ? next : at!);
      return [[next], b.compare(IntCondition.Ne, next, isDownward ? zero : end)];
    });
    return [];
  };
  b.choose(b.compare(IntCondition.Ne, end, zero), run, () => []);
}

export interface Transfer {
  readonly mayOverlap: boolean;
  /** Whether it may call the C library. If not, a loop moves `unit` bytes at a time. */
  readonly mayCall: boolean;
  readonly unit: number;
  readonly access: number;
}

/** A size of zero is skipped, since the addresses may then be anything. */
function inBulk(op: LowOp, to: LowValue, source: LowValue, size: Int): void {
  const { b } = size;
  const count = size.toMachine(b.pointerType);
  const run = (): Parts => {
    b.emit(op, Ty.Void, to, source, count);
    return [];
  };
  if (!b.isConstant(count)) b.choose(b.compareWith(IntCondition.Ne, count, 0), run, () => []);
  else if (!b.isZero(count)) run();
}

export function copyMemory(
  to: LowValue,
  from: LowValue,
  size: Int,
  { mayOverlap, mayCall, unit, access }: Transfer,
): void {
  const { b } = size;
  const chunks = unit === 1 ? inlineChunks(size, access) : null;
  if (chunks !== null) {
    // Where the two may overlap, everything is read before anything is written.
    for (const group of mayOverlap ? [chunks] : chunks.map((chunk) => [chunk])) {
      const values = group.map(({ type, offset }) => b.load(type, from, offset, access));
      for (const [i, { offset }] of group.entries()) b.store(values[i]!, to, offset, access);
    }
  } else if (unit === 1 && b.has(Op.MemoryCopy, Ty.Void)) {
    inBulk(Op.MemoryCopy, to, from, size);
  } else if (mayCall) {
    b.callLibrary(mayOverlap ? "memmove" : "memcpy", [to, from, size.toMachine(b.pointerType)], [b.pointerType]);
  } else {
    const type = integerHolding(unit * 8);
    const copy = (isDownward: boolean): Parts => {
      forEachOffset(size, unit, isDownward, (at) =>
        b.store(b.load(type, b.binary(Op.Add, from, at), 0, access), b.binary(Op.Add, to, at), 0, access),
      );
      return [];
    };
    if (mayOverlap)
      b.choose(
        b.compare(IntCondition.Ugt, to, from),
        () => copy(true),
        () => copy(false),
      );
    else copy(false);
  }
}

export function fillMemory(
  { b, simd }: Lowering,
  to: LowValue,
  byte: Int,
  size: Int,
  { mayCall, unit, access }: Transfer,
): void {
  const word = byte.resize(64).mul(0x0101010101010101n).value;
  const chunks = unit === 1 ? inlineChunks(size, access) : null;
  if (chunks !== null) {
    const vector = chunks[0]?.type === Ty.I8x16 ? simd.build(Ty.I64x2, [word, word]) : word;
    for (const { type, offset } of chunks)
      b.store(type === Ty.I8x16 ? vector : b.resize(word, type), to, offset, access);
  } else if (unit === 1 && b.has(Op.MemoryFill, Ty.Void)) {
    inBulk(Op.MemoryFill, to, byte.value, size);
  } else if (mayCall) {
    b.callLibrary("memset", [to, byte.toMachine(Ty.I32), size.toMachine(b.pointerType)], [b.pointerType]);
  } else {
    const value = b.resize(word, integerHolding(unit * 8));
    forEachOffset(size, unit, false, (at) => b.store(value, b.binary(Op.Add, to, at), 0, access));
  }
}

/** Stores a large aggregate that is all zero or undefined as one fill. False if the store is of anything else. */
export function storeLargeBlank(cx: Lowering, store: StoreInstruction): boolean {
  const { kind, type } = store.operands[0]!;
  if ((kind !== "zero" && kind !== "undef" && kind !== "poison") || (type.kind !== "array" && type.kind !== "struct"))
    return false;
  const size = cx.shapes.sizeOf(type);
  if (size <= 8 * MAX_INLINE_MOVES || store.isVolatile) return false;
  const transfer = { mayOverlap: false, mayCall: true, unit: 1, access: 0 };
  fillMemory(cx, cx.value(store.pointer), Int.constant(cx.b, 8, 0), Int.constant(cx.b, 64, size), transfer);
  return true;
}
