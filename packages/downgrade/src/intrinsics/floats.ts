/** Floating-point intrinsics as instructions and older intrinsics. */
import {
  type Constant,
  constantFloat,
  constantFloatBits,
  type FloatType,
  scalarTypeOf,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { floatClassBits, packFloat, uniform } from "@wyrm/ir-core/internal";
import { bitsOf, type Emitter } from "../emitter.ts";
import { type Expansion, type Expansions, forAll, immediate } from "./expansion.ts";

const formatOf = (type: Type): FloatType => scalarTypeOf(type) as FloatType;

/** It is infinite if the format has no such number. */
function powerOfTwo(type: Type, exponent: number, isNegative = false): Constant {
  const scalar = formatOf(type);
  const bits = packFloat(scalar.format, { kind: "finite", isNegative, significand: 1n, exponent });
  return uniform(type, constantFloatBits(scalar, bits));
}

/** IEEE 754's `maximum` or `minimum`: a NaN wins, and -0 is less than +0. */
function extreme(x: Emitter, isMaximum: boolean, a: Value, b: Value): Value {
  const integers = x.integersLike(a.type);
  // Equal numbers differ at most in the sign of a zero.
  const tie = x.bitcast(x.binary(isMaximum ? "and" : "or", x.bitcast(a, integers), x.bitcast(b, integers)), a.type);
  const ordered = x.select(x.fcmp("oeq", a, b), tie, x.select(x.fcmp(isMaximum ? "ogt" : "olt", a, b), a, b));
  return x.select(x.fcmp("uno", a, b), x.fadd(a, b), ordered);
}

const saturatingConversion =
  (name: string): Expansion =>
  (x, { type }, value) => {
    const isSigned = name === "fptosi.sat";
    const magnitude = bitsOf(type) - (isSigned ? 1 : 0);
    const limit = 1n << BigInt(magnitude);
    const converted = x.cast(isSigned ? "fptosi" : "fptoui", value, type);
    const capped = x.select(
      x.fcmp("oge", value, powerOfTwo(value.type, magnitude)),
      x.int(type, limit - 1n),
      converted,
    );
    if (!isSigned) return x.select(x.fcmp("ule", value, 0), 0, capped);
    const clamped = x.select(
      x.fcmp("ole", value, powerOfTwo(value.type, magnitude, true)),
      x.int(type, -limit),
      capped,
    );
    return x.select(x.fcmp("uno", value, value), 0, clamped);
  };

/** As integers, the classes are consecutive ranges: zero, subnormal, normal, infinite, signalling NaN, quiet NaN. */
const isInClasses: Expansion = (x, { type }, value, mask) => {
  const scalar = formatOf(value.type);
  if (scalar.format === "ppc_fp128") return "impossible";
  const sign = 1n << BigInt(scalar.bits - 1);
  const infinity = constantFloat(scalar, Number.POSITIVE_INFINITY).bits;
  // An `x86_fp80` stores its leading one, just below the exponent.
  const leastNormal = (infinity & -infinity) * (scalar.format === "x86_fp80" ? 3n : 1n);
  const starts = [0n, 1n, leastNormal, infinity, infinity + 1n, constantFloat(scalar, Number.NaN).bits % sign, sign];
  const rangesOf = (side: "p" | "n"): [bigint, bigint][] => {
    const ranges: [bigint, bigint][] = [];
    [`${side}zero`, `${side}sub`, `${side}norm`, `${side}inf`, "snan", "qnan"].forEach((name, i) => {
      if ((immediate(mask) & floatClassBits[name]!) === 0) return;
      const start = ranges.at(-1)?.[1] === starts[i] ? ranges.pop()![0] : starts[i]!;
      ranges.push([start, starts[i + 1]!]);
    });
    return ranges;
  };
  const [positive, negative] = [rangesOf("p"), rangesOf("n")];
  const integers = x.integersLike(value.type);
  const ignoresSign = positive.join() === negative.join();
  const whole = x.bitcast(value, integers);
  const bits = ignoresSign ? x.and(whole, x.int(integers, sign - 1n)) : whole;
  const tests = [...positive, ...(ignoresSign ? [] : negative.map((range) => range.map((end) => end + sign)))].map(
    ([start, end]): Value => x.icmp("ult", x.sub(bits, x.int(integers, start!)), x.int(integers, end! - start!)),
  );
  return tests.length === 0 ? x.int(type, 0) : tests.reduce((any, test) => x.or(any, test));
};

export const floatExpansions: Expansions = {
  ...forAll("maximum minimum", (name) => (x, _, a, b) => extreme(x, name === "maximum", a, b)),
  ...forAll("maximumnum minimumnum", (name) => (x, _, a, b) => {
    const first = x.select(x.fcmp("uno", a, a), b, a);
    return extreme(x, name === "maximumnum", first, x.select(x.fcmp("uno", b, b), first, b));
  }),
  ...forAll("fptosi.sat fptoui.sat", saturatingConversion),
  // A result that is out of range may be any number, but not poison.
  ...forAll("lrint llrint lround llround", (name) => (x, { type }, value) => {
    const rounded = x.intrinsic(name.endsWith("rint") ? "llvm.rint" : "llvm.round", [value]);
    return x.intrinsic("llvm.fptosi.sat", [rounded], { overloads: [type, value.type] });
  }),
  "is.fpclass": isInClasses,
  // Only constrained intrinsics may run under another rounding mode.
  roundeven: (x, _, value) => x.intrinsic("llvm.nearbyint", [value]),
  sincos: (x, { type }, value) => x.struct(type, [x.intrinsic("llvm.sin", [value]), x.intrinsic("llvm.cos", [value])]),
  modf: (x, { type }, value) => {
    const whole = x.intrinsic("llvm.trunc", [value]);
    const fraction = x.select(x.fcmp("oeq", value, whole), 0, x.fsub(value, whole));
    return x.struct(type, [x.intrinsic("llvm.copysign", [fraction, value]), whole]);
  },
  canonicalize: (x, { type }, value) => x.fmul(value, x.launder(powerOfTwo(type, 0))),
  "arithmetic.fence": (x, _, value) => x.launder(value),
};
