/**
 * x86-64 in machine IR. Most instructions are a form of the encoder, and a `Shape` that says which operands are which.
 *
 * An opcode packs the shape, the form and the kind of the r/m operand. That operand is one value, in a register or a
 * spill slot, or else an address of up to two registers. Operands that only pin a register come after it.
 */
import { type LowType, Ty } from "../low/types.ts";
import { form } from "./encoding/forms.ts";

export const Shape = {
  /** No operands, but perhaps an immediate. */
  plain: 0,
  /** result, r/m, and perhaps an immediate. */
  unary: 1,
  /** A `unary` that keeps part of its result's register, which is cleared first so as not to wait for it. */
  merging: 2,
  /** result in the register of left (or of right, if it commutes), left, r/m, and perhaps an immediate. */
  binary: 3,
  /** result in the register of its input, input, and perhaps an immediate. */
  update: 4,
  /** register, r/m. */
  compare: 5,
  /** register, r/m, of which the form has r/m first. */
  store: 6,
  /** r/m, and perhaps an immediate. */
  single: 7,
  /** r/m. The form compares with an immediate, and `extra` is the form that tests a register. */
  compareZero: 8,
  /** result in the register of its input, input, address. */
  exchange: 9,
  /** result, left, r/m: an `add` or, if the result has a register of its own, a `lea`. */
  add: 10,
  /** result, address: a `lea`, or an `add` where that does the same. */
  lea: 11,
  /** result, input: a vector move, unless they share a register. */
  move: 12,
  /** r/m. It first fills rdx with the form `extra`, or with zero if that is negative. */
  divide: 13,
  /** result, r/m of the variable's symbol. */
  threadLocal: 14,
  /** The registers that are set on entry or at a landing pad. No code, like `keep`. */
  arrive: 15,
  keep: 16,
  /** r/m. The immediate is what the callee pops. For an invoke, `extra` is its id in low IR. */
  call: 17,
  /** r/m. The immediate is what the callee pops, and `extra` how many bytes of arguments wait in the outgoing area. */
  tailCall: 18,
  return: 19,
  jump: 20,
  /** index, two temporaries. `extra` is its id in low IR. */
  jumpTable: 21,
  /** result, size. The immediate is the logarithm of the alignment. */
  allocateStack: 22,
  /** result, or input. */
  saveStack: 23,
  restoreStack: 24,
  /** result. */
  frameAddress: 25,
  /** Compares and pops the two values on the x87 stack. */
  compareX87: 26,
  /** Leaves for `__stack_chk_fail` if the flags say "not equal". This shape and all below read the flags. */
  checkGuard: 27,
  /** `extra` is the condition of the first edge, which may be `ORDERED_EQUAL` or its opposite. */
  branch: 28,
  /** As `binary` and `update`, for `adc` and `sbb`. */
  withCarry: 29,
  updateWithCarry: 30,
  /** result. `extra` is the condition. This shape and all below leave the flags as they were. */
  set: 31,
  /** As `binary`, giving r/m if the condition `extra` holds. */
  conditionalMove: 32,
  /** The same for vector registers, by a branch. */
  conditionalVectorMove: 33,
} as const;

export const readsFlags = (shape: number): boolean => shape >= Shape.checkGuard;
export const onlyReadsFlags = (shape: number): boolean => shape >= Shape.set;

/** Equal and no parity. Like a processor's condition, it is negated by flipping the lowest bit. */
export const ORDERED_EQUAL = 16;

/** What the r/m operand is, or what its address starts from. */
export const Base = {
  /** Not an address. */
  value: 0,
  register: 1,
  none: 2,
  /** The frame slot `reference`. */
  slot: 3,
  /** The object symbol `reference`. It takes no index. */
  symbol: 4,
  /** The function's own arguments in memory, and those of the calls that it makes. */
  incoming: 5,
  outgoing: 6,
  /** The thread's control block. */
  thread: 7,
} as const;

/** The immediates of an instruction. */
export const Field = { displacement: 0, reference: 1, immediate: 2, extra: 3 } as const;

const FORM_SHIFT = 6;
const BASE_SHIFT = 18;
const SCALE_SHIFT = 21;
/** The instruction has no effect beyond its results and the flags. */
export const REMOVABLE = 1 << 25;

/** A scale of 0 means no index. */
export const opcodeOf = (shape: number, formId: number, base: number, scale: number): number =>
  shape | (formId << FORM_SHIFT) | (base << BASE_SHIFT) | (scale << SCALE_SHIFT);
export const shapeOf = (opcode: number): number => opcode & 63;
export const formOf = (opcode: number): number => (opcode >> FORM_SHIFT) & 4095;
export const baseOf = (opcode: number): number => (opcode >> BASE_SHIFT) & 7;
export const scaleOf = (opcode: number): number => (opcode >> SCALE_SHIFT) & 15;

/** The opcodes of machine constants, with their words. */
export const ConstantKind = {
  /** The low and the high half, for either class of register. */
  bits: 0,
  /** Where four words are in the low function's pool. */
  wide: 1,
  /** A `Base`, a reference and a displacement. */
  address: 2,
} as const;

/** By integer type, the form whose name is `pattern` with the width in place of each `#`. */
export function sizedForms(pattern: string, narrowest: LowType = Ty.I8): readonly number[] {
  const forms = [-1];
  for (let type: LowType = Ty.I8; type <= Ty.I64; type++) {
    forms.push(form(pattern.replaceAll("#", `${4 << Math.max(type, narrowest)}`)));
  }
  return forms;
}

/** As `sizedForms`, for an operation whose low bits depend on low bits alone: narrow types get the 32-bit form. */
export const widenedForms = (pattern: string): readonly number[] => sizedForms(pattern, Ty.I32);
