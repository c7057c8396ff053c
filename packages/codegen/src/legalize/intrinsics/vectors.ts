/** The intrinsics that work across the lanes of fixed vectors. */
import type { Value } from "@wyrm/ir-core";
import type { LowValue } from "../../low/function.ts";
import { Op } from "../../low/opcodes.ts";
import { laneCountOf, Ty } from "../../low/types.ts";
import { countZeros, popcount } from "../bits.ts";
import { Int } from "../int.ts";
import { fromLanes, laneAt, operandLanes, range, type Scalar, scalarOf, toBits } from "../lanes.ts";
import type { Lowering } from "../lowering.ts";
import { loadParts, storeParts } from "../memory.ts";
import { arithmetic, type Forms } from "../operations.ts";
import { inPairs } from "../packed-arithmetic.ts";
import { shuffle } from "../shuffles.ts";
import { laneBitsOf, shuffleOrder } from "../simd.ts";
import { type Expansion, type Expansions, forAll, type IntrinsicCall, immediateOf } from "./expansion.ts";
import { packedAddresses, storeLanes } from "./masked.ts";
import { floatExtreme, integerExtremes } from "./numeric.ts";

export function fold(lanes: readonly Scalar[], [operation]: Forms): Scalar {
  return lanes.reduce((x, y) => operation(...([x, y] as never[])) as Scalar);
}

/** Combines the lanes in any order: piece with piece and then half with half, if the target can. */
function reduce(cx: Lowering, vector: Value, forms: Forms): Scalar {
  const { simd } = cx;
  const shape = cx.shapeOf(vector);
  const { length, kind } = shape;
  const [, packed] = forms;
  const type = shape.parts[0]!;
  const last =
    kind !== "packed" || packed === undefined || (length & (length - 1)) !== 0
      ? null
      : simd.attempt(() => {
          const merge = (x: LowValue, y: LowValue): LowValue => packed(simd, type, x, y)!;
          let pieces = cx.parts(vector);
          while (pieces.length > 1) pieces = inPairs(pieces, merge);
          let [piece] = pieces as [LowValue];
          for (let half = Math.min(length, laneCountOf(type)) / 2; half >= 1; half /= 2) {
            const bytes = (half * laneBitsOf(type)) / 8;
            const upper =
              bytes < 4
                ? simd.op(Op.BytesDown, Ty.I8x16, piece, 0, bytes)
                : simd.op(Op.Shuffle, simd.inLanes(type, 32), piece, piece, shuffleOrder(bytes / 4, 3, 2, 3));
            piece = merge(piece, upper);
          }
          return piece;
        });
  return last === null ? fold(operandLanes(cx, vector), forms) : laneAt(cx, shape, [last], 0);
}

/** A reduction of truth values is a question about their bits. */
function reduceTruths(name: string, bits: Int): Int {
  if (name === "add" || name === "xor") return popcount(bits).resize(1);
  return name === "or" || name === "umax" || name === "smin" ? bits.differs(0) : bits.equals(-1);
}

/** The operation that `vector.reduce.NAME` folds with. */
export function reductionForms(name: string, call: IntrinsicCall): Forms {
  if (!/^fm(ax|in)/.test(name)) return { ...arithmetic, ...integerExtremes }[name as "add"];
  return floatExtreme(
    name.length === 4 ? `${name.slice(1)}num` : name.slice(1),
    call.hasFlag("nnan"),
    call.hasFlag("nsz"),
  );
}

function reductions(names: string, expansionOf: (name: string) => Expansion): Expansions {
  return Object.fromEntries(names.split(" ").map((name) => [`vector.reduce.${name}`, expansionOf(name)]));
}

function lengthOf(cx: Lowering, vector: Value): number {
  return cx.shapeOf(vector).length;
}

/** The lanes of the result are these of the operands, laid end to end. */
function picking(indexOf: (lane: number, length: number, ...immediates: number[]) => number): Expansion {
  return (cx, { type }, ...operands) => {
    const vectors = operands.filter((operand) => operand.type.kind === "vector");
    const immediates = operands.slice(vectors.length).map(immediateOf);
    const length = lengthOf(cx, operands[0]!);
    return shuffle(
      cx,
      type,
      vectors,
      range(cx.shapes.of(type).length).map((lane) => indexOf(lane, length, ...immediates)),
    );
  };
}

const FACTORS = [2, 3, 4, 5, 6, 7, 8];

