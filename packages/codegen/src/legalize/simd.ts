/**
 * Builds operations on 128-bit vectors.
 *
 * An expansion does not ask first whether the target has each operation that it needs. It runs inside `attempt`, which
 * says afterwards if one was missing. The caller then works lane by lane, and the abandoned code is dead.
 */
import type { LowValue } from "../low/function.ts";
import { type LowOp, Op } from "../low/opcodes.ts";
import {
  bitsOf,
  integerHolding,
  type LowType,
  laneCountOf,
  laneTypeOf,
  Ty,
  typeBytes,
  vectorOf,
} from "../low/types.ts";
import type { Builder, Parts } from "./builder.ts";

/** In a list of lanes, one whose value does not matter. */
export const ANY = -1;

/** Some vectors and the lanes that they are read in. */
export interface Pieces {
  readonly type: LowType;
  readonly parts: Parts;
}

export function laneBitsOf(type: LowType): number {
  return bitsOf(laneTypeOf(type));
}

export function integerVector(laneBits: number): LowType {
  return vectorOf(integerHolding(laneBits));
}

/** The `imm` of a `Shuffle`. */
export function shuffleOrder(first: number, second: number, third: number, fourth: number): number {
  return first | (second << 2) | (third << 4) | (fourth << 6);
}

export class Simd {
  readonly b: Builder;
  /** For a mask that was made in other lanes than its shape has, by its first part: both forms. */
  readonly maskOrigins = new Map<LowValue, { readonly held: Parts; readonly length: number; readonly made: Pieces }>();
  /** The scalars that a vector was built from. They let a chain of lane-wise operations skip the vectors between. */
  private readonly sources = new Map<LowValue, Pieces>();
  private isMissingOperation = false;
  private isSuspended = false;

  constructor(b: Builder) {
    this.b = b;
  }

  reset(): void {
    this.isSuspended = false;
    if (this.sources.size > 0) this.sources.clear();
    if (this.maskOrigins.size > 0) this.maskOrigins.clear();
  }

  /** The result of `expand`, or null if it gave up or needed something that the target lacks. */
  attempt<T>(expand: () => T | null): T | null {
    if (this.isSuspended) return null;
    const outer = this.isMissingOperation;
    this.isMissingOperation = false;
    const result = expand();
    const hasFailed = this.isMissingOperation;
    this.isMissingOperation = outer;
    return hasFailed ? null : result;
  }

  /** Runs `expand` with every attempt failing, so that nothing is computed in the spare lanes of a vector. */
  laneByLane<T>(expand: () => T): T {
    this.isSuspended = true;
    const result = expand();
    this.isSuspended = false;
    return result;
  }

  /** Fails the current attempt unless the target has an operation. */
  require(op: LowOp, type: LowType): void {
    if (op !== Op.And && op !== Op.Or && op !== Op.Xor && !this.b.has(op, type)) this.isMissingOperation = true;
  }

  op(op: LowOp, type: LowType, x: LowValue, y = 0, imm = 0): LowValue {
    this.require(op, type);
    return this.b.emit(op, type, x, y, 0, imm);
  }

  /** A constant with the same bits in every lane. */
  constant(type: LowType, lane: number | bigint): LowValue {
    const bits = laneBitsOf(type);
    const ones = ((1n << 128n) - 1n) / ((1n << BigInt(bits)) - 1n);
    return this.b.fromBits(type, BigInt.asUintN(bits, BigInt(lane)) * ones);
  }

  withConstant(op: LowOp, type: LowType, x: LowValue, lane: number | bigint): LowValue {
    return this.op(op, type, x, this.constant(type, lane));
  }

  /** The bits of `ifSet` where `mask` has ones, and of `ifClear` elsewhere. */
  blend(type: LowType, mask: LowValue, ifSet: LowValue, ifClear: LowValue): LowValue {
    const kept = (): LowValue => this.op(Op.And, type, mask, ifSet);
    if (this.b.knownBits(ifClear) === 0n) return kept();
    if (this.b.has(Op.AndNot, type)) {
      const rest = this.op(Op.AndNot, type, mask, ifClear);
      return this.b.knownBits(ifSet) === 0n ? rest : this.op(Op.Or, type, kept(), rest);
    }
    return this.op(Op.Xor, type, this.op(Op.And, type, this.op(Op.Xor, type, ifSet, ifClear), mask), ifClear);
  }

  /** The scalars in a vector, if they can be had without taking it apart. */
  knownLanes(type: LowType, vector: LowValue): Parts | null {
    const source = this.sources.get(vector);
    if (source?.type === type) return source.parts;
    const bits = this.b.knownBits(vector);
    if (bits === null) return null;
    const lane = (i: number): LowValue => this.b.constant(laneTypeOf(type), bits >> BigInt(i * laneBitsOf(type)));
    return Array.from({ length: laneCountOf(type) }, (_, i) => lane(i));
  }

