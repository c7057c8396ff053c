/** Binary operations and `fneg`. A broken promise such as `nsw` gives the wrapped value, which poison may become. */
import type { Constant, ConstantFloat, ConstantInt, ExpressionDetails } from "../constants/constants.ts";
import {
  constantExpression,
  constantFloatBits,
  constantInt,
  isUndefined,
  isZero,
  poisonOf,
  undefOf,
  uniform,
  zeroOf,
} from "../constants/create.ts";
import { floatBitsOfNumber, packFloat, unpackFloat } from "../constants/floats.ts";
import { type BinaryOpcode, opcodes } from "../instructions/opcodes.ts";
import { scalarTypeOf } from "../types/type-queries.ts";
import type { FloatType, IntegerType, Type } from "../types/types.ts";
import { computeFloat, DEFAULT_NAN, type FloatOpcode } from "./float-arithmetic.ts";
import { mapLanes, uniformValueOf } from "./lanes.ts";

type IntegerOpcode = Exclude<BinaryOpcode, FloatOpcode>;

/** The right operand that leaves the left as it is. */
const identities: Partial<Record<BinaryOpcode, number>> = {
  ...{ add: 0, sub: 0, or: 0, xor: 0, shl: 0, lshr: 0, ashr: 0, and: -1, mul: 1, udiv: 1, sdiv: 1 },
  ...{ fadd: -0, fsub: 0, fmul: 1, fdiv: 1 },
};

/** The result, which is an expression if LLVM 22 has one for the opcode. */
export function foldBinary(
  opcode: BinaryOpcode,
  left: Constant,
  right: Constant,
  details: ExpressionDetails = {},
): Constant | null {
  const simpler = simplify(opcode, left, right);
  if (simpler !== null || opcodes[opcode].asConstant !== "current") return simpler;
  return constantExpression(opcode, left.type, [left, right], details);
}

function simplify(opcode: BinaryOpcode, left: Constant, right: Constant): Constant | null {
  const { type } = left;
  const { isCommutative, takesFloats } = opcodes[opcode];
  const identity = identities[opcode];
  if (identity !== undefined) {
    if (isCommutative && holds(left, identity)) return right;
    if (holds(right, identity)) return left;
  }
  if (left.kind === "poison" || right.kind === "poison") return poisonOf(type);
  if ((left.kind === "undef" || right.kind === "undef") && (type.kind !== "vector" || type.isScalable)) {
    return takesFloats ? floatWithUndef(opcode, left, right) : integerWithUndef(opcode as IntegerOpcode, left, right);
  }
  if (left.kind === "float" && right.kind === "float") return floats(opcode as FloatOpcode, left, right);
  if (left.kind === "int" && right.kind === "int") return integers(opcode as IntegerOpcode, left, right);
  if (left.kind === "int" && isCommutative) return foldBinary(opcode, right, left);
  if (type.kind === "vector") {
    const lanes = mapLanes(type, [left, right], ([a, b]) => foldBinary(opcode, a!, b!));
    if (lanes !== null) return lanes;
  }
  return takesFloats ? null : symbolic(opcode as IntegerOpcode, left, right);
}

function numberOf(type: Type, value: number): Constant {
  const scalar = scalarTypeOf(type) as IntegerType | FloatType;
  if (scalar.kind === "integer") return uniform(type, constantInt(scalar, value));
  return uniform(type, constantFloatBits(scalar, floatBitsOfNumber(scalar.format, value)));
}

function holds(constant: Constant, value: number): boolean {
  const scalar = uniformValueOf(constant);
  return scalar !== null && scalar === numberOf(scalar.type, value);
}

/** `undef` may be any value, so each case picks one that makes the result plain. */
function integerWithUndef(opcode: IntegerOpcode, left: Constant, right: Constant): Constant {
  const { type } = left;
  const areBoth = left === right;
  switch (opcode) {
    case "add":
    case "sub":
      return undefOf(type);
    case "xor":
      return areBoth ? zeroOf(type) : undefOf(type);
    case "and":
      return areBoth ? left : zeroOf(type);
    case "or":
      return areBoth ? left : numberOf(type, -1);
    case "mul": {
      const factor = uniformValueOf(left.kind === "undef" ? right : left);
      return areBoth || (factor?.kind === "int" && factor.signed % 2n !== 0n) ? undefOf(type) : zeroOf(type);
    }
    default:
      return right.kind === "undef" || isZero(right) ? poisonOf(type) : zeroOf(type);
  }
}

