/** Identities of floating-point arithmetic. They hold for NaNs, infinities and both zeros unless a flag says not. */
import { factsOf } from "@wyrm/analyses";
import {
  type BinaryInstruction,
  type ConstantFloat,
  type FloatCompareInstruction,
  type Instruction,
  scalarTypeOf,
  type Type,
  type Value,
  zeroOf,
} from "@wyrm/ir-core";
import { floatBitsOfNumber, floatClassBits, unpackFloat } from "@wyrm/ir-core/internal";
import { booleanOf } from "./patterns.ts";

const DENORMAL_MODES = ["denormal-fp-math", "denormal-fp-math-f32"];

/** Whether an operation on floats computes what IEEE 754 says, with the default rounding and no traps. */
export function followsIeee({ type, operands, function: fn }: Instruction): boolean {
  const { ppc_fp128 } = type.context;
  if (scalarTypeOf(type) === ppc_fp128 || scalarTypeOf(operands[0]!.type) === ppc_fp128) return false;
  if (fn === null) return true;
  const attributes = fn.attributes.fn;
  const isIeee = (name: string): boolean => /^ieee(,ieee)?$/.test(attributes.getString(name) ?? "ieee");
  return !attributes.has("strictfp") && DENORMAL_MODES.every(isIeee);
}

function uniformFloatOf(value: Value): ConstantFloat | null {
  const scalar =
    value.kind === "splat" ? value.element : value.kind === "zero" ? zeroOf(scalarTypeOf(value.type)) : value;
  return scalar.kind === "float" ? scalar : null;
}

/** It tells 0 from -0. */
function holds(value: Value, number: number): boolean {
  const constant = uniformFloatOf(value);
  return constant !== null && constant.bits === floatBitsOfNumber(constant.type.format, number);
}

function isNaNConstant(value: Value): boolean {
  const constant = uniformFloatOf(value);
  return constant !== null && unpackFloat(constant.type.format, constant.bits).kind === "nan";
}

function isNeverNaN(value: Value): boolean {
  if (uniformFloatOf(value) !== null) return !isNaNConstant(value);
  return (factsOf(value).noFloatClasses & floatClassBits.nan!) === floatClassBits.nan;
}

/** `llvm.is.fpclass`, where the classes that the value may be in are all among those tested, or none is. */
export function simplifyClassTest(value: Value, tested: number, type: Type): Value | null {
  const possible = floatClassBits.all! & ~factsOf(value).noFloatClasses;
  if ((possible & tested) === 0) return booleanOf(type, false);
  return (possible & ~tested) === 0 ? booleanOf(type, true) : null;
}

/** A commutative operation arrives with any constant on the right. */
export function simplifyFloat(instruction: BinaryInstruction, a: Value, b: Value): Value | null {
  const { opcode, type } = instruction;
  const isEitherZero = (): boolean => instruction.hasFlag("nsz") && (holds(b, 0) || holds(b, -0));
  switch (opcode) {
    case "fadd":
      return holds(b, -0) || isEitherZero() ? a : null;
    case "fsub":
      if (a === b && instruction.hasFlag("nnan")) return zeroOf(type);
      return holds(b, 0) || isEitherZero() ? a : null;
    case "fmul":
      if (instruction.hasFlag("nnan") && isEitherZero()) return zeroOf(type);
      return holds(b, 1) ? a : null;
    case "fdiv":
      return holds(b, 1) ? a : null;
    default:
      return null;
  }
}

export function simplifyFloatCompare(compare: FloatCompareInstruction, a: Value, b: Value): Value | null {
  const { predicate, type } = compare;
  if (predicate === "true" || predicate === "false") return booleanOf(type, predicate === "true");
  const isTrueOfNaN = predicate.startsWith("u");
  if (isNaNConstant(a) || isNaNConstant(b)) return booleanOf(type, isTrueOfNaN);
  const hasNoNaN = compare.hasFlag("nnan") || (isNeverNaN(a) && isNeverNaN(b));
  if (predicate === "ord" || predicate === "uno") return hasNoNaN ? booleanOf(type, !isTrueOfNaN) : null;
  if (a !== b) return null;
  const isTrueOfEqual = /(eq|ge|le)$/.test(predicate);
  return hasNoNaN || isTrueOfEqual === isTrueOfNaN ? booleanOf(type, isTrueOfEqual) : null;
}
