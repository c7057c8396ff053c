/**
 * A floating-point number of any format, as machine values. A `half` or `bfloat` is an `I16` of its bits, and is
 * computed on as a `float`. An `fp128` is computed on by the compiler's runtime library.
 */
import type { FloatFormat } from "@wyrm/ir-core";
import { floatBitsOfNumber } from "@wyrm/ir-core/internal";
import type { LowValue } from "../low/function.ts";
import { FloatCondition, IntCondition, type LowOp, Op } from "../low/opcodes.ts";
import type { Target } from "../low/target.ts";
import { integerHolding, type LowType, Ty } from "../low/types.ts";
import type { Builder, Parts } from "./builder.ts";
import { Int } from "./int.ts";

export interface Format {
  readonly name: FloatFormat;
  readonly bits: number;
  readonly exponentBits: number;
  /** Without the leading one, which only `x86_fp80` stores. */
  readonly fractionBits: number;
  readonly type: LowType;
  /** What the names in the runtime library and in the C library call it. */
  readonly mode: string;
  readonly suffix: string;
}

function format(
  name: FloatFormat,
  bits: number,
  exponentBits: number,
  type: LowType,
  mode: string,
  suffix = "",
): Format {
  const fractionBits = bits - 1 - exponentBits - (name === "x86_fp80" ? 1 : 0);
  return { name, bits, exponentBits, fractionBits, type, mode, suffix };
}

export const formats = {
  half: format("half", 16, 5, Ty.I16, "hf"),
  bfloat: format("bfloat", 16, 8, Ty.I16, "bf"),
  float: format("float", 32, 8, Ty.F32, "sf", "f"),
  double: format("double", 64, 11, Ty.F64, "df"),
  x86_fp80: format("x86_fp80", 80, 15, Ty.F80, "xf", "l"),
  fp128: format("fp128", 128, 15, Ty.F128, "tf", "f128"),
} as const;

export function partTypesOf({ type }: Format, target: Target): LowType[] {
  return type === Ty.F128 && !target.hasF128 ? [Ty.I64, Ty.I64] : [type];
}

export function biasOf({ exponentBits }: Format): number {
  return 2 ** (exponentBits - 1) - 1;
}

const quadOperations = new Map([
  [Op.FAdd, "__addtf3"],
  [Op.FSub, "__subtf3"],
  [Op.FMul, "__multf3"],
  [Op.FDiv, "__divtf3"],
]);

/** The runtime's comparisons, and how each result compares with zero when the condition holds. */
const quadComparisons = new Map<number, readonly [string, number]>([
  [FloatCondition.Oeq, ["__eqtf2", IntCondition.Eq]],
  [FloatCondition.Ogt, ["__gttf2", IntCondition.Sgt]],
  [FloatCondition.Oge, ["__getf2", IntCondition.Sge]],
  [FloatCondition.Olt, ["__lttf2", IntCondition.Slt]],
  [FloatCondition.Ole, ["__letf2", IntCondition.Sle]],
  [FloatCondition.Uno, ["__unordtf2", IntCondition.Ne]],
]);

export class Real {
  readonly b: Builder;
  readonly format: Format;
  readonly parts: Parts;

  constructor(b: Builder, format: Format, parts: Parts) {
    this.b = b;
    this.format = format;
    this.parts = parts;
  }

  static fromBits(format: Format, bits: Int): Real {
    const { b } = bits;
    const { type } = format;
    if (partTypesOf(format, b.target)[0] === bits.type) return new Real(b, format, bits.parts);
    if (format.bits <= 64) return new Real(b, format, [b.bitcast(bits.value, type)]);
    const { known } = bits;
    if (known !== null) return new Real(b, format, [b.fromBits(type, known)]);
    for (const [i, limb] of bits.parts.entries()) b.store(limb, b.scratch(), i * 8);
    return new Real(b, format, [b.load(type, b.scratch())]);
  }

  /** Calls a library function that takes `values` and returns a number of a format. */
  static fromCall(b: Builder, format: Format, name: string, values: Parts): Real {
    if (format.bits > 16) return new Real(b, format, b.callLibrary(name, values, partTypesOf(format, b.target)));
    const [result] = b.callLibrary(name, values, [b.target.passesHalfAsFloat ? Ty.F32 : Ty.I32]);
    return new Real(b, format, [halfFromPassed(b, result!)]);
  }

  get value(): LowValue {
    return this.parts[0]!;
  }

  /** Whether the target has arithmetic on it. */
  get isNative(): boolean {
    return this.format.bits > 16 && this.format.bits < 128;
  }

  with(parts: Parts): Real {
    return new Real(this.b, this.format, parts);
  }

  /** A constant of the same format. */
  like(value: number): Real {
    const { b, format } = this;
    return Real.fromBits(format, Int.constant(b, format.bits, floatBitsOfNumber(format.name, value)));
  }