function floatWithUndef(opcode: BinaryOpcode, left: Constant, right: Constant): Constant {
  if (left === right || (opcode === "fsub" && holds(left, -0))) return right;
  const scalar = scalarTypeOf(left.type) as FloatType;
  return uniform(left.type, constantFloatBits(scalar, packFloat(scalar.format, DEFAULT_NAN)));
}

function floats(opcode: FloatOpcode, left: ConstantFloat, right: ConstantFloat): Constant {
  const { format } = left.type;
  const result = computeFloat(opcode, unpackFloat(format, left.bits), unpackFloat(format, right.bits));
  return constantFloatBits(left.type, packFloat(format, result));
}

function integers(opcode: IntegerOpcode, left: ConstantInt, right: ConstantInt): Constant {
  const result = computeInteger(opcode, left, right);
  return result === null ? poisonOf(left.type) : constantInt(left.type, result);
}

/** Null where the operation has no value. */
function computeInteger(opcode: IntegerOpcode, left: ConstantInt, right: ConstantInt): bigint | null {
  const [a, b] = [left.signed, right.signed];
  const { bits } = left.type;
  switch (opcode) {
    case "add":
      return a + b;
    case "sub":
      return a - b;
    case "mul":
      return a * b;
    case "and":
      return a & b;
    case "or":
      return a | b;
    case "xor":
      return a ^ b;
    case "udiv":
      return b === 0n ? null : left.unsigned / right.unsigned;
    case "urem":
      return b === 0n ? null : left.unsigned % right.unsigned;
    case "sdiv":
    case "srem":
      if (opcode === "srem" && right.unsigned === 1n) return 0n;
      if (b === 0n || (b === -1n && a === -1n << BigInt(bits - 1))) return null;
      return opcode === "sdiv" ? a / b : a % b;
    case "shl":
      return right.unsigned < bits ? a << b : null;
    case "lshr":
      return right.unsigned < bits ? left.unsigned >> b : null;
    case "ashr":
      return right.unsigned < bits ? a >> b : null;
  }
}

/** What can be said when an operand depends on an address. */
function symbolic(opcode: IntegerOpcode, left: Constant, right: Constant): Constant | null {
  const { type } = left;
  const { isCommutative } = opcodes[opcode];
  const isRemainder = opcode === "urem" || opcode === "srem";
  if (isCommutative) {
    const absorber = opcode === "or" ? -1 : opcode === "and" || opcode === "mul" ? 0 : null;
    if (absorber !== null && holds(right, absorber)) return right;
    if (left.kind === "expression" && left.opcode === opcode) {
      const joined = foldBinary(opcode, left.operands[1]!, right);
      const isSimpler = joined !== null && (joined.kind !== "expression" || joined.opcode !== opcode);
      if (isSimpler) return foldBinary(opcode, left.operands[0]!, joined);
    } else if (left.kind !== "expression" && right.kind === "expression") {
      return simplify(opcode, right, left);
    }
  } else if (opcode !== "sub") {
    if (isZero(right)) return poisonOf(type);
    if (isZero(left) || (isRemainder && holds(right, 1))) return zeroOf(type);
  }
  if (type !== type.context.i1) return null;
  if (opcode === "add" || opcode === "sub") return foldBinary("xor", left, right);
  // Of the two values of an `i1`, only one is a valid divisor, and only the other a valid shift.
  return isCommutative ? null : isRemainder ? zeroOf(type) : left;
}

export function foldNegation(value: Constant): Constant | null {
  if (isUndefined(value)) return value;
  if (value.type.kind === "vector") return mapLanes(value.type, [value], ([lane]) => foldNegation(lane!));
  if (value.kind !== "float") return null;
  const { type, bits } = value;
  const signs = (1n << BigInt(type.bits - 1)) | (type.format === "ppc_fp128" ? 1n << 63n : 0n);
  return constantFloatBits(type, bits ^ signs);
}
