/** Lane-wise operations on 128-bit vectors, composed from those that the target has. Run them in `Simd.attempt`. */
import { bitLength } from "@wyrm/ir-core/internal";
import type { LowValue } from "../low/function.ts";
import { FloatCondition, IntCondition, type LowOp, Op, oppositeConditions, swappedConditions } from "../low/opcodes.ts";
import { type LowType, laneCountOf, Ty } from "../low/types.ts";
import { stripes } from "./bits.ts";
import type { Parts } from "./builder.ts";
import { isPowerOfTwo } from "./division.ts";
import { fitsSignedHalf, unsignedBits } from "./lane-ranges.ts";
import { ANY, integerVector, laneBitsOf, type Pieces, type Simd, shuffleOrder } from "./simd.ts";

const { Eq, Ne, Ugt, Ule, Sgt, Sge, Slt } = IntCondition;

/** An operation on one piece of each operand. Null means that it is better done lane by lane. */
export type PackedOperation = (s: Simd, type: LowType, ...operands: LowValue[]) => LowValue | null;

function topBit(type: LowType): bigint {
  return 1n << BigInt(laneBitsOf(type) - 1);
}

function permute(s: Simd, x: LowValue, ...order: [number, number, number, number]): LowValue {
  return s.op(Op.Shuffle, Ty.I32x4, x, x, shuffleOrder(...order));
}

export function shiftBy(s: Simd, op: LowOp, type: LowType, x: LowValue, count: number): LowValue {
  if (count === 0) return x;
  if (s.b.has(op, type) || (op !== Op.AShr && type !== Ty.I8x16)) return s.op(op, type, x, s.b.constant(Ty.I32, count));
  if (op !== Op.AShr)
    return s.withConstant(
      Op.And,
      type,
      shiftBy(s, op, Ty.I16x8, x, count),
      op === Op.Shl ? 255 << count : 255 >> count,
    );
  if (count === laneBitsOf(type) - 1 && type === Ty.I8x16) return s.op(Op.ICmp, type, s.b.zero(type), x, Sgt);
  if (count === 63) return permute(s, shiftBy(s, op, Ty.I32x4, x, 31), 1, 1, 3, 3);
  const sign = topBit(type) >> BigInt(count);
  return s.withConstant(Op.Sub, type, s.withConstant(Op.Xor, type, shiftBy(s, Op.LShr, type, x, count), sign), sign);
}

/** All ones in each negative lane. */
export function signsOf(s: Simd, type: LowType, x: LowValue): LowValue {
  return shiftBy(s, Op.AShr, type, x, laneBitsOf(type) - 1);
}

/** The constant that every lane holds, unsigned; or null. */
export function uniformConstant(s: Simd, type: LowType, vector: LowValue): bigint | null {
  const common = s.commonValue(s.knownLanes(type, vector) ?? []);
  return common === ANY ? null : s.b.knownBits(common);
}

function uniformCount(s: Simd, type: LowType, counts: LowValue): number | null {
  const count = uniformConstant(s, type, counts);
  return count === null ? null : Number(count % BigInt(laneBitsOf(type)));
}

export function shift(op: LowOp): PackedOperation {
  return (s, type, x, counts) => {
    const { b } = s;
    const count = uniformCount(s, type, counts);
    if (count !== null) return shiftBy(s, op, type, x, count);
    const lanes = s.knownLanes(type, counts) ?? [];
    const common = s.commonValue(lanes);
    if (common !== ANY) return s.op(op, type, x, b.resize(common, Ty.I32));
    if (op !== Op.Shl || b.knownBits(counts) === null) return null;
    const factors = lanes.map((lane) => (lane === ANY ? ANY : b.binary(Op.Shl, b.constant(b.typeOf(lane), 1), lane)));
    return product(s, type, x, s.build(type, factors));
  };
}

export function funnelShift(isLeft: boolean): PackedOperation {
  return (s, type, high, low, counts) => {
    const count = uniformCount(s, type, counts);
    if (count === null) return null;
    if (count === 0) return isLeft ? high : low;
    const left = isLeft ? count : laneBitsOf(type) - count;
    return s.op(
      Op.Or,
      type,
      shiftBy(s, Op.Shl, type, high, left),
      shiftBy(s, Op.LShr, type, low, laneBitsOf(type) - left),
    );
  };
}

