/** `va_arg`, the size of a `va_list`, and the buffer in which a typed call passes its unnamed arguments. */
import { alignUp } from "../data/byte-writer.ts";
import type { LowValue } from "../low/function.ts";
import { IntCondition, Op } from "../low/opcodes.ts";
import { Ty } from "../low/types.ts";
import type { Parts } from "./builder.ts";
import { range } from "./lanes.ts";
import type { Lowering } from "./lowering.ts";
import { loadParts, storeParts } from "./memory.ts";
import { toPassed } from "./passing.ts";
import type { Shape } from "./shapes.ts";
import { unsupported } from "./unsupported.ts";

/** System V's `va_list`: the offsets of its fields, and where each kind of register ends in the save area. */
const systemV = { integerOffset: 0, floatOffset: 4, stack: 8, saveArea: 16, size: 24, integerEnd: 48, floatEnd: 176 };

export function vaListSize({ b, shapes }: Lowering): number {
  return b.target.vaList === "x86-64" ? systemV.size : shapes.layout.pointerBits() / 8;
}

export interface Unnamed {
  readonly shape: Shape;
  readonly parts: Parts;
  /** As `flagsOf` gives them. */
  readonly flags: number;
}

/** Each member of an aggregate is an argument of its own. */
function leavesOf(argument: Unnamed): Unnamed[] {
  const { shape, parts } = argument;
  if (shape.kind !== "aggregate") return [argument];
  return range(shape.length).flatMap((i) => {
    const [member, start] = [shape.member(i), shape.startOf(i)];
    return leavesOf({ shape: member, parts: parts.slice(start, start + member.parts.length), flags: 0 });
  });
}

/** Stores arguments as `va_arg` reads them, at or after `start` in the outgoing area. It gives their address. */
export function packUnnamed(cx: Lowering, unnamed: readonly Unnamed[], start: number): LowValue {
  const { b, shapes } = cx;
  if (unnamed.length === 0) return b.zero(b.pointerType);
  const leaves = unnamed.flatMap(leavesOf);
  const slotSize = vaListSize(cx);
  const alignOf = ({ type }: Shape): number => Math.max(slotSize, shapes.layout.abiAlign(type));
  const align = leaves.reduce((most, { shape }) => Math.max(most, alignOf(shape)), 16);
  const first = alignUp(start, align);
  let end = first;
  for (const { shape, parts, flags } of leaves) {
    const offset = alignUp(end, alignOf(shape));
    end = offset + alignUp(shapes.sizeOf(shape.type), slotSize);
    const area = b.outgoing(end, align);
    if (shape.kind === "integer" && shape.bits < 32) b.store(toPassed(cx, shape, parts, flags)[0]!, area, offset);
    else storeParts(cx, shape, parts, area, offset);
  }
  return b.withConstant(Op.Add, b.outgoing(end, align), first);
}

export function nextArgument(cx: Lowering, list: LowValue, shape: Shape): Parts {
  const { b } = cx;
  if (b.target.vaList === "pointer") {
    if (shape.kind === "aggregate") return range(shape.length).flatMap((i) => nextArgument(cx, list, shape.member(i)));
    return loadParts(cx, shape, takeFromStack(cx, list, 0, shape, vaListSize(cx)));
  }
  const { parts } = shape;
  const fromStack = (): Parts => [takeFromStack(cx, list, systemV.stack, shape, 8)];
  if (shape.native === Ty.F80) return loadParts(cx, shape, fromStack()[0]!);
  const isScalar = shape.kind === "integer" || shape.kind === "float";
  if (isScalar ? parts.length > 2 : shape.kind !== "packed" || parts.length > 1)
    unsupported(`va_arg of type ${shape.type}`);
  const usesIntegers = shape.kind === "integer";
  const [field, end, step] = usesIntegers
    ? [systemV.integerOffset, systemV.integerEnd, parts.length * 8]
    : [systemV.floatOffset, systemV.floatEnd, 16];
  const offset = b.load(Ty.I32, list, field);
  const fromRegisters = (): Parts => {
    b.store(b.withConstant(Op.Add, offset, step), list, field);
    return [b.binary(Op.Add, b.load(Ty.I64, list, systemV.saveArea), b.resize(offset, Ty.I64))];
  };
  return loadParts(
    cx,
    shape,
    b.choose(b.compareWith(IntCondition.Ule, offset, end - step), fromRegisters, fromStack)[0]!,
  );
}

/** Advances the pointer at `list + field` past one argument, and gives the argument's address. */
function takeFromStack(cx: Lowering, list: LowValue, field: number, shape: Shape, slotSize: number): LowValue {
  const { b, shapes } = cx;
  const pointer = shapes.of(shape.type.context.ptr);
  const size = shape.kind === "packed" ? shape.parts.length * 16 : shapes.sizeOf(shape.type);
  const align = shape.kind === "packed" ? 16 : shapes.layout.abiAlign(shape.type);
  let [address] = loadParts(cx, pointer, list, field) as [LowValue];
  if (align > slotSize) address = b.withConstant(Op.And, b.withConstant(Op.Add, address, align - 1), -align);
  storeParts(cx, pointer, [b.withConstant(Op.Add, address, Math.ceil(size / slotSize) * slotSize)], list, field);
  return address;
}
