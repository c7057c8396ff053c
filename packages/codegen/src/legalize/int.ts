/**
 * An integer of any width, as machine values. Up to 64 bits it is one value of the narrowest type that holds it; beyond
 * that it is `I64` limbs, lowest first. The bits above its width are always zero, so an `i1` is a truth value.
 */
import type { LowValue } from "../low/function.ts";
import { IntCondition, type LowOp, Op, swappedConditions } from "../low/opcodes.ts";
import { bitsOf, integerHolding, type LowType, Ty } from "../low/types.ts";
import type { Builder, Parts } from "./builder.ts";
import { carryChain, multiply, shiftLimbs, windowAt } from "./limbs.ts";

const { Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt } = IntCondition;

type Operand = Int | number | bigint;

export function limbCountOf(bits: number): number {
  return Math.ceil(bits / 64);
}

export class Int {
  readonly b: Builder;
  readonly bits: number;
  readonly parts: Parts;

  constructor(b: Builder, bits: number, parts: Parts) {
    this.b = b;
    this.bits = bits;
    this.parts = parts;
  }

  static constant(b: Builder, bits: number, value: number | bigint): Int {
    const unsigned = BigInt.asUintN(bits, BigInt(value));
    const limb = (_: unknown, i: number): LowValue => b.constant(integerHolding(bits), unsigned >> BigInt(i * 64));
    return new Int(b, bits, Array.from({ length: limbCountOf(bits) }, limb));
  }

  /** A machine integer, at its full width. */
  static of(b: Builder, value: LowValue): Int {
    return new Int(b, bitsOf(b.typeOf(value)), [value]);
  }

  static truth(b: Builder, value: LowValue): Int {
    return new Int(b, 1, [value]);
  }

  /** From parts that may have anything above the width. */
  static wrapping(b: Builder, bits: number, parts: Parts): Int {
    const spare = parts.length * bitsOf(integerHolding(bits)) - bits;
    if (spare === 0) return new Int(b, bits, parts);
    const topBits = bits % 64;
    const mask = topBits < 32 ? 2 ** topBits - 1 : (1n << BigInt(topBits)) - 1n;
    return new Int(b, bits, parts.with(-1, b.withConstant(Op.And, parts.at(-1)!, mask)));
  }

  /** The pieces side by side, the first lowest. */
  static join(pieces: readonly Int[]): Int {
    const { b } = pieces[0]!;
    const bits = pieces.reduce((sum, piece) => sum + piece.bits, 0);
    const type = integerHolding(bits);
    const limbs = new Array<LowValue>(limbCountOf(bits)).fill(b.zero(type));
    let start = 0;
    for (const piece of pieces) {
      const shift = start % 64;
      for (const [i, part] of piece.parts.entries()) {
        const at = Math.floor(start / 64) + i;
        const value = b.resize(part, type);
        limbs[at] = b.binary(Op.Or, limbs[at]!, b.withConstant(Op.Shl, value, shift));
        if (shift + Math.min(64, piece.bits - i * 64) > 64) limbs[at + 1] = b.withConstant(Op.LShr, value, 64 - shift);
      }
      start += piece.bits;
    }
    return new Int(b, bits, limbs);
  }

  /** The type of each part. */
  get type(): LowType {
    return integerHolding(this.bits);
  }

  /** The lowest part. */
  get value(): LowValue {
    return this.parts[0]!;
  }

  /** Whether it fills one machine value exactly. */
  get isNative(): boolean {
    return this.bits === bitsOf(this.type);
  }

  /** Its unsigned value, if it is a constant. */
  get known(): bigint | null {
    if (!this.parts.every((part) => this.b.isConstant(part))) return null;
    return this.parts.reduceRight((high, part) => (high << 64n) | this.b.knownBits(part)!, 0n);
  }

  with(parts: Parts): Int {
    return new Int(this.b, this.bits, parts);
  }

  wrap(parts: Parts): Int {
    return Int.wrapping(this.b, this.bits, parts);
  }

  /** The operand at this width. */
  like(operand: Operand): Int {
    return operand instanceof Int ? operand : Int.constant(this.b, this.bits, operand);
  }

  get signedMinimum(): Int {
    return this.like(1n << BigInt(this.bits - 1));
  }

  get signedMaximum(): Int {
    return this.like((1n << BigInt(this.bits - 1)) - 1n);
  }

  /** The parts, with the sign copied into the bits above the width. */
  get signedParts(): Parts {
    const { b, parts } = this;
    const spare = parts.length * bitsOf(this.type) - this.bits;
    if (spare === 0) return parts;
    const top = parts.at(-1)!;
    if (this.bits === 1) return [b.binary(Op.Sub, b.zero(Ty.I8), top)];
    return parts.with(-1, b.withConstant(Op.AShr, b.withConstant(Op.Shl, top, spare), spare));
  }

  /** Truncates or extends. */
  resize(bits: number, isSigned = false): Int {
    if (bits === this.bits) return this;
    const { b } = this;
    const type = integerHolding(bits);
    const extendsSign = isSigned && bits > this.bits;
    const source = extendsSign ? this.signedParts : this.parts;
    const parts = source.slice(0, limbCountOf(bits)).map((part) => b.resize(part, type, extendsSign));
    if (parts.length < limbCountOf(bits)) {
      const fill = extendsSign ? b.withConstant(Op.AShr, parts.at(-1)!, 63) : b.zero(type);
      while (parts.length < limbCountOf(bits)) parts.push(fill);
    }
    return extendsSign || bits < this.bits ? Int.wrapping(b, bits, parts) : new Int(b, bits, parts);
  }

