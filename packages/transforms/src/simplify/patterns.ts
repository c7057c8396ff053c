/** Recognising and making the small shapes that identities are stated in. Vectors count if all lanes agree. */
import { uniformIntOf } from "@wyrm/analyses/internal";
import {
  type Constant,
  constantInt,
  constantSplat,
  type Instruction,
  type IntegerType,
  type Opcode,
  scalarTypeOf,
  type Type,
  type Value,
} from "@wyrm/ir-core";

/** An integer of a type, in every lane if that is a vector. */
export function integerOf(type: Type, value: number | bigint): Constant {
  const scalar = constantInt(scalarTypeOf(type) as IntegerType, value);
  return type.kind === "vector" ? constantSplat(type, scalar) : scalar;
}

export function booleanOf(type: Type, isTrue: boolean): Constant {
  return integerOf(type, isTrue ? 1 : 0);
}

export const isZeroInt = (value: Value): boolean => uniformIntOf(value)?.compact === 0;
export const isAllOnes = (value: Value): boolean => uniformIntOf(value)?.compact === -1;
export const isOne = (value: Value): boolean => uniformIntOf(value)?.unsigned === 1n;
export const isUndefined = (value: Value): boolean => value.kind === "undef" || value.kind === "poison";

/** The value, if it is an instruction with this opcode. */
export function madeBy<Name extends Opcode>(value: Value, opcode: Name): (Instruction & { opcode: Name }) | null {
  return value.kind === "instruction" && value.opcode === opcode ? (value as Instruction & { opcode: Name }) : null;
}

/** The `y` of a commutative operation on `known` and `y`. */
export function otherOperand(value: Value, opcode: Opcode, known: Value): Value | null {
  const operands = madeBy(value, opcode)?.operands;
  if (operands === undefined) return null;
  return operands[0] === known ? operands[1]! : operands[1] === known ? operands[0]! : null;
}

/** Whether one is the other with every bit flipped. */
export function areComplements(a: Value, b: Value): boolean {
  const mask = otherOperand(a, "xor", b) ?? otherOperand(b, "xor", a);
  return mask !== null && isAllOnes(mask);
}
