/** Vector intrinsics as shuffles, or lane by lane. */
import {
  type BinaryOpcode,
  type CallInstruction,
  type Constant,
  constantAggregate,
  type StructType,
  scalarTypeOf,
  type Type,
  undefOf,
  type Value,
  type VectorType,
  zeroOf,
} from "@wyrm/ir-core";
import { shapedLike } from "@wyrm/ir-core/internal";
import { bitsOf, type Emitter, range } from "../emitter.ts";
import { type Expansion, type Expansions, fixed, forAll, immediate, lengthOf } from "./expansion.ts";

export const REDUCTIONS = "add and fadd fmax fmaximum fmin fminimum fmul mul or smax smin umax umin xor";
const FACTORS = [2, 3, 4, 5, 6, 7, 8];

/** One step of a reduction. */
export function combine(x: Emitter, operation: string, a: Value, b: Value, { flags }: CallInstruction): Value {
  if (!/max|min/.test(operation)) return x.binary(operation as BinaryOpcode, a, b, { flags });
  const name = operation[0] === "f" ? operation.slice(1).replace(/^(max|min)$/, "$1num") : operation;
  return x.intrinsic(`llvm.${name}`, [a, b], { flags });
}

function slice(x: Emitter, vector: Value, start: number, length: number, step = 1): Value {
  return x.shuffleVector(
    vector,
    undefOf(vector.type),
    range(length).map((i) => start + i * step),
  );
}

/** The vector with more lanes, which hold anything. */
function widened(x: Emitter, vector: Value, length: number): Value {
  const own = lengthOf(vector.type);
  if (own === length) return vector;
  return x.shuffleVector(
    vector,
    undefOf(vector.type),
    range(length).map((i) => (i < own ? i : null)),
  );
}

function splat(x: Emitter, shape: Type, value: Value): Value {
  const type = shapedLike(shape, value.type);
  const mask = zeroOf(x.integersLike(shape, 32));
  return x.shuffleVector(x.insertElement(undefOf(type), x.steady(value), 0), undefOf(type), mask);
}

function laneNumbers(x: Emitter, type: Type): Constant {
  return constantAggregate(
    type as VectorType,
    range(lengthOf(type)).map((i) => x.int(scalarTypeOf(type), i)),
  );
}

/** Halves the vector while it can, unless the order matters. */
const reduction = (operation: string): Expansion =>
  fixed((x, call, ...values) => {
    let vector = values.pop()!;
    const isOrdered = values.length > 0 && !call.hasFlag("reassoc");
    for (let length = lengthOf(vector.type); !isOrdered && length > 2 && length % 2 === 0; length /= 2) {
      vector = combine(x, operation, slice(x, vector, 0, length / 2), slice(x, vector, length / 2, length / 2), call);
    }
    return [...values, ...x.lanesOf(vector)].reduce((all, lane) => combine(x, operation, all, lane, call));
  });

const interleave = fixed((x, { type }, ...parts) => {
  const length = lengthOf(type);
  // Each shuffle fills the lanes of one more part.
  const lanesFor = (part: number): number[] =>
    range(length).map((i) => (i % parts.length === part ? length + Math.floor(i / parts.length) : i));
  return parts.reduce((all, part, i) => x.shuffleVector(all, widened(x, part, length), lanesFor(i)), undefOf(type));
});

const deinterleave = fixed((x, { type }, vector) => {
  const { fields } = type as StructType;
  return x.struct(
    type,
    fields.map((field, i) => slice(x, vector, i, lengthOf(field), fields.length)),
  );
});

const splice = (name: string): Expansion => {
  const isLeft = name.endsWith("left");
  const shuffle = fixed((x, { type }, a, b, offset) => {
    const start = isLeft ? immediate(offset) : lengthOf(type) - immediate(offset);
    return x.shuffleVector(
      a,
      b,
      range(lengthOf(type)).map((i) => start + i),
    );
  });
  return (x, call, a, b, offset) => (immediate(offset) === 0 ? (isLeft ? a : b) : shuffle(x, call, a, b, offset));
};

