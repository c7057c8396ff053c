/** Registers and conditions, by the numbers that the processor gives them. */
export const RAX = 0;
export const RCX = 1;
export const RDX = 2;
export const RBX = 3;
export const RSP = 4;
export const RBP = 5;
export const RSI = 6;
export const RDI = 7;
export const R8 = 8;
export const R9 = 9;
export const R10 = 10;
export const R11 = 11;
export const R12 = 12;
export const R13 = 13;
export const R14 = 14;
export const R15 = 15;
/** `xmmN` is `XMM0 + N`. The form says which file a register is in, so only the low four bits are encoded. */
export const XMM0 = 16;
/** For an address without a base or without an index. */
export const NO_REGISTER = -1;
/** The operand that stands for the address that the assembler was last given. */
export const MEMORY = 64;

/** In the order of their codes. Flipping the lowest bit of a code negates the condition. */
export const conditionNames = [
  ...["o", "no", "b", "ae", "e", "ne", "be", "a"],
  ...["s", "ns", "p", "np", "l", "ge", "le", "g"],
] as const;

export const condition = Object.fromEntries(conditionNames.map((name, code) => [name, code])) as Readonly<
  Record<(typeof conditionNames)[number], number>
>;
