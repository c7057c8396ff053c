/** Calls of intrinsics that only compute. */
import { intrinsicOf, rangeOf } from "@wyrm/analyses";
import { boundsOf, fullRange, maskOf, significantBits, trailingOnes, uniformIntOf } from "@wyrm/analyses/internal";
import {
  type CallInstruction,
  type Constant,
  type ConstantFloat,
  type ConstantInt,
  constantAggregate,
  constantFloat,
  constantFloatBits,
  type DataLayout,
  poisonOf,
  type Type,
  type Value,
  zeroOf,
} from "@wyrm/ir-core";
import { numberOfFloatBits } from "@wyrm/ir-core/internal";
import { followsIeee, simplifyClassTest } from "./floats.ts";
import { booleanOf, integerOf, isZeroInt, otherOperand } from "./patterns.ts";

interface Arithmetic {
  readonly opcode: "add" | "sub" | "mul";
  readonly isSigned: boolean;
}

function arithmeticIn(match: RegExpExecArray | null): Arithmetic | null {
  return match && { opcode: match[2] as Arithmetic["opcode"], isSigned: match[1] === "s" };
}

/** What an intrinsic such as `llvm.sadd.with.overflow` computes. */
export function overflowOperationOf(name: string | null): Arithmetic | null {
  return name === null ? null : arithmeticIn(/^llvm\.([su])(add|sub|mul)\.with\.overflow$/.exec(name));
}

export function simplifyIntrinsic(call: CallInstruction, operands: readonly Value[], layout: DataLayout): Value | null {
  const name = intrinsicOf(call);
  if (name === null || call.type.kind === "void" || call.tailKind === "musttail" || call.bundles.length > 0)
    return null;
  const args = operands.slice(0, -1);
  const [first] = args;
  if (first === undefined) return null;
  if (first.kind === "float" && name !== "llvm.is.constant") return foldFloat(name, call, first, args[1]);
  const integers = args.map(uniformIntOf);
  const folded = integers.every((each) => each !== null) ? foldIntegers(name, call.type, integers) : null;
  return folded ?? applyIdentity(name, call.type, args, layout);
}

function exactResult({ opcode, isSigned }: Arithmetic, left: ConstantInt, right: ConstantInt): bigint {
  const [a, b] = isSigned ? [left.signed, right.signed] : [left.unsigned, right.unsigned];
  return opcode === "add" ? a + b : opcode === "sub" ? a - b : a * b;
}

function saturated(value: bigint, bits: number, isSigned: boolean): bigint {
  const [min, max] = boundsOf(fullRange(bits), isSigned);
  return value < min ? min : value > max ? max : value;
}

function foldIntegers(name: string, type: Type, args: readonly ConstantInt[]): Constant | null {
  const [a, b] = args as [ConstantInt, ConstantInt];
  const checked = overflowOperationOf(name);
  if (checked !== null && type.kind === "struct") {
    const exact = exactResult(checked, a, b);
    const overflows = saturated(exact, a.type.bits, checked.isSigned) !== exact;
    return constantAggregate(type, [integerOf(type.fields[0]!, exact), booleanOf(type.fields[1]!, overflows)]);
  }
  const clamped = arithmeticIn(/^llvm\.([su])(add|sub)\.sat$/.exec(name));
  if (clamped !== null) return integerOf(type, saturated(exactResult(clamped, a, b), a.type.bits, clamped.isSigned));
  const result = computeInteger(name, args);
  return result === null ? null : result === "poison" ? poisonOf(type) : integerOf(type, result);
}

/** The number with its digits of `size` bits in the opposite order. */
function reversed({ unsigned, type }: ConstantInt, size: number): bigint {
  const digits = unsigned
    .toString(2)
    .padStart(type.bits, "0")
    .match(new RegExp(`.{${size}}`, "g"))!;
  return BigInt(`0b${digits.reverse().join("")}`);
}

