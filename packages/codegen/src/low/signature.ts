import type { LowType } from "./types.ts";

export const PartFlag = {
  /** The part is a pointer to `size` bytes, which are passed as a copy. The callee gets the copy's address. */
  ByValue: 1,
  /** A pointer to where the result goes. The legaliser adds one when the target cannot return the results. */
  StructReturn: 2,
  InRegister: 4,
  Nest: 8,
  /** This part and the next are the low and high halves of one `i128`. */
  PairStart: 16,
  SwiftSelf: 32,
  SwiftAsync: 64,
  /** An `F32` whose low bits are a `half` or `bfloat`. */
  Half: 128,
} as const;

/** In a list of the types that are passed, this stands for a part that has `PartFlag.Half`. */
export const PASSED_HALF: LowType = 15;

/** One register's worth of a parameter or result. Integers are already extended, so it is never an `I8` or `I16`. */
export interface Part {
  readonly type: LowType;
  /** `PartFlag`s. */
  readonly flags: number;
  /** For `ByValue`, in bytes; otherwise 0. */
  readonly size: number;
  readonly align: number;
}

/** How a function is entered or a call is made. Equal signatures of one module are one object. */
export interface Signature {
  /** Dense in the module, for side tables. */
  readonly id: number;
  /** A number from `callingConventions`. */
  readonly convention: number;
  /** At a variadic call, the unnamed arguments are included, or with typed calls the address of their buffer. */
  readonly parameters: readonly Part[];
  readonly results: readonly Part[];
  readonly isVariadic: boolean;
  /** How many of `parameters` are named. */
  readonly fixedCount: number;
}