export function product(s: Simd, type: LowType, x: LowValue, y: LowValue): LowValue {
  const factor = uniformConstant(s, type, y);
  if (factor !== null && factor > 0n && isPowerOfTwo(factor)) return shiftBy(s, Op.Shl, type, x, bitLength(factor) - 1);
  if (s.b.has(Op.Mul, type) || type === Ty.I16x8) return s.op(Op.Mul, type, x, y);
  if (type === Ty.I8x16) {
    const even = s.withConstant(Op.And, Ty.I16x8, s.op(Op.Mul, Ty.I16x8, x, y), 0xff);
    const odd = s.op(
      Op.Mul,
      Ty.I16x8,
      shiftBy(s, Op.LShr, Ty.I16x8, x, 8),
      s.withConstant(Op.And, Ty.I16x8, y, 0xff00),
    );
    return s.op(Op.Or, type, even, odd);
  }
  const halves = (left: LowValue, right: LowValue): LowValue => s.op(Op.MulLowHalves, Ty.I64x2, left, right);
  const high = (value: LowValue): LowValue => {
    const bits = s.b.knownBits(value);
    return bits === null ? permute(s, value, 1, 1, 3, 3) : s.b.fromBits(type, bits >> 32n);
  };
  const [xBits, yBits] = [x, y].map((factor) => unsignedBits(s.b, factor, laneBitsOf(type))) as [number, number];
  if (xBits + yBits <= 16) return s.op(Op.Mul, Ty.I16x8, x, y);
  if (type === Ty.I32x4) {
    if (s.b.has(Op.MulPairs, type) && fitsSignedHalf(s.b, x, 32) && fitsSignedHalf(s.b, y, 32)) {
      // The high halves must add nothing.
      return s.op(Op.MulPairs, type, Math.min(xBits, yBits) <= 16 ? x : s.withConstant(Op.And, type, x, 0xffff), y);
    }
    const lows = s.op(Op.Shuffle, type, halves(x, y), halves(high(x), high(y)), shuffleOrder(0, 2, 0, 2));
    return permute(s, lows, 0, 2, 1, 3);
  }
  const crossed = [...(xBits > 32 ? [halves(high(x), y)] : []), ...(yBits > 32 ? [halves(x, high(y))] : [])];
  if (crossed.length === 0) return halves(x, y);
  const sum = crossed.reduce((first, second) => s.op(Op.Add, type, first, second));
  return s.op(Op.Add, type, halves(x, y), shiftBy(s, Op.Shl, type, sum, 32));
}

function flipSigns(s: Simd, type: LowType, x: LowValue): LowValue {
  const signs = s.constant(type, topBit(type));
  const bits = s.b.knownBits(x);
  return bits === null ? s.op(Op.Xor, type, x, signs) : s.b.fromBits(type, bits ^ s.b.knownBits(signs)!);
}

export function compareIntegers(s: Simd, type: LowType, condition: number, x: LowValue, y: LowValue): LowValue {
  if (condition >= Ugt && condition <= Ule) {
    return compareIntegers(s, type, condition - Ugt + Sgt, flipSigns(s, type, x), flipSigns(s, type, y));
  }
  if (condition === Slt) return compareIntegers(s, type, swappedConditions[condition]!, y, x);
  if (condition === Ne || condition >= Sge) {
    return s.withConstant(Op.Xor, type, compareIntegers(s, type, oppositeConditions[condition]!, x, y), -1);
  }
  if (type !== Ty.I64x2 || s.b.has(Op.ICmp, type)) return s.op(Op.ICmp, type, x, y, condition);
  const equal = s.op(Op.ICmp, Ty.I32x4, x, y, Eq);
  if (condition === Eq) return s.op(Op.And, type, equal, permute(s, equal, 1, 0, 3, 2));
  // Where the high halves are equal, the borrow of y - x decides.
  const borrowed = s.op(Op.And, type, equal, s.op(Op.Sub, type, y, x));
  return permute(s, s.op(Op.Or, type, s.op(Op.ICmp, Ty.I32x4, x, y, Sgt), borrowed), 1, 1, 3, 3);
}

export function compareFloats(s: Simd, type: LowType, condition: number, x: LowValue, y: LowValue): LowValue {
  const F = FloatCondition;
  const test = (how: number): LowValue => s.op(Op.FCmp, type, x, y, how);
  if (condition === 0 || condition === 15) return s.constant(type, condition === 0 ? 0 : -1);
  if (condition === F.One) return s.op(Op.And, type, test(F.Une), test(F.Ord));
  if (condition === F.Ueq) return s.op(Op.Or, type, test(F.Oeq), test(F.Uno));
  const isMirrored = condition === F.Ogt || condition === F.Oge || condition === F.Ult || condition === F.Ule;
  return isMirrored ? s.op(Op.FCmp, type, y, x, condition ^ (F.Ogt | F.Olt)) : test(condition);
}

/** `op` if the target has it; otherwise the first operand where `condition` holds, and the second elsewhere. */
export function extreme(op: LowOp, condition: number): PackedOperation {
  return (s, type, x, y) =>
    s.b.has(op, type) ? s.op(op, type, x, y) : s.blend(type, compareIntegers(s, type, condition, x, y), x, y);
}

export function plain(op: LowOp): PackedOperation {
  return (s, type, x, y) => s.op(op, type, x, y);
}

export const absolute: PackedOperation = (s, type, x) => {
  const signs = signsOf(s, type, x);
  return s.op(Op.Sub, type, s.op(Op.Xor, type, x, signs), signs);
};

export const negateFloats: PackedOperation = (s, type, x) => flipSigns(s, type, x);

