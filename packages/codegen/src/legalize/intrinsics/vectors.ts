/** The intrinsics that work across the lanes of fixed vectors, and masked accesses to memory. */
import type { Value } from "@wyrm/ir-core";
import type { LowValue } from "../../low/function.ts";
import { Op } from "../../low/opcodes.ts";
import { laneCountOf, Ty } from "../../low/types.ts";
import { countZeros, popcount } from "../bits.ts";
import type { Parts } from "../builder.ts";
import { Int } from "../int.ts";
import { fromLanes, laneAt, operandLanes, range, type Scalar, scalarOf, toBits } from "../lanes.ts";
import type { Lowering } from "../lowering.ts";
import { loadParts, storeParts } from "../memory.ts";
import { arithmetic, type Forms } from "../operations.ts";
import { inPairs } from "../packed-arithmetic.ts";
import type { Shape } from "../shapes.ts";
import { shuffle } from "../shuffles.ts";
import { laneBitsOf, shuffleOrder } from "../simd.ts";
import { unsupported } from "../unsupported.ts";
import { type Expansion, type Expansions, immediateOf, NOTHING } from "./expansion.ts";
import { floatExtreme, integerExtremes } from "./numeric.ts";

function fold(lanes: readonly Scalar[], [operation]: Forms): Scalar {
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

const integerReductions: Record<string, Forms> = { ...arithmetic, ...integerExtremes };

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

/** Where each lane of a masked access goes, given whether each is enabled. */
type Addressing = (cx: Lowering, pointer: Value, stride: number, enabled: readonly Int[]) => Parts;

const consecutive: Addressing = (cx, pointer, stride, enabled) => {
  const base = cx.value(pointer);
  return enabled.map((_, i) => cx.b.withConstant(Op.Add, base, i * stride));
};
const scattered: Addressing = (cx, pointers) => operandLanes(cx, pointers).map(({ value }) => value);
const compressed: Addressing = (cx, pointer, stride, enabled) => {
  let next = cx.int(pointer);
  return enabled.map((isOn) => {
    const { value } = next;
    next = next.add(isOn.resize(next.bits).mul(stride));
    return value;
  });
};

function strideOf({ scalar, type }: Shape, addressing: Addressing): number {
  if (scalar.memoryBits % 8 !== 0 && addressing !== scattered) unsupported(`a masked access of type ${type}`);
  return scalar.memoryBits / 8;
}

function ifEnabled(isOn: Int, access: () => Parts, otherwise: Parts): Parts {
  const { known } = isOn;
  return known === null ? isOn.b.choose(isOn.value, access, () => otherwise) : known === 0n ? otherwise : access();
}

function maskedLoad(addressing: Addressing): Expansion {
  return (cx, { type }, pointer, mask, fallback) => {
    const shape = cx.shapes.of(type);
    const enabled = operandLanes<Int>(cx, mask);
    const addresses = addressing(cx, pointer, strideOf(shape, addressing), enabled);
    const lanes = operandLanes(cx, fallback).map((old, i) =>
      ifEnabled(enabled[i]!, () => loadParts(cx, shape.scalar, addresses[i]!), old.parts),
    );
    return fromLanes(
      cx,
      shape,
      lanes.map((parts) => scalarOf(cx, shape.scalar, parts)),
    );
  };
}

function maskedStore(addressing: Addressing): Expansion {
  return (cx, _, vector, pointer, mask) => {
    const shape = cx.shapeOf(vector);
    const enabled = operandLanes<Int>(cx, mask);
    const addresses = addressing(cx, pointer, strideOf(shape, addressing), enabled);
    for (const [i, { parts }] of operandLanes(cx, vector).entries()) {
      const store = (): Parts => {
        storeParts(cx, shape.scalar, parts, addresses[i]!);
        return NOTHING;
      };
      ifEnabled(enabled[i]!, store, NOTHING);
    }
    return NOTHING;
  };
}

const FACTORS = [2, 3, 4, 5, 6, 7, 8];

export const vectorIntrinsics: Expansions = {
  ...reductions("add mul and or xor smax smin umax umin", (name) => (cx, _, vector) => {
    const shape = cx.shapeOf(vector);
    if (shape.scalar.bits === 1) return reduceTruths(name, toBits(cx, shape, cx.parts(vector))).parts;
    return reduce(cx, vector, integerReductions[name]!).parts;
  }),
  ...reductions("fadd fmul", (name) => (cx, call, start, vector) => {
    const forms = arithmetic[name as "fadd" | "fmul"];
    const lanes = call.hasFlag("reassoc") ? [reduce(cx, vector, forms)] : operandLanes(cx, vector);
    return fold([...operandLanes(cx, start), ...lanes], forms).parts;
  }),
  ...reductions("fmax fmin fmaximum fminimum", (name) => (cx, call, vector) => {
    const scalarName = name.length === 4 ? `${name.slice(1)}num` : name.slice(1);
    return reduce(cx, vector, floatExtreme(scalarName, call.hasFlag("nnan"), call.hasFlag("nsz"))).parts;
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

  "masked.load": maskedLoad(consecutive),
  "masked.gather": maskedLoad(scattered),
  "masked.expandload": maskedLoad(compressed),
  "masked.store": maskedStore(consecutive),
  "masked.scatter": maskedStore(scattered),
  "masked.compressstore": maskedStore(compressed),
};
