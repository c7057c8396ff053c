/** Moves between the forms of a value: its parts, its scalar lanes, and the integer that has its bits. */
import type { Type, Value } from "@wyrm/ir-core";
import type { LowValue } from "../low/function.ts";
import { IntCondition, Op } from "../low/opcodes.ts";
import { bitsOf, type LowType, laneCountOf, laneTypeOf, Ty } from "../low/types.ts";
import type { Parts } from "./builder.ts";
import { Int } from "./int.ts";
import type { Lowering } from "./lowering.ts";
import { compareIntegers, type PackedOperation, resizeLanes } from "./packed-arithmetic.ts";
import { Real } from "./real.ts";
import type { Shape } from "./shapes.ts";
import { laneBitsOf, type Pieces } from "./simd.ts";

export type Scalar = Int | Real;

/** An operation on one lane of each operand, whose types say which are `Int`s and which `Real`s. */
export type LaneOperation = (...operands: never[]) => Scalar | readonly Scalar[];

export function range(length: number): number[] {
  return Array.from({ length }, (_, i) => i);
}

export function scalarOf({ b }: Lowering, shape: Shape, parts: Parts): Scalar {
  return shape.format === null ? new Int(b, shape.bits, parts) : new Real(b, shape.format, parts);
}

/** The first `length` lanes of some pieces. */
export function unpack({ simd }: Lowering, { type, parts }: Pieces, length: number): Parts {
  const count = laneCountOf(type);
  return parts.flatMap((piece, i) => simd.extract(type, piece, range(Math.min(count, length - i * count))));
}

export function pack({ simd }: Lowering, type: LowType, lanes: Parts): Parts {
  const count = laneCountOf(type);
  return range(Math.ceil(lanes.length / count)).map((i) => simd.build(type, lanes.slice(i * count, (i + 1) * count)));
}

function laneFrom(cx: Lowering, shape: Shape, value: LowValue): Scalar {
  return shape.kind === "mask" ? Int.of(cx.b, value).resize(1) : scalarOf(cx, shape.element!, [value]);
}

function laneValue(shape: Shape, lane: Scalar): LowValue {
  return shape.kind === "mask" ? (lane as Int).toMachine(laneTypeOf(shape.parts[0]!), true) : lane.value;
}

/** The elements of a vector. A scalar is a vector of one. */
export function lanesOf(cx: Lowering, shape: Shape, parts: Parts): Scalar[] {
  if (!shape.isVector) return [scalarOf(cx, shape, parts)];
  if (shape.kind === "lanes") return range(shape.length).map((i) => laneAt(cx, shape, parts, i));
  return unpack(cx, { type: shape.parts[0]!, parts }, shape.length).map((value) => laneFrom(cx, shape, value));
}

export function fromLanes(cx: Lowering, shape: Shape, lanes: readonly Scalar[]): Parts {
  if (shape.kind !== "packed" && shape.kind !== "mask") return lanes.flatMap((lane) => lane.parts);
  return pack(
    cx,
    shape.parts[0]!,
    lanes.map((lane) => laneValue(shape, lane)),
  );
}

/** A vector or an aggregate, from the parts of each member. */
export function fromMembers(cx: Lowering, shape: Shape, members: readonly Parts[]): Parts {
  if (!shape.isVector) return members.flat();
  const lanes = members.map((parts) => scalarOf(cx, shape.scalar, parts));
  return fromLanes(cx, shape, lanes);
}

export function laneAt(cx: Lowering, shape: Shape, parts: Parts, index: number): Scalar {
  if (shape.kind === "lanes")
    return scalarOf(cx, shape.element!, parts.slice(shape.startOf(index), shape.startOf(index + 1)));
  const type = shape.parts[0]!;
  const count = laneCountOf(type);
  return laneFrom(cx, shape, cx.simd.extract(type, parts[Math.floor(index / count)]!, [index % count])[0]!);
}

export function withLane(cx: Lowering, shape: Shape, parts: Parts, index: number, lane: Scalar): Parts {
  if (shape.kind === "lanes") return parts.toSpliced(shape.startOf(index), lane.parts.length, ...lane.parts);
  const type = shape.parts[0]!;
  const count = laneCountOf(type);
  const at = Math.floor(index / count);
  return parts.with(at, cx.simd.insert(type, parts[at]!, index % count, laneValue(shape, lane)));
}

/** The elements of an operand. */
export function operandLanes<T extends Scalar = Scalar>(cx: Lowering, operand: Value): T[] {
  return lanesOf(cx, cx.shapeOf(operand), cx.parts(operand)) as T[];
}

/**
 * Applies an operation to each lane, or once to scalars; a scalar among vectors goes to every lane. If `type` is a
 * struct, the operation gives one lane of each field. `packed` is tried first on vectors that are held in pieces.
 */
export function mapLanes(
  cx: Lowering,
  type: Type,
  operands: readonly Value[],
  operation: LaneOperation,
  packed?: PackedOperation,
): Parts {
  const shape = cx.shapes.of(type);
  const parts = operands.map((operand) => cx.parts(operand));
  const whole = shape.kind === "packed" && packed !== undefined ? mapPieces(cx, shape.parts[0]!, parts, packed) : null;
  if (whole !== null) return whole;
  const inputs = operands.map((operand, i) => lanesOf(cx, cx.shapeOf(operand), parts[i]!));
  const length = inputs.reduce((longest, lanes) => Math.max(longest, lanes.length), 1);
  const outputs = range(length).map((i) => operation(...(inputs.map((lanes) => lanes[i] ?? lanes[0]!) as never[])));
  if (shape.kind !== "aggregate") return fromLanes(cx, shape, outputs as Scalar[]);
  return shape.fields.flatMap((field, i) =>
    fromLanes(
      cx,
      field,
      (outputs as Scalar[][]).map((output) => output[i]!),
    ),
  );
}