  /** As one machine value of a type. */
  toMachine(type: LowType, isSigned = false): LowValue {
    return this.resize(bitsOf(type), isSigned).value;
  }

  /** `bits` bits from `offset` up. */
  slice(offset: number, bits: number): Int {
    const { b } = this;
    if (this.parts.length === 1) return this.lshr(offset).resize(bits);
    const zero = b.zero(Ty.I64);
    const limbs = Array.from({ length: limbCountOf(bits) }, (_, i) => windowAt(b, this.parts, offset + i * 64, zero));
    return new Int(b, limbs.length * 64, limbs).resize(bits);
  }

  private bitwise(op: LowOp, other: Operand): Int {
    const { parts } = this.like(other);
    return this.with(this.parts.map((part, i) => this.b.binary(op, part, parts[i]!)));
  }

  and(other: Operand): Int {
    return this.bitwise(Op.And, other);
  }

  or(other: Operand): Int {
    return this.bitwise(Op.Or, other);
  }

  xor(other: Operand): Int {
    return this.bitwise(Op.Xor, other);
  }

  not(): Int {
    return this.xor(-1);
  }

  add(other: Operand): Int {
    const { b, parts } = this.like(other);
    return this.wrap(this.bits > 64 ? carryChain(b, false, this.parts, parts)[0] : this.bitwise(Op.Add, other).parts);
  }

  sub(other: Operand): Int {
    const { b, parts } = this.like(other);
    return this.wrap(this.bits > 64 ? carryChain(b, true, this.parts, parts)[0] : this.bitwise(Op.Sub, other).parts);
  }

  mul(other: Operand): Int {
    const { b, parts } = this.like(other);
    return this.wrap(this.bits > 64 ? multiply(b, this.parts, parts) : this.bitwise(Op.Mul, other).parts);
  }

  negate(): Int {
    return this.like(0).sub(this);
  }

  /** Its negation if `sign` is all ones, and itself if `sign` is zero. */
  withSign(sign: Int): Int {
    return this.xor(sign).sub(sign);
  }

  /** All ones if it is negative, otherwise zero. */
  get sign(): Int {
    return this.ashr(this.bits - 1);
  }

  abs(): Int {
    return this.withSign(this.sign);
  }

  /** A count that is not below the width gives any value. */
  shift(op: LowOp, count: Int | number): Int {
    const { b } = this;
    const source = op === Op.AShr ? this.signedParts : this.parts;
    const amount = typeof count === "number" ? b.constant(Ty.I32, count) : count.value;
    let parts: Parts;
    if (this.bits <= 64) {
      parts = [b.binary(op, source[0]!, amount)];
    } else if (b.isConstant(amount)) {
      const fill = op === Op.AShr ? b.withConstant(Op.AShr, source.at(-1)!, 63) : b.zero(Ty.I64);
      const offset = Number(b.knownBits(amount)! % BigInt(this.bits)) * (op === Op.Shl ? -1 : 1);
      parts = source.map((_, i) => windowAt(b, source, i * 64 + offset, fill));
    } else {
      parts = shiftLimbs(b, op, source, b.resize(amount, Ty.I32));
    }
    return op === Op.LShr ? this.with(parts) : this.wrap(parts);
  }

  shl(count: Int | number): Int {
    return this.shift(Op.Shl, count);
  }

  lshr(count: Int | number): Int {
    return this.shift(Op.LShr, count);
  }

  ashr(count: Int | number): Int {
    return this.shift(Op.AShr, count);
  }

  compare(condition: number, operand: Operand): Int {
    const { b } = this;
    const other = this.like(operand);
    const isSigned = condition >= Sgt;
    if (this.bits <= 64) {
      const [x, y] = isSigned ? [this.signedParts, other.signedParts] : [this.parts, other.parts];
      return Int.truth(b, b.compare(condition, x[0]!, y[0]!));
    }
    if (condition === Eq || condition === Ne) {
      const difference = this.xor(other).parts.reduce((any, limb) => b.binary(Op.Or, any, limb));
      return Int.truth(b, b.compareWith(condition, difference, 0));
    }
    if ((condition === Slt || condition === Sge) && other.known === 0n) {
      return Int.truth(b, b.compareWith(condition, this.signedParts.at(-1)!, 0));
    }
    // Flipping the sign bits turns the signed order into the unsigned one.
    if (isSigned) return this.xor(this.signedMinimum).compare(condition - Sgt + Ugt, other.xor(this.signedMinimum));
    if (condition === Ugt || condition === Ule) return other.compare(swappedConditions[condition]!, this);
    const borrow = Int.truth(b, carryChain(b, true, this.parts, other.parts)[1]);
    return condition === Uge ? borrow.not() : borrow;
  }

  equals(other: Operand): Int {
    return this.compare(Eq, other);
  }

  differs(other: Operand): Int {
    return this.compare(Ne, other);
  }

  isBelow(other: Operand): Int {
    return this.compare(Ult, other);
  }

  isLess(other: Operand): Int {
    return this.compare(Slt, other);
  }

  /** For a truth value: one of two integers or floats. */
  pick<T extends { readonly parts: Parts; with(parts: Parts): T }>(ifTrue: T, ifFalse: T): T {
    return ifTrue.with(this.b.select(this.value, ifTrue.parts, ifFalse.parts));
  }

  /** Itself if `condition` holds between it and the other, else the other: a minimum or a maximum. */
  extreme(condition: number, operand: Operand): Int {
    const other = this.like(operand);
    return this.compare(condition, other).pick<Int>(this, other);
  }
}
