/**
 * The machine types.
 *
 * A truth value is an `I8` that holds exactly 0 or 1. A pointer is an integer of the target's `pointerType`. Nothing
 * is promised about the bits of a register above an `I8` or `I16`.
 *
 * All vectors are 128 bits and mix freely: an instruction's type says how it divides its operands into lanes, whatever
 * type they were made with.
 */
export const Ty = {
  Void: 0,
  I8: 1,
  I16: 2,
  I32: 3,
  I64: 4,
  F32: 5,
  F64: 6,
  F80: 7,
  /** Only loaded, stored, passed and selected. */
  F128: 8,
  I8x16: 9,
  I16x8: 10,
  I32x4: 11,
  I64x2: 12,
  F32x4: 13,
  F64x2: 14,
} as const;

/** One of `Ty`. */
export type LowType = number;

/** By type: the bytes that a load or store touches. */
export const typeBytes: readonly number[] = [0, 1, 2, 4, 8, 4, 8, 10, 16, 16, 16, 16, 16, 16, 16];

export function bitsOf(type: LowType): number {
  return typeBytes[type]! * 8;
}

export function isInteger(type: LowType): boolean {
  return type >= Ty.I8 && type <= Ty.I64;
}

export function isVector(type: LowType): boolean {
  return type >= Ty.I8x16;
}

export function laneTypeOf(vector: LowType): LowType {
  return vector - Ty.I8x16 + Ty.I8;
}

/** `lane` is an integer, `F32` or `F64`. */
export function vectorOf(lane: LowType): LowType {
  return lane - Ty.I8 + Ty.I8x16;
}

export function laneCountOf(vector: LowType): number {
  return 16 / typeBytes[laneTypeOf(vector)]!;
}

/** The narrowest integer type that holds `bits`, or `I64`. */
export function integerHolding(bits: number): LowType {
  return bits <= 8 ? Ty.I8 : bits <= 16 ? Ty.I16 : bits <= 32 ? Ty.I32 : Ty.I64;
}