/** Null if the target cannot do it on whole pieces. */
export function mapPieces(
  { simd }: Lowering,
  type: LowType,
  operands: readonly Parts[],
  operation: PackedOperation,
): Parts | null {
  return simd.attempt(() => {
    const pieces = operands[0]!.map((_, i) => operation(simd, type, ...operands.map((parts) => parts[i]!)));
    return pieces.includes(null) ? null : (pieces as Parts);
  });
}

/** A mask in the lanes that it was made in. Those are usually the lanes that it is wanted in. */
export function maskAsMade({ simd }: Lowering, shape: Shape, parts: Parts): Pieces {
  const origin = simd.maskOrigins.get(parts[0]!);
  const isSame = origin?.length === shape.length && origin.held.every((piece, i) => piece === parts[i]);
  return isSame ? origin.made : { type: shape.parts[0]!, parts };
}

/** A mask in lanes as wide as those of `type`. Run it in `Simd.attempt`. */
export function maskIn(cx: Lowering, shape: Shape, parts: Parts, type: LowType): Parts {
  return resizeLanes(cx.simd, maskAsMade(cx, shape, parts), shape.length, type, "mask");
}

/** The parts of a mask that was made in any lanes. Run it in `Simd.attempt`. */
export function holdMask({ simd }: Lowering, shape: Shape, made: Pieces): Parts {
  const held = resizeLanes(simd, made, shape.length, shape.parts[0]!, "mask");
  if (held !== made.parts) simd.maskOrigins.set(held[0]!, { held, length: shape.length, made });
  return held;
}

/** A mask from the low bit of each lane of some pieces. */
export function maskOfLowBits(cx: Lowering, shape: Shape, source: Pieces): Parts {
  const { simd } = cx;
  const { type } = source;
  const spread = (x: LowValue): LowValue =>
    simd.op(Op.Sub, type, cx.b.zero(type), simd.withConstant(Op.And, type, x, 1));
  return (
    simd.attempt(() => holdMask(cx, shape, { type, parts: source.parts.map(spread) })) ??
    fromLanes(
      cx,
      shape,
      unpack(cx, source, shape.length).map((lane) => Int.of(cx.b, lane).resize(1)),
    )
  );
}

/** What a `bitcast` to an integer gives, for any scalar or vector. */
export function toBits(cx: Lowering, shape: Shape, parts: Parts): Int {
  const { b, simd } = cx;
  const bits = shape.memoryBits;
  if (shape.kind === "packed") {
    const type = bits <= 32 ? Ty.I32x4 : Ty.I64x2;
    const words = unpack(cx, { type, parts }, Math.ceil(bits / 64));
    return new Int(b, words.length * laneBitsOf(type), words).resize(bits);
  }
  if (shape.kind === "mask") {
    const words = simd.attempt(() => {
      const made = maskAsMade(cx, shape, parts);
      const pieces =
        made.parts.length === 1 && b.has(Op.SignMask, made.type)
          ? made
          : { type: Ty.I8x16, parts: maskIn(cx, shape, parts, Ty.I8x16) };
      simd.require(Op.SignMask, pieces.type);
      const signs = pieces.parts.map((x) => b.resize(b.emit(Op.SignMask, Ty.I32, x, 0, 0, pieces.type), Ty.I16));
      return signs.map((value) => Int.of(b, value));
    });
    if (words !== null) return Int.join(words).resize(bits);
  }
  const laneBits = (lane: Scalar): Int => (lane instanceof Int ? lane.resize(shape.scalar.memoryBits) : lane.toBits());
  return Int.join(lanesOf(cx, shape, parts).map(laneBits));
}

export function fromBits(cx: Lowering, shape: Shape, bits: Int): Parts {
  if (shape.kind === "packed") {
    if (bits.bits <= 32) return pack(cx, Ty.I32x4, [bits.toMachine(Ty.I32)]);
    return pack(cx, Ty.I64x2, bits.parts);
  }
  const mask = shape.kind === "mask" && bits.known === null ? cx.simd.attempt(() => spreadBits(cx, shape, bits)) : null;
  if (mask !== null) return mask;
  const { scalar } = shape;
  const lanes = range(shape.isVector ? shape.length : 1).map((i) => {
    const lane = bits.slice(i * scalar.memoryBits, scalar.memoryBits);
    return scalar.format === null ? lane.resize(scalar.bits) : Real.fromBits(scalar.format, lane);
  });
  return fromLanes(cx, shape, lanes);
}

/** Copies the bits to every lane, and has each lane test its own. */
function spreadBits(cx: Lowering, shape: Shape, bits: Int): Parts {
  const { b, simd } = cx;
  const type = shape.parts[0] === Ty.I8x16 ? Ty.I16x8 : shape.parts[0]!;
  const count = laneCountOf(type);
  const lane = laneTypeOf(type);
  const parts = range(Math.ceil(shape.length / count)).map((i) => {
    const value = bits.slice(i * count, bitsOf(lane)).value;
    const own = simd.build(
      type,
      range(count).map((at) => b.constant(lane, 1 << at)),
    );
    const tested = simd.op(
      Op.And,
      type,
      simd.build(
        type,
        range(count).map(() => value),
      ),
      own,
    );
    return compareIntegers(simd, type, IntCondition.Eq, tested, own);
  });
  return holdMask(cx, shape, { type, parts });
}
