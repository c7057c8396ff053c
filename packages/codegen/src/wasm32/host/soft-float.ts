/**
 * The library calls that need more than JavaScript's arithmetic: those on `fp128`, `half` and `i128`, and such as `fma`.
 * Each takes the exact values of its arguments, and rounds its result once.
 */
import type { FloatFormat } from "@wyrm/ir-core";
import {
  compareFloats,
  computeFloat,
  exactInteger,
  type FloatParts,
  floatBitsOfNumber,
  numberOfFloatBits,
  packFloat,
  quieted,
  truncated,
  unpackFloat,
} from "@wyrm/ir-core/internal";
import type { ImportedFunction } from "./c-library.ts";
import type { CTypes } from "./c-types.ts";
import type { Finite } from "./float-digits.ts";
import { addressOf, integerResult, type Memory, type Word } from "./memory.ts";

type Kind = FloatFormat | `${"i" | "u"}${32 | 64 | 128}` | "pointer";
type Compute = (x: FloatParts, y: FloatParts, z: FloatParts) => FloatParts;
type Helper = readonly [result: Kind, parameters: readonly Kind[], compute: Compute];

const isInteger = (kind: Kind): kind is Exclude<Kind, FloatFormat | "pointer"> => /^[iu]/.test(kind);

/** Takes an argument off the list. One of 128 bits is two `i64`s, and one of 16 bits is its pattern. */
function takeArgument(kind: Kind, args: Word[]): FloatParts {
  const first = args.shift()!;
  if (kind === "pointer") return exactInteger(BigInt(addressOf(first)));
  if (kind === "float" || kind === "double") return unpackFloat(kind, floatBitsOfNumber(kind, Number(first)));
  const low = BigInt.asUintN(64, BigInt(first));
  const bits = kind.endsWith("128") ? low | (BigInt.asUintN(64, BigInt(args.shift()!)) << 64n) : low;
  if (isInteger(kind)) return exactInteger((kind[0] === "i" ? BigInt.asIntN : BigInt.asUintN)(+kind.slice(1), bits));
  return unpackFloat(kind, kind === "fp128" ? bits : BigInt.asUintN(16, bits));
}

/** A result of 128 bits goes where the first argument points. */
function asImport([result, parameters, compute]: Helper, memory: Memory): ImportedFunction {
  return (...args: Word[]) => {
    const destination = result.endsWith("128") ? addressOf(args.shift()!) : null;
    const [x, y, z] = parameters.map((kind) => takeArgument(kind, args));
    const value = quieted(compute(x!, y!, z!));
    const bits = isInteger(result) ? (truncated(value) ?? 0n) : packFloat(result as FloatFormat, value);
    if (destination !== null) return memory.store(destination, 16, bits);
    return result === "float" || result === "double" ? numberOfFloatBits(result, bits) : integerResult(bits);
  };
}

const onFinite =
  (compute: (x: Finite, y: FloatParts) => FloatParts) =>
  (x: FloatParts, y: FloatParts = x): FloatParts =>
    x.kind === "finite" ? compute(x, y) : x;

/** `goesUp` learns how the fraction, which is not zero, compares with a half. */
const rounding = (goesUp: (isNegative: boolean, comparison: bigint, isOdd: boolean) => boolean) =>
  onFinite((x) => {
    if (x.exponent >= 0) return x;
    const whole = x.significand >> BigInt(-x.exponent);
    const fraction = BigInt.asUintN(-x.exponent, x.significand);
    const comparison = fraction - (1n << BigInt(-x.exponent - 1));
    const carry = fraction !== 0n && goesUp(x.isNegative, comparison, (whole & 1n) === 1n) ? 1n : 0n;
    return { ...x, significand: whole + carry, exponent: 0 };
  });

const trunc = rounding(() => false);
const round = rounding((_, comparison) => comparison >= 0n);
const rint = rounding((_, comparison, isOdd) => comparison > 0n || (comparison === 0n && isOdd));

const bitLengthOf = (value: bigint): number => value.toString(2).length;

function sqrt(x: FloatParts): FloatParts {
  if (x.kind === "nan" || (x.kind === "finite" && x.significand === 0n)) return x;
  if (x.isNegative) return { kind: "nan", isNegative: false, payload: 0n };
  if (x.kind === "infinity") return x;
  const shift = 256 + (x.exponent & 1);
  const square = x.significand << BigInt(shift);
  let root = 1n << BigInt((bitLengthOf(square) >> 1) + 1);
  while (root * root > square) root = (root + square / root) >> 1n;
  // A set last bit stands for whatever remains.
  return { ...x, significand: root | (root * root === square ? 0n : 1n), exponent: (x.exponent - shift) / 2 };
}

/** By squaring, with each product rounded, as the compiler's runtime library does. */
function powi(format: FloatFormat, x: FloatParts, power: bigint): FloatParts {
  const times = (a: FloatParts, b: FloatParts): FloatParts =>
    unpackFloat(format, packFloat(format, computeFloat("fmul", a, b)));
  let result = exactInteger(1n);
  for (let rest = power < 0n ? -power : power, factor = x; rest > 0n; rest >>= 1n, factor = times(factor, factor)) {
    if (rest & 1n) result = times(result, factor);
  }
  return power < 0n ? computeFloat("fdiv", exactInteger(1n), result) : result;
}

