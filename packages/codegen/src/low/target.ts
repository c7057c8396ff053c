import type { Instruction, IrFunction } from "@wyrm/ir-core";
import type { LowOp } from "./opcodes.ts";
import type { LowType } from "./types.ts";

/** What a little-endian machine can do. The legaliser expands everything else. */
export interface Target {
  /** For messages. */
  readonly name: string;
  /** `I32` or `I64`: a pointer in a register. An address space whose pointers are wider is refused. */
  readonly pointerType: LowType;
  /** Without it, `x86_fp80` is refused. */
  readonly hasF80: boolean;
  /** Without it, an `fp128` is two `I64`s. */
  readonly hasF128: boolean;
  /**
   * Whether it has 128-bit vectors: their constants, loads, stores, block parameters and passing, and `And`, `Or` and
   * `Xor`. `supports` decides on the rest.
   */
  readonly hasVectors: boolean;
  /** Whether a `half` or `bfloat` is passed in the low bits of an `F32`, rather than of an `I32`. */
  readonly passesHalfAsFloat: boolean;
  /** System V's record of two register areas and the stack, or a plain pointer to the next argument. */
  readonly vaList: "x86-64" | "pointer";
  /** Address spaces that are not ordinary memory, and are refused. */
  readonly specialAddressSpaces: readonly number[];
  /** The C library's `FE_TOWARDZERO`, `FE_TONEAREST`, `FE_UPWARD` and `FE_DOWNWARD`; -1 for a mode that it lacks. */
  readonly roundingModes: readonly number[];
  /** Whether it takes an optional opcode, or any opcode on a vector, at this type. */
  supports(op: LowOp, type: LowType): boolean;
  /**
   * Whether these results, which may include `PASSED_HALF`, fit in registers. If not, the legaliser returns them through
   * a `StructReturn` pointer.
   */
  canReturn(types: readonly LowType[], convention: number): boolean;

  /**
   * Whether a call must have its callee's type, and can pass nothing on a stack. The caller then copies each `byval`
   * argument, and passes the unnamed arguments in a buffer whose address is one more parameter. Only the tail calls
   * that are promised have `CallFlag.Tail`.
   */
  readonly hasTypedCalls?: boolean;
  /** Whether nothing can unwind, so that an `invoke` is a plain call. */
  readonly lacksExceptions?: boolean;
  /** Whether atomic operations may be ordinary ones. */
  readonly isSingleThreaded?: boolean;
  /** Whether it improves a division by a constant itself. */
  readonly reducesDivisions?: boolean;
  /** Whether there is no library to divide an `i128`. */
  readonly lacksWideDivision?: boolean;
  /** If set, a `JumpTable` has at most this many entries, and takes its last for any 32-bit index past the end. */
  readonly clampedTableLength?: number;
  /** If a declaration stands for a variadic function, whatever its type says: how many parameters that names. */
  namedCountOf?(declaration: IrFunction): number | undefined;
  /** Sees each call, `invoke`, `resume` and `va_arg` first, and throws an "unsupported" error to refuse it. */
  screen?(instruction: Instruction): void;
}
