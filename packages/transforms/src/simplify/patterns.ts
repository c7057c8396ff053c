/** Recognising and making the small shapes that identities and rules are stated in. */
import { rangeOf } from "@wyrm/analyses";
import { maskOf, significantBits, uniformIntOf } from "@wyrm/analyses/internal";
import {
  type BinaryInstruction,
  type BinaryOpcode,
  type CastInstruction,
  type Constant,
  type ConstantInt,
  constantInt,
  constantSplat,
  type DataLayout,
  type Flag,
  type Instruction,
  type IntegerType,
  type Opcode,
  scalarTypeOf,
  type Type,
  type Value,
} from "@wyrm/ir-core";

export type InstructionOf<Op extends Opcode> = Instruction & { readonly opcode: Op };
export type Extension = CastInstruction & { readonly opcode: "zext" | "sext" };

/** Wider integers are rare, and arithmetic on their constants is slow. */
const MAX_BITS = 128;

/** An integer of a type, in every lane if that is a vector. */
export function integerOf(type: Type, value: number | bigint): Constant {
  const scalar = constantInt(scalarTypeOf(type) as IntegerType, value);
  return type.kind === "vector" ? constantSplat(type, scalar) : scalar;
}

export function booleanOf(type: Type, isTrue: boolean): Constant {
  return integerOf(type, isTrue ? 1 : 0);
}

// A vector counts if all its lanes agree.
export const isZeroInt = (value: Value): boolean => uniformIntOf(value)?.compact === 0;
export const isAllOnes = (value: Value): boolean => uniformIntOf(value)?.compact === -1;
export const isOne = (value: Value): boolean => uniformIntOf(value)?.unsigned === 1n;

export function is<Op extends Opcode>(value: Value, opcode: Op): value is InstructionOf<Op> {
  return value.kind === "instruction" && value.opcode === opcode;
}

/** The value, if it is an instruction with this opcode. */
export function madeBy<Op extends Opcode>(value: Value, opcode: Op): InstructionOf<Op> | null {
  return is(value, opcode) ? value : null;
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

export function isExtension(value: Value): value is Extension {
  return is(value, "zext") || is(value, "sext");
}

/** Whether a value is of the scalar integers that rules compute with. */
export function isInteger({ type }: Value): boolean {
  return type.kind === "integer" && type.bits <= MAX_BITS;
}

export function bitsOf(integer: Value): number {
  return (integer.type as IntegerType).bits;
}

/** Whether machines compute well at this width. */
export function isCommonWidth(bits: number): boolean {
  return bits === 1 || bits === 8 || bits === 16 || bits === 32 || bits === 64;
}

/** Whether a value is an instruction that dies with its one user. */
export function hasOneUse(value: Value): boolean {
  return value.kind === "instruction" && value.useCount === 1;
}

/** Whether a value is the integer constant with this signed value. */
export function isInt(value: Value, signed: number): boolean {
  return value.kind === "int" && value.compact === signed;
}

export type WithConstant = BinaryInstruction & { readonly right: ConstantInt };

/** The value, if it is `opcode x, C`. */
export function withConstant(value: Value, opcode: BinaryOpcode): WithConstant | null {
  return is(value, opcode) && value.right.kind === "int" ? (value as WithConstant) : null;
}

/** The distance of a shift, if it is constant and less than the width. */
export function shiftAmountOf({ right }: BinaryInstruction): bigint | null {
  return right.kind === "int" && right.unsigned < right.type.bits ? right.unsigned : null;
}

/** The `x` of `xor x, -1`. */
export function invertedIn(value: Value): Value | null {
  return is(value, "xor") && isAllOnes(value.right) ? value.left : null;
}

/** The `x` of `sub 0, x`. */
export function negatedIn(value: Value): Value | null {
  return is(value, "sub") && isZeroInt(value.left) ? value.right : null;
}

/** The `k` of a constant that is 2^k when read as unsigned. */
export function exponentOf(value: Value): bigint | null {
  if (value.kind !== "int") return null;
  const { unsigned } = value;
  return unsigned !== 0n && (unsigned & (unsigned - 1n)) === 0n ? BigInt(significantBits(unsigned) - 1) : null;
}

export function signBitOf(bits: number): bigint {
  return maskOf(bits - 1) + 1n;
}

export function fits(number: bigint, bits: number, isSigned: boolean): boolean {
  return (isSigned ? BigInt.asIntN(bits, number) : BigInt.asUintN(bits, number)) === number;
}

export function isNonNegative(value: Value, layout: DataLayout): boolean {
  return rangeOf(value, layout).signedMin >= 0n;
}

/** The value of `type` that the given extension turns into `value`, if there is one at hand. */
export function unextended(value: Value, opcode: Extension["opcode"], type: Type): Value | null {
  if (isExtension(value)) return value.opcode === opcode && value.value.type === type ? value.value : null;
  if (value.kind !== "int" || type.kind !== "integer") return null;
  const number = opcode === "sext" ? value.signed : value.unsigned;
  return fits(number, type.bits, opcode === "sext") ? constantInt(type, number) : null;
}

/** Those of `flags` that all the instructions have. */
export function sharedFlags(flags: readonly Flag[], ...instructions: readonly Instruction[]): Flag[] {
  return flags.filter((flag) => instructions.every((instruction) => instruction.hasFlag(flag)));
}

/** For two commutative operations, an operand of both and the other one of each. */
export function commonOperandOf(a: BinaryInstruction, b: BinaryInstruction): [Value, Value, Value] | null {
  if (a.left === b.left) return [a.left, a.right, b.right];
  if (a.left === b.right) return [a.left, a.right, b.left];
  if (a.right === b.left) return [a.right, a.left, b.right];
  return a.right === b.right ? [a.right, a.left, b.left] : null;
}

/** Whether `ptrtoint` to this type keeps all of a pointer, and offsets are computed in the same width. */
export function isWholeAddress(pointer: Type, integer: Type, layout: DataLayout): boolean {
  if (pointer.kind !== "pointer" || integer.kind !== "integer") return false;
  const space = pointer.addressSpace;
  const { bits } = integer;
  return !layout.isNonIntegral(space) && layout.pointerBits(space) === bits && layout.indexBits(space) === bits;
}
