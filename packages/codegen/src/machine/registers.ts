/**
 * Physical registers and places. A register is `32 * class + encoding`, and a set of one class's registers is a mask of
 * encodings. A place is a register, or `firstSlot` plus a byte offset in the function's spill area.
 */
export const RegisterClass = { integer: 0, float: 1 } as const;
export type RegisterClass = (typeof RegisterClass)[keyof typeof RegisterClass];

export const firstSlot = 64;

export const physicalRegister = (kind: RegisterClass, encoding: number): number => kind * 32 + encoding;
export const isRegister = (place: number): boolean => place < firstSlot;
export const classOfRegister = (register: number): RegisterClass => (register >> 5) as RegisterClass;
export const encodingOf = (register: number): number => register & 31;
export const slotOffset = (place: number): number => place - firstSlot;

/** A mask for each class. */
export type RegisterSet = readonly [integer: number, float: number];

/** What a target lets the allocator use in one function. */
export interface RegisterFile {
  /** Every fixed operand is one of these. The stack pointer, a frame pointer and `scratch` are not. */
  readonly allocatable: RegisterSet;
  /** Those that the function must save before it writes them. */
  readonly calleeSaved: RegisterSet;
  /** A caller-saved float register that holds no value between instructions. Slots are copied through it. */
  readonly scratch: number;
}

/** The encoding of a mask's lowest register. */
export const lowestOf = (mask: number): number => 31 - Math.clz32(mask & -mask);
export const highestOf = (mask: number): number => 31 - Math.clz32(mask);

export function countOf(mask: number): number {
  let count = 0;
  for (let rest = mask; rest !== 0; rest &= rest - 1) count++;
  return count;
}