function computeInteger(name: string, args: readonly ConstantInt[]): bigint | number | "poison" | null {
  const [a, b, c] = args as [ConstantInt, ConstantInt, ConstantInt];
  const { bits } = a.type;
  switch (name) {
    case "llvm.ctpop":
      return a.unsigned.toString(2).replaceAll("0", "").length;
    case "llvm.ctlz":
    case "llvm.cttz":
      if (a.compact === 0 && b.compact !== 0) return "poison";
      return name === "llvm.ctlz" ? bits - significantBits(a.unsigned) : trailingOnes(maskOf(bits) ^ a.unsigned);
    case "llvm.bswap":
      return reversed(a, 8);
    case "llvm.bitreverse":
      return reversed(a, 1);
    case "llvm.abs":
      if (b.compact !== 0 && a.signed === ~maskOf(bits - 1)) return "poison";
      return a.compact < 0 ? -a.signed : a.signed;
    case "llvm.fshl":
    case "llvm.fshr": {
      const width = BigInt(bits);
      const amount = c.unsigned % width;
      return ((a.unsigned << width) | b.unsigned) >> (name === "llvm.fshl" ? width - amount : amount);
    }
    case "llvm.scmp":
      return Math.sign(Number(a.signed - b.signed));
    case "llvm.ucmp":
      return Math.sign(Number(a.unsigned - b.unsigned));
    default:
      return null;
  }
}

/** Each is exact in a double, or for `sqrt` so precise that rounding again to a narrower format is right. */
const roundedFunctions: ReadonlyMap<string, (value: number) => number> = new Map([
  ["llvm.floor", Math.floor],
  ["llvm.ceil", Math.ceil],
  ["llvm.trunc", Math.trunc],
  ["llvm.sqrt", Math.sqrt],
]);

function foldFloat(name: string, call: CallInstruction, value: ConstantFloat, second?: Value): Constant | null {
  const { type, bits } = value;
  if (!followsIeee(call)) return null;
  const magnitude = maskOf(type.bits - 1);
  if (name === "llvm.fabs") return constantFloatBits(type, bits & magnitude);
  if (name === "llvm.copysign" && second?.kind === "float") {
    return constantFloatBits(type, (bits & magnitude) | (second.bits & ~magnitude));
  }
  const result = type.bits <= 64 ? roundedFunctions.get(name)?.(numberOfFloatBits(type.format, bits)) : undefined;
  return result === undefined || Number.isNaN(result) ? null : constantFloat(type, result);
}

function applyIdentity(name: string, type: Type, args: readonly Value[], layout: DataLayout): Value | null {
  const [a, b, c] = args as [Value, Value, Value];
  switch (name) {
    case "llvm.expect":
    case "llvm.expect.with.probability":
      // Otherwise it stays until `instcombine` has made branch weights of it.
      return a.kind === "int" ? a : null;
    case "llvm.is.constant":
      return a.kind === "int" || a.kind === "float" ? booleanOf(type, true) : null;
    case "llvm.is.fpclass":
      return b.kind === "int" ? simplifyClassTest(a, Number(b.unsigned), type) : null;
    case "llvm.bswap":
    case "llvm.bitreverse":
      return a.kind === "instruction" && intrinsicOf(a) === name ? a.operands[0]! : null;
    case "llvm.fabs":
      return intrinsicOf(a) === name ? a : null;
    case "llvm.abs":
      return rangeOf(a, layout).signedMin >= 0n ? a : null;
    case "llvm.fshl":
    case "llvm.fshr": {
      const amount = uniformIntOf(c);
      if (amount === null || amount.unsigned % BigInt(amount.type.bits) !== 0n) return null;
      return name === "llvm.fshl" ? a : b;
    }
    case "llvm.uadd.sat":
    case "llvm.sadd.sat":
      return isZeroInt(b) ? a : isZeroInt(a) ? b : null;
    case "llvm.usub.sat":
    case "llvm.ssub.sat":
      return isZeroInt(b) ? a : a === b ? zeroOf(type) : null;
    case "llvm.smin":
    case "llvm.smax":
    case "llvm.umin":
    case "llvm.umax":
      return simplifyExtreme(name, a, b, layout);
    default:
      return null;
  }
}

function simplifyExtreme(name: string, a: Value, b: Value, layout: DataLayout): Value | null {
  const covers = (inner: Value, other: Value): boolean =>
    intrinsicOf(inner) === name && otherOperand(inner, "call", other) !== null;
  if (a === b || covers(a, b)) return a;
  if (covers(b, a)) return b;
  const isSigned = name.startsWith("llvm.s");
  const [aMin, aMax] = boundsOf(rangeOf(a, layout), isSigned);
  const [bMin, bMax] = boundsOf(rangeOf(b, layout), isSigned);
  const isMin = name.endsWith("min");
  if (aMax <= bMin) return isMin ? a : b;
  return bMax <= aMin ? (isMin ? b : a) : null;
}