export const absoluteFloats: PackedOperation = (s, type, x) => s.withConstant(Op.And, type, x, topBit(type) - 1n);

export const copySigns: PackedOperation = (s, type, x, y) => s.blend(type, s.constant(type, topBit(type)), y, x);

export const multiplyAdd: PackedOperation = (s, type, x, y, z) => s.op(Op.FAdd, type, s.op(Op.FMul, type, x, y), z);

/** `minnum` or `maxnum`, from `FLesser` or `FGreater`. */
export function preferringNumbers(op: LowOp): PackedOperation {
  return (s, type, x, y) => s.blend(type, s.op(Op.FCmp, type, x, x, FloatCondition.Uno), y, s.op(op, type, y, x));
}

export const popcounts: PackedOperation = (s, type, x) => {
  const bits = laneBitsOf(type);
  let counts = x;
  for (let run = 1; run < bits; run *= 2) {
    const keep = (value: LowValue): LowValue => s.withConstant(Op.And, type, value, stripes(run, bits));
    counts = s.op(Op.Add, type, keep(counts), keep(shiftBy(s, Op.LShr, Ty.I64x2, counts, run)));
  }
  return counts;
};

export const byteSwaps: PackedOperation = (s, type, x) => {
  let swapped = x;
  for (let run = 8; run < Math.min(laneBitsOf(type), 32); run *= 2)
    swapped = rotateHalves(s, integerVector(run * 2), swapped);
  return type === Ty.I64x2 ? permute(s, swapped, 1, 0, 3, 2) : swapped;
};

/** Exchanges the halves of each lane. */
export function rotateHalves(s: Simd, type: LowType, x: LowValue): LowValue {
  const half = laneBitsOf(type) / 2;
  return s.op(Op.Or, type, shiftBy(s, Op.Shl, type, x, half), shiftBy(s, Op.LShr, type, x, half));
}

/** What new high bits hold. A mask is extended by its sign too, but its lanes are known to be all ones or zero. */
export type Extension = "zero" | "sign" | "mask";

/** Truncates or extends the first `length` integer lanes of some pieces. */
export function resizeLanes(s: Simd, source: Pieces, length: number, to: LowType, extension: Extension): Parts {
  let { parts } = source;
  let bits = laneBitsOf(source.type);
  for (; bits < laneBitsOf(to); bits *= 2) {
    const type = integerVector(bits);
    const doubled = parts.flatMap((x) => {
      const high = extension === "mask" ? x : extension === "sign" ? signsOf(s, type, x) : s.b.zero(type);
      return [s.op(Op.InterleaveLow, type, x, high), s.op(Op.InterleaveHigh, type, x, high)];
    });
    parts = doubled.slice(0, Math.ceil((length * 2) / laneCountOf(type)));
  }
  if (bits === 32 && laneBitsOf(to) === 8 && extension !== "mask") {
    // One mask brings the lanes into range for both steps.
    const bytes = parts.map((x) => lowBits(s, Ty.I32x4, x, 8));
    return inPairs(halveLanes(s, bytes, 32, true), (x, y) => s.op(Op.NarrowUnsigned, Ty.I8x16, x, y));
  }
  for (; bits > laneBitsOf(to); bits /= 2) {
    parts = halveLanes(s, parts, bits, extension === "mask");
  }
  return parts;
}

function lowBits(s: Simd, type: LowType, x: LowValue, count: number): LowValue {
  return unsignedBits(s.b, x, laneBitsOf(type)) <= count ? x : s.withConstant(Op.And, type, x, 2 ** count - 1);
}

/** Narrowing clamps, so unless they are `inRange` as signed numbers the lanes are first brought into range. */
function halveLanes(s: Simd, parts: Parts, bits: number, inRange: boolean): Parts {
  const [wide, narrow] = [integerVector(bits), integerVector(bits / 2)];
  if (bits === 64) return inPairs(parts, (x, y) => s.op(Op.Shuffle, narrow, x, y, shuffleOrder(0, 2, 0, 2)));
  if (!inRange && s.b.has(Op.NarrowUnsigned, narrow)) {
    return inPairs(
      parts.map((x) => lowBits(s, wide, x, bits / 2)),
      (x, y) => s.op(Op.NarrowUnsigned, narrow, x, y),
    );
  }
  const fit = (x: LowValue): LowValue =>
    inRange || fitsSignedHalf(s.b, x, bits)
      ? x
      : shiftBy(s, Op.AShr, wide, shiftBy(s, Op.Shl, wide, x, bits / 2), bits / 2);
  return inPairs(parts.map(fit), (x, y) => s.op(Op.NarrowSigned, narrow, x, y));
}

/** Merges neighbours. An odd one out is merged with itself. */
export function inPairs(parts: Parts, merge: (x: LowValue, y: LowValue) => LowValue): Parts {
  return Array.from({ length: Math.ceil(parts.length / 2) }, (_, i) =>
    merge(parts[i * 2]!, parts[i * 2 + 1] ?? parts[i * 2]!),
  );
}
