/** Turns the builder's operands into values of the types that their places ask for. */
import type { Constant } from "../constants/constants.ts";
import { constantFloat, constantInt, constantSplat } from "../constants/create.ts";
import { invalid } from "../errors.ts";
import type { PointerType, Type } from "../types/types.ts";
import type { Value } from "../values.ts";
import type { Operand } from "./options.ts";

/** A value as it is, or a literal as a constant of `type`. */
export function toValue(operand: Operand, type: Type): Value {
  return typeof operand === "object" ? operand : literalOf(operand, type);
}

/** As `toValue`, and a value must have `type`. `role` names the place in an error. */
export function toValueOfType(operand: Operand, type: Type, role: string): Value {
  const value = toValue(operand, type);
  if (value.type !== type) throw invalid(`${role} must have type ${type}, not ${value.type}`);
  return value;
}

/** Two operands of one type, of which one may be a literal. */
export function pairOf(left: Operand, right: Operand, opcode: string): [Value, Value] {
  const typed = typeof left === "object" ? left : right;
  if (typeof typed !== "object") throw invalid(`${opcode} cannot tell a type from two literals; make one a constant`);
  return [toValue(left, typed.type), toValue(right, typed.type)];
}

export function pointerTypeOf({ type }: Value, opcode: string): PointerType {
  if (type.kind !== "pointer") throw invalid(`${opcode} needs a pointer, not ${type}`);
  return type;
}

function literalOf(literal: number | bigint | boolean, type: Type): Constant {
  if (type.kind === "vector") return constantSplat(type, literalOf(literal, type.element));
  if (type.kind === "float" && typeof literal === "number") return constantFloat(type, literal);
  if (type.kind === "integer" && (typeof literal === "boolean" ? type.bits === 1 : Number.isInteger(Number(literal)))) {
    const constant = constantInt(type, typeof literal === "boolean" ? Number(literal) : literal);
    if (constant.signed === BigInt(literal) || constant.unsigned === BigInt(literal)) return constant;
  }
  throw invalid(`${literal} is not a value of type ${type}`);
}