export const vectorIntrinsics: Expansions = {
  ...reductions("add mul and or xor smax smin umax umin fmax fmin fmaximum fminimum", (name) => (cx, call, vector) => {
    const shape = cx.shapeOf(vector);
    if (shape.scalar.bits === 1) return reduceTruths(name, toBits(cx, shape, cx.parts(vector))).parts;
    return reduce(cx, vector, reductionForms(name, call)).parts;
  }),
  ...reductions("fadd fmul", (name) => (cx, call, start, vector) => {
    const forms = reductionForms(name, call);
    const lanes = call.hasFlag("reassoc") ? [reduce(cx, vector, forms)] : operandLanes(cx, vector);
    return fold([...operandLanes(cx, start), ...lanes], forms).parts;
  }),

  "vector.reverse": picking((lane, length) => length - 1 - lane),
  "vector.extract": picking((lane, _, start) => start + lane),
  "vector.splice.left": picking((lane, _, count) => count + lane),
  "vector.splice.right": picking((lane, length, count) => length - count + lane),
  "vector.insert": (cx, call, whole, part, position) => {
    const end = immediateOf(position) + lengthOf(cx, part);
    return picking((lane, length, start) => (lane >= start && lane < end ? length + lane - start : lane))(
      cx,
      call,
      whole,
      part,
      position,
    );
  },
  ...Object.fromEntries(
    FACTORS.flatMap((factor): [string, Expansion][] => [
      [`vector.interleave${factor}`, picking((lane, length) => (lane % factor) * length + Math.floor(lane / factor))],
      [
        `vector.deinterleave${factor}`,
        (cx, { type }, vector) =>
          cx.shapes.of(type).fields.flatMap((field, i) =>
            shuffle(
              cx,
              field.type,
              [vector],
              range(field.length).map((lane) => lane * factor + i),
            ),
          ),
      ],
    ]),
  ),
  stepvector: (cx, { type }) => {
    const shape = cx.shapes.of(type);
    return fromLanes(
      cx,
      shape,
      range(shape.length).map((i) => Int.constant(cx.b, shape.scalar.bits, i)),
    );
  },
  "get.active.lane.mask": (cx, { type }, base, limit) => {
    const shape = cx.shapes.of(type);
    const [start, end] = [cx.int(base), cx.int(limit)];
    const left = start.isBelow(end).pick(end.sub(start), end.like(0)).resize(Math.max(end.bits, 32));
    return fromLanes(
      cx,
      shape,
      range(shape.length).map((i) => left.like(i).isBelow(left)),
    );
  },
  "experimental.cttz.elts": (cx, { type }, vector) => {
    const bits = Int.join(operandLanes<Int>(cx, vector).map((lane) => lane.differs(0)));
    return countZeros(bits, false).resize(cx.shapes.of(type).bits).parts;
  },
  "experimental.vector.extract.last.active": (cx, _, vector, mask, fallback) => {
    const enabled = operandLanes<Int>(cx, mask);
    return operandLanes(cx, vector).reduce(
      (last, lane, i) => enabled[i]!.pick(lane, last),
      operandLanes(cx, fallback)[0]!,
    ).parts;
  },
  "experimental.vector.compress": (cx, { type }, vector, mask, fallback) => {
    const { b } = cx;
    const shape = cx.shapes.of(type);
    const stride = cx.shapes.sizeOf(shape.scalar.type);
    const slot = b.slot(stride * shape.length, 16);
    for (const [i, { parts }] of operandLanes(cx, fallback).entries())
      storeParts(cx, shape.scalar, parts, slot, i * stride);
    const enabled = operandLanes<Int>(cx, mask);
    storeLanes(cx, vector, packedAddresses(Int.of(b, slot), stride, enabled), enabled);
    return fromLanes(
      cx,
      shape,
      range(shape.length).map((i) => scalarOf(cx, shape.scalar, loadParts(cx, shape.scalar, slot, i * stride))),
    );
  },
  ...forAll("vector.partial.reduce.add vector.partial.reduce.fadd", (name) => (cx, { type }, start, vector) => {
    const [sums, lanes] = [operandLanes(cx, start), operandLanes(cx, vector)];
    const forms = name.endsWith("fadd") ? arithmetic.fadd : arithmetic.add;
    for (const [i, lane] of lanes.entries()) sums[i % sums.length] = fold([sums[i % sums.length]!, lane], forms);
    return fromLanes(cx, cx.shapes.of(type), sums);
  }),
  "matrix.transpose": picking((lane, _, rows, columns) => (lane % columns) * rows + Math.floor(lane / columns)),
  "matrix.multiply": (cx, { type }, left, right, ...sizes) => {
    const shape = cx.shapes.of(type);
    const [rows, inner] = sizes.map(immediateOf) as [number, number];
    const [x, y] = [operandLanes(cx, left), operandLanes(cx, right)];
    const [add, multiply] =
      shape.scalar.kind === "float" ? [arithmetic.fadd, arithmetic.fmul] : [arithmetic.add, arithmetic.mul];
    const entry = (row: number, column: number): Scalar =>
      fold(
        range(inner).map((k) => fold([x[k * rows + row]!, y[column * inner + k]!], multiply)),
        add,
      );
    return fromLanes(
      cx,
      shape,
      range(shape.length).map((i) => entry(i % rows, Math.floor(i / rows))),
    );
  },
};