  toBits(): Int {
    const { b, value } = this;
    const { bits } = this.format;
    if (b.typeOf(value) === integerHolding(bits)) return new Int(b, bits, this.parts);
    if (bits <= 64) return Int.of(b, b.bitcast(value, integerHolding(bits)));
    const known = b.knownBits(value);
    if (known !== null) return Int.constant(b, bits, known);
    b.store(value, b.scratch());
    const high = b.resize(b.load(integerHolding(bits - 64), b.scratch(), 8), Ty.I64);
    return new Int(b, bits, [b.load(Ty.I64, b.scratch()), high]);
  }

  /** Rounds or extends to another format. */
  convert(to: Format): Real {
    const { b, format: from } = this;
    if (from === to) return this;
    if (from === formats.bfloat) return Real.fromBits(formats.float, this.toBits().resize(32).shl(16)).convert(to);
    if (from === formats.half)
      return Real.fromCall(b, formats.float, "__extendhfsf2", [passedHalf(b, this.value)]).convert(to);
    if (to === formats.bfloat) return this.toBfloat();
    if (this.isNative && to.bits > 16 && to.bits < 128)
      return new Real(b, to, [b.emit(Op.FConvert, to.type, this.value)]);
    return Real.fromCall(b, to, `__${to.bits > from.bits ? "extend" : "trunc"}${from.mode}${to.mode}2`, this.parts);
  }

  /** Written out, since many runtime libraries lack it. */
  private toBfloat(): Real {
    const single = this.convert(formats.float);
    let bits = single.toBits();
    if (this.format !== formats.float) {
      // An inexact float is made odd, so that rounding a second time gives what rounding once would.
      const [exact, rounded] = [this.abs(), single.abs().convert(this.format)];
      const towardZero = bits.sub(rounded.compare(FloatCondition.Ogt, exact).resize(32));
      bits = towardZero.or(rounded.compare(FloatCondition.One, exact).resize(32));
    }
    const nearest = bits.add(0x7fff).add(bits.lshr(16).and(1));
    return Real.fromBits(formats.bfloat, single.isNaN().pick(bits.or(0x400000), nearest).slice(16, 16));
  }

  /** Itself, or a `float` if it is narrower than one. */
  get promoted(): Real {
    return this.format.bits === 16 ? this.convert(formats.float) : this;
  }

  arithmetic(op: LowOp, other: Real): Real {
    const { b, format } = this;
    if (this.isNative) return this.with([b.binary(op, this.value, other.value)]);
    if (format.bits === 16) return this.promoted.arithmetic(op, other.promoted).convert(format);
    return Real.fromCall(b, format, quadOperations.get(op)!, [...this.parts, ...other.parts]);
  }

  /** The C library's name for the version of a function that takes it. */
  libraryName(name: string): string {
    // Where there is no x87, `long double` is this format.
    return name + (this.format === formats.fp128 && !this.b.target.hasF80 ? "l" : this.format.suffix);
  }

  /** Calls the C library with itself first, for a result of its own format. */
  callLibrary(name: string, ...others: (Real | LowValue)[]): Real {
    const x = this.promoted;
    const values = [x, ...others].flatMap((other) => (other instanceof Real ? other.promoted.parts : other));
    return Real.fromCall(this.b, x.format, x.libraryName(name), values).convert(this.format);
  }

  negate(): Real {
    if (this.isNative) return this.with([this.b.unary(Op.FNeg, this.value)]);
    const bits = this.toBits();
    return Real.fromBits(this.format, bits.xor(bits.signedMinimum));
  }

  abs(): Real {
    if (this.isNative) return this.with([this.b.unary(Op.FAbs, this.value)]);
    const bits = this.toBits();
    return Real.fromBits(this.format, bits.and(bits.signedMaximum));
  }

  /** `condition` is a `FloatCondition`, or 0 or 15 for never and always. */
  compare(condition: number, other: Real): Int {
    const { b } = this;
    if (condition === 0 || condition === 15) return Int.constant(b, 1, condition);
    if (this.isNative) return Int.truth(b, b.emit(Op.FCmp, Ty.I8, this.value, other.value, 0, condition));
    if (this.format.bits === 16) return this.promoted.compare(condition, other.promoted);
    if (condition === FloatCondition.Ueq) {
      return this.compare(FloatCondition.Oeq, other).or(this.compare(FloatCondition.Uno, other));
    }
    const call = quadComparisons.get(condition);
    if (call === undefined) return this.compare(15 - condition, other).not();
    return Int.of(b, b.callLibrary(call[0], [...this.parts, ...other.parts], [Ty.I32])[0]!).compare(call[1], 0);
  }

  isNaN(): Int {
    return this.compare(FloatCondition.Uno, this);
  }
}

/** The bits of a `half` or `bfloat`, as a call passes them. */
export function passedHalf(b: Builder, bits: LowValue): LowValue {
  return b.bitcast(b.resize(bits, Ty.I32), b.target.passesHalfAsFloat ? Ty.F32 : Ty.I32);
}

export function halfFromPassed(b: Builder, passed: LowValue): LowValue {
  return b.resize(b.bitcast(passed, Ty.I32), Ty.I16);
}