  /** The one value that all the lanes that matter have, or `ANY`. */
  commonValue(lanes: Parts): LowValue {
    const { b } = this;
    const first = lanes.find((lane) => lane !== ANY) ?? ANY;
    const bits = first === ANY ? null : b.knownBits(first);
    const isSame = (lane: LowValue): boolean =>
      lane === ANY || lane === first || (bits !== null && b.knownBits(lane) === bits);
    return lanes.every(isSame) ? first : ANY;
  }

  /** A vector of some scalars. Those past the end of the list do not matter. */
  build(type: LowType, given: Parts): LowValue {
    const { b } = this;
    const lanes = Array.from({ length: laneCountOf(type) }, (_, i) => given[i] ?? ANY);
    let vector: LowValue | null;
    if (lanes.every((lane) => lane === ANY || b.isConstant(lane))) {
      const shift = BigInt(laneBitsOf(type));
      vector = b.fromBits(
        type,
        lanes.reduceRight((high, lane) => (high << shift) | (lane === ANY ? 0n : b.knownBits(lane)!), 0n),
      );
    } else {
      vector = this.attempt(() => this.combine(type, lanes));
    }
    if (vector === null) {
      for (const [i, lane] of lanes.entries())
        if (lane !== ANY) b.store(lane, b.scratch(), i * typeBytes[laneTypeOf(type)]!);
      vector = b.load(type, b.scratch());
    }
    this.sources.set(vector, { type, parts: lanes });
    return vector;
  }

  /** Interleaves neighbours at twice the width each time. */
  private combine(type: LowType, lanes: Parts): LowValue {
    const common = this.commonValue(lanes);
    const isSplat = common !== ANY && lanes.findLastIndex((lane) => lane !== ANY) > 0;
    let level = (isSplat ? [common] : lanes).map((lane) => (lane === ANY ? ANY : this.op(Op.ToVector, type, lane)));
    for (let bits = laneBitsOf(type); bits < 128; bits *= 2) {
      if (isSplat && bits === 32) return this.op(Op.Shuffle, this.inLanes(type, 32), level[0]!, level[0]!, 0);
      const next: LowValue[] = [];
      for (let i = 0; i < level.length; i += 2) {
        const [low, high = low] = [level[i]!, level[i + 1]];
        next.push(
          high === ANY ? low : this.op(Op.InterleaveLow, this.inLanes(type, bits), low === ANY ? high : low, high),
        );
      }
      level = next;
    }
    return level[0]!;
  }

  /** A type with lanes of a width, for moving the data of `type`. Floats stay floats, which some processors prefer. */
  inLanes(type: LowType, laneBits: number): LowType {
    const float = laneBits === 32 ? Ty.F32x4 : Ty.F64x2;
    return type >= Ty.F32x4 && laneBits >= 32 && this.b.has(Op.InterleaveLow, float) ? float : integerVector(laneBits);
  }

  /** The lanes at some indices, as scalars. */
  extract(type: LowType, vector: LowValue, indices: readonly number[]): Parts {
    const { b } = this;
    const lane = laneTypeOf(type);
    const known = this.knownLanes(type, vector);
    if (known !== null) return indices.map((i) => (known[i] === ANY ? b.zero(lane) : known[i]!));
    if (b.has(Op.ExtractLane, type)) return indices.map((i) => b.emit(Op.ExtractLane, lane, vector, 0, 0, i));
    if (type === Ty.I8x16 && b.has(Op.ExtractLane, Ty.I16x8)) {
      const pair = (i: number): LowValue => b.emit(Op.ExtractLane, Ty.I16, vector, 0, 0, i >> 1);
      return indices.map((i) => b.resize(b.withConstant(Op.LShr, pair(i), (i & 1) * 8), Ty.I8));
    }
    b.store(vector, b.scratch());
    return indices.map((i) => b.load(lane, b.scratch(), i * typeBytes[lane]!));
  }

  insert(type: LowType, vector: LowValue, index: number, value: LowValue): LowValue {
    const { b } = this;
    const known = this.knownLanes(type, vector);
    if (known !== null) return this.build(type, known.with(index, value));
    if (b.has(Op.InsertLane, type)) return b.emit(Op.InsertLane, type, vector, value, 0, index);
    const bits = BigInt(laneBitsOf(type));
    const mask = b.fromBits(type, ((1n << bits) - 1n) << (bits * BigInt(index)));
    return this.blend(type, mask, this.build(type, new Array<LowValue>(index).fill(ANY).concat(value)), vector);
  }

  /** The same vector, with every lane fixed at what it now holds. */
  freeze(vector: LowValue): LowValue {
    const hasGaps = this.sources.get(vector)?.parts.includes(ANY);
    return hasGaps ? this.op(Op.Or, this.b.typeOf(vector), vector, vector) : vector;
  }
}