/** Beyond this, scaling overflows or underflows any format. */
const MAX_SCALE = 2 ** 16;

function cFunctions(format: "float" | "double" | "fp128", memory: Memory): Record<string, Helper> {
  const unary = (compute: Compute): Helper => [format, [format], compute];
  const scaled = (x: Finite, power: number): Finite => ({
    ...x,
    exponent: x.exponent + Math.max(-MAX_SCALE, Math.min(MAX_SCALE, power)),
  });
  const frexp: Compute = (x, pointer) => {
    const power = x.kind === "finite" && x.significand !== 0n ? bitLengthOf(x.significand) + x.exponent : 0;
    memory.store(Number(truncated(pointer)), 4, BigInt(power));
    return x.kind === "finite" ? scaled(x, -power) : x;
  };
  const modf: Compute = (x, pointer) => {
    memory.store(Number(truncated(pointer)), { float: 4, double: 8, fp128: 16 }[format], packFloat(format, trunc(x)));
    const fraction = x.kind === "infinity" ? exactInteger(0n) : computeFloat("fsub", x, trunc(x));
    return { ...fraction, isNegative: x.isNegative };
  };
  const extreme =
    (sign: number): Compute =>
    (x, y) =>
      x.kind === "nan" || compareFloats(y, x) === sign ? y : x;
  return {
    ceil: unary(rounding((isNegative) => !isNegative)),
    floor: unary(rounding((isNegative) => isNegative)),
    trunc: unary(trunc),
    round: unary(round),
    ...Object.fromEntries(["rint", "nearbyint", "roundeven"].map((name) => [name, unary(rint)])),
    sqrt: unary(sqrt),
    llround: ["i64", [format], round],
    llrint: ["i64", [format], rint],
    fmod: [format, [format, format], (x, y) => computeFloat("frem", x, y)],
    fmax: [format, [format, format], extreme(1)],
    fmin: [format, [format, format], extreme(-1)],
    fma: [format, [format, format, format], (x, y, z) => computeFloat("fadd", computeFloat("fmul", x, y), z)],
    ldexp: [format, [format, "i32"], onFinite((x, power) => scaled(x, Number(truncated(power))))],
    frexp: [format, [format, "pointer"], frexp],
    modf: [format, [format, "pointer"], modf],
  };
}

/** What the names in the compiler's runtime library call each type. */
const floatModes = { hf: "half", bf: "bfloat", sf: "float", df: "double", tf: "fp128" } as const;
const integerModes = { si: 32, di: 64, ti: 128 } as const;

function compilerHelpers(): Map<string, Helper> {
  const helpers = new Map<string, Helper>();
  const convert = (name: string, from: Kind, to: Kind): unknown => helpers.set(name, [to, [from], (x) => x]);
  const floats = Object.entries(floatModes);
  for (const [index, [mode, format]] of floats.entries()) {
    for (const [narrowMode, narrow] of floats.slice(0, index)) {
      convert(`__extend${narrowMode}${mode}2`, narrow, format);
      convert(`__trunc${mode}${narrowMode}2`, format, narrow);
    }
    for (const [integerMode, bits] of Object.entries(integerModes)) {
      convert(`__float${integerMode}${mode}`, `i${bits}`, format);
      convert(`__floatun${integerMode}${mode}`, `u${bits}`, format);
      convert(`__fix${mode}${integerMode}`, format, `i${bits}`);
      convert(`__fixuns${mode}${integerMode}`, format, `u${bits}`);
    }
    helpers.set(`__powi${mode}2`, [format, [format, "i32"], (x, power) => powi(format, x, truncated(power)!)]);
  }
  const pair = ["fp128", "fp128"] as const;
  for (const name of ["add", "sub", "mul", "div"] as const) {
    helpers.set(`__${name}tf3`, ["fp128", pair, (x, y) => computeFloat(`f${name}`, x, y)]);
  }
  for (const [name, ifUnordered] of Object.entries({ eq: 1, ne: 1, lt: 1, le: 1, gt: -1, ge: -1 })) {
    helpers.set(`__${name}tf2`, ["i32", pair, (x, y) => exactInteger(BigInt(compareFloats(x, y) ?? ifUnordered))]);
  }
  return helpers.set("__unordtf2", ["i32", pair, (x, y) => exactInteger(compareFloats(x, y) === null ? 1n : 0n)]);
}

export function softFloatFunctions(memory: Memory, { longDouble }: CTypes): Map<string, ImportedFunction> {
  const helpers = compilerHelpers();
  for (const [suffix, format] of Object.entries({ "": "double", f: "float", l: "fp128" } as const)) {
    for (const [name, helper] of Object.entries(cFunctions(format, memory))) helpers.set(name + suffix, helper);
  }
  const functions = new Map([...helpers].map(([name, helper]) => [name, asImport(helper, memory)]));
  if (longDouble !== "double") return functions;
  // Operations on `fp128` call these names too, and each such argument comes as two.
  for (const [name, [, parameters]] of Object.entries(cFunctions("double", memory))) {
    const [narrow, wide] = [functions.get(name)!, functions.get(`${name}l`)!];
    functions.set(`${name}l`, (...args) => (args.length > parameters.length ? wide : narrow)(...args));
  }
  return functions;
}
