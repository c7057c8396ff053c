/** Small questions about integers, as bit patterns and as constants. */
import { type Constant, type ConstantInt, constantInt, isConstant, memberOf, type Value } from "@wyrm/ir-core";

/** How many operations deep an analysis of a value looks. It also ends the cycles of unreachable code. */
export const MAX_DEPTH = 6;
/** Lanes of a constant and inputs of a phi beyond these are not gone through. */
const MAX_LANES = 64;
const MAX_PHI_INPUTS = 8;

const commonMasks = Array.from({ length: 129 }, (_, bits) => (1n << BigInt(bits)) - 1n);

/** The number whose lowest `bits` bits are set. */
export function maskOf(bits: number): bigint {
  return commonMasks[bits] ?? (1n << BigInt(bits)) - 1n;
}

/** How many bits a number that is not negative needs. */
export function significantBits(value: bigint): number {
  if (value <= 0xffff_ffffn) return 32 - Math.clz32(Number(value));
  return value <= 0xffff_ffff_ffff_ffffn ? 64 - Math.clz32(Number(value >> 32n)) : value.toString(2).length;
}

/** How many of the lowest bits are set, of a number that is not negative. */
export function trailingOnes(value: bigint): number {
  return significantBits(value & ~(value + 1n));
}

export const least = (a: bigint, b: bigint): bigint => (a < b ? a : b);
export const greatest = (a: bigint, b: bigint): bigint => (a > b ? a : b);

/** An integer constant, or the one in every lane of a vector. */
export function uniformIntOf(value: Value): ConstantInt | null {
  if (value.kind === "int") return value;
  if (value.kind === "splat") return value.element.kind === "int" ? value.element : null;
  if (value.kind !== "zero" || value.type.kind !== "vector") return null;
  return value.type.element.kind === "integer" ? constantInt(value.type.element, 0) : null;
}

/** The values that a `select`, a phi or the lanes of a constant choose among; null for others and for too many. */
export function alternativesOf(value: Value): readonly Value[] | null {
  if (isConstant(value)) return value.type.kind === "vector" ? lanesOf(value) : null;
  if (value.kind !== "instruction") return null;
  const { opcode, operands } = value;
  if (opcode === "select") return operands.slice(1);
  if (opcode !== "phi" || operands.length > 2 * MAX_PHI_INPUTS) return null;
  const inputs = operands.filter((input) => input.kind !== "block" && input !== value);
  return inputs.length > 0 ? inputs : null;
}

function lanesOf(vector: Constant): readonly Constant[] | null {
  if (vector.kind === "aggregate") return vector.operands.length <= MAX_LANES ? vector.operands : null;
  return vector.kind === "expression" ? null : [memberOf(vector, 0)!];
}

/** The depth at which to look at the alternatives of a value. Those of a phi are many, so they get little. */
export function depthBelow(value: Value, depth: number): number {
  const isPhi = value.kind === "instruction" && value.opcode === "phi";
  return isPhi ? Math.max(depth + 1, MAX_DEPTH - 2) + (depth >= MAX_DEPTH - 2 ? 1 : 0) : depth + 1;
}