const partialReduction = (name: string): Expansion =>
  fixed((x, call, sums, vector) => {
    const length = lengthOf(call.type);
    const parts = range(lengthOf(vector.type) / length).map((i) => slice(x, vector, i * length, length));
    return parts.reduce((all, part) => combine(x, name.endsWith("fadd") ? "fadd" : "add", all, part, call), sums);
  });

export const vectorExpansions: Expansions = {
  ...Object.fromEntries(
    Object.entries(forAll(REDUCTIONS, reduction)).map(([op, each]) => [`vector.reduce.${op}`, each]),
  ),
  ...Object.fromEntries(FACTORS.map((factor) => [`vector.interleave${factor}`, interleave])),
  ...Object.fromEntries(FACTORS.map((factor) => [`vector.deinterleave${factor}`, deinterleave])),
  ...forAll("vector.splice.left vector.splice.right", splice),
  ...forAll("vector.partial.reduce.add vector.partial.reduce.fadd", partialReduction),
  "vector.reverse": fixed((x, { type }, vector) => slice(x, vector, lengthOf(type) - 1, lengthOf(type), -1)),
  "vector.extract": fixed((x, { type }, vector, start) => slice(x, vector, immediate(start), lengthOf(type))),
  "vector.insert": fixed((x, { type }, vector, part, index) => {
    const [length, start] = [lengthOf(type), immediate(index)];
    const lanes = range(length).map((i) => (i >= start && i < start + lengthOf(part.type) ? length + i - start : i));
    return x.shuffleVector(vector, widened(x, part, length), lanes);
  }),
  stepvector: fixed((x, { type }) => laneNumbers(x, type)),
  "get.active.lane.mask": fixed((x, { type }, base, end) => {
    // The count may not fit the type of a narrow index.
    const counts = x.integersLike(type, Math.max(32, bitsOf(base.type)));
    const count = x.resize(x.intrinsic("llvm.usub.sat", [end, base]), scalarTypeOf(counts));
    return x.icmp("ult", laneNumbers(x, counts), splat(x, type, count));
  }),
  "experimental.get.vector.length": (x, { type }, count, factor, isScalable) => {
    if (immediate(isScalable) !== 0) return "impossible";
    const wide = x.integersLike(type, Math.max(32, bitsOf(count.type)));
    return x.resize(x.intrinsic("llvm.umin", [x.resize(count, wide), x.int(wide, immediate(factor))]), type);
  },
  "experimental.cttz.elts": fixed((x, { type }, vector) =>
    x
      .lanesOf(x.icmp("ne", vector, 0))
      .reduceRight((later, isSet, i) => x.select(isSet, x.int(type, i), later), x.int(type, lengthOf(vector.type))),
  ),
  "experimental.vector.extract.last.active": fixed((x, _, vector, mask, fallback) =>
    x.lanesOf(mask).reduce((last, isOn, i) => x.select(isOn, x.extractElement(vector, i), last), fallback),
  ),
  "experimental.vector.match": fixed((x, _, vector, needles, mask) => {
    const matches = x.lanesOf(needles).map((needle): Value => x.icmp("eq", vector, splat(x, vector.type, needle)));
    return x.select(
      mask,
      matches.reduce((any, match) => x.or(any, match)),
      0,
    );
  }),
  "experimental.vector.compress": fixed((x, _, vector, mask, rest) => {
    let count: Value = zeroOf(x.module.context.i32);
    return x.lanesOf(mask).reduce((packed, isOn, i) => {
      const longer = x.insertElement(packed, x.extractElement(vector, i), count);
      count = x.add(count, x.zext(isOn, count.type));
      return x.select(isOn, longer, packed);
    }, rest);
  }),
};
