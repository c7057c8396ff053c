/**
 * The one table of low opcodes. `a`, `b` and `c` are an instruction's operands and `imm` and `imm2` its numbers. Unless
 * a row says otherwise, operands have the instruction's type, and any of them may be a constant.
 *
 * Every target takes the scalar forms of the rows that are not marked optional. The legaliser uses an optional row, and
 * any row on a vector, only where `Target.supports` allows it for the type.
 */

export const Trait = {
  /** It has no place in the program and dominates everything: a target makes it where it is used. */
  Floating: 1,
  /** It stays even if its value is unused, and no read of memory may move across it. */
  Effect: 2,
  /** It reads memory. */
  Reads: 4,
  Terminator: 8,
  /** `a` and `b` may be swapped. If just one is a `Const`, it is `b`. */
  Commutative: 16,
  /** It has a list of further operands: see `LowFunction.listLength`. */
  List: 32,
  /** It stays even if its value is unused, because its position has a meaning. */
  Pinned: 64,
} as const;

const { Floating, Effect, Reads, Commutative, List, Pinned } = Trait;
const Ends = Trait.Terminator | Effect;

/** By opcode: how many of `a`, `b` and `c` it has. */
export const operandCounts = new Uint8Array(128);
/** By opcode: its `Trait`s. */
export const traits = new Uint8Array(128);

let rowCount = 0;
function row(operandCount: number, traitBits = 0): number {
  operandCounts[rowCount] = operandCount;
  traits[rowCount] = traitBits;
  return rowCount++;
}

export const Op = {
  /** What is left of an instruction that nothing used. */
  Nop: row(0, Floating),

  /** An integer, sign-extended to 64 bits, or the bits of an `F32` or `F64`: `imm` is the low half, `imm2` the high. */
  Const: row(0, Floating),
  /** An `F80`, `F128` or vector: four words from `pool[imm]`, lowest first. */
  WideConst: row(0, Floating),
  /** The address of `symbols[imm2]`, plus `imm`. Never thread-local. */
  Symbol: row(0, Floating),
  /** The address of frame slot `imm2`, plus `imm`. */
  Slot: row(0, Floating),

  /** Part `imm` of the function's parameters. All of them open block 0, in order. */
  Argument: row(0, Pinned),
  /** Parameter `imm` of its block. All of them open the block, in order. */
  Param: row(0, Pinned),
  /** Part `imm` of a call's results. All of them follow a `Call`, or open an `Invoke`'s first successor, in order. */
  Result: row(0, Pinned),
  /** Two open each landing block: the exception (`imm` 0, a pointer) and the selector (`imm` 1, an `I32`). */
  Caught: row(0, Pinned),
  /** The address of the thread-local `symbols[imm2]`. */
  ThreadLocal: row(0),

  /** `imm` is 1 if it makes an address, and the unsigned sum does not wrap. */
  Add: row(2, Commutative),
  Sub: row(2),
  Mul: row(2, Commutative),
  And: row(2, Commutative),
  Or: row(2, Commutative),
  Xor: row(2, Commutative),
  /** Divisions are `I32` or `I64`. */
  UDiv: row(2),
  SDiv: row(2),
  URem: row(2),
  SRem: row(2),
  /**
   * The count `b` has any integer type. An `I32` or `I64` takes it modulo its width; for other types too large a count
   * gives any value. A vector shifts all lanes by one scalar `I32`.
   */
  Shl: row(2),
  LShr: row(2),
  AShr: row(2),
  /** Optional. The count is as for a shift, and is taken modulo the width for every type. */
  RotateLeft: row(2),
  RotateRight: row(2),
  /** Optional, `I32` or `I64`. The high or low half of `a:b` shifted by `c` modulo the width; `a` is the high half. */
  FunnelLeft: row(3),
  FunnelRight: row(3),
  /** Optional, `I64` or a vector. The high half of the full product. */
  UMulHigh: row(2, Commutative),
  SMulHigh: row(2, Commutative),
  /** Optional, `I32` or `I64`. The first two give any value for 0. */
  ClzNonZero: row(1),
  CtzNonZero: row(1),
  Clz: row(1),
  Ctz: row(1),
  Popcount: row(1),
  ByteSwap: row(1),

  /** Optional. The wrapped result; a `Flag` says whether it overflowed. The products are `I32` or `I64`. */
  UAddOverflow: row(2, Commutative),
  SAddOverflow: row(2, Commutative),
  USubOverflow: row(2),
  SSubOverflow: row(2),
  UMulOverflow: row(2, Commutative),
  SMulOverflow: row(2, Commutative),
  /** Optional, `I64`. `a + b + c` and `a - b - c` for a truth value `c`; a `Flag` gives the carry or borrow. */
  AddCarry: row(3, Commutative),
  SubBorrow: row(3),
  /** The second result of `a`, a truth value. If it exists its id is `a + 1`, and it counts as a use of `a`. */
  Flag: row(1),

  /**
   * A truth value; `imm` is an `IntCondition`, and if just one operand is a `Const` it is `b`. On a vector it is `Eq` or
   * `Sgt`, and sets each lane to all ones or zero.
   */
  ICmp: row(2),
  /**
   * A truth value; `imm` is a `FloatCondition`. On a vector it is one of `Oeq`, `Olt`, `Ole`, `Uno` and their
   * opposites, and sets each lane to all ones or zero.
   */
  FCmp: row(2),
  /** `b` if the truth value `a` is 1, else `c`. Optional for all but integers. */
  Select: row(3),

  /** From a wider or narrower integer. */
  Trunc: row(1),
  ZExt: row(1),
  SExt: row(1),
  /** Between `I32` and `F32`, or `I64` and `F64`. */
  Bitcast: row(1),
  /** From an `I32` or `I64`. A vector converts the lanes of an `I32x4`, or its low two. */
  SToF: row(1),
  /**
   * To an `I32` or `I64`, toward zero; out of range it gives any value and does not trap. `imm` is the source type. An
   * `I32x4` from an `F64x2` has the results in its low two lanes.
   */
  FToS: row(1),
  /** Optional for the float's type. The same two for unsigned scalars. */
  UToF: row(1),
  FToU: row(1),
  /** Between `F32`, `F64` and `F80`; or between an `F64x2` and the low two lanes of an `F32x4`. */
  FConvert: row(1),

  FAdd: row(2, Commutative),
  FSub: row(2),
  FMul: row(2, Commutative),
  FDiv: row(2),
  /** These two change the sign bit alone. Never on vectors. */
  FNeg: row(1),
  FAbs: row(1),
  /** Optional, as are the six that follow. */
  FSqrt: row(1),
  FFloor: row(1),
  FCeil: row(1),
  FTrunc: row(1),
  FNearest: row(1),
  /** `a < b ? a : b` and `a > b ? a : b`. */
  FLesser: row(2),
  FGreater: row(2),
  /** Optional. `a` with the sign of `b`. */
  FCopySign: row(2),

  /** From `a + imm`, where `imm` is not negative. `imm2` holds `Access` bits. A vector needs no alignment. */
  Load: row(1, Reads),
  /** `b` to `a + imm`; otherwise like `Load`. Its type is `Void`, and `b`'s gives the size. */
  Store: row(2, Effect),
  /** Optional for `Void`. `c` bytes at `a`, from `b`, which may overlap them, or of the byte `b`. `c` is not zero. */
  MemoryCopy: row(3, Effect),
  MemoryFill: row(3, Effect),
  /** Optional for `Void`. WebAssembly's `memory.size` and `memory.grow`, on `I32`s. */
  MemorySize: row(0, Reads),
  MemoryGrow: row(1, Effect),
  /** Atomic and sequentially consistent, on an integer at `a`. It gives the old value. `b` is expected, `c` is new. */
  CompareSwap: row(3, Effect),
  /** Optional. Like `CompareSwap`, with the operand `b`. */
  AtomicSwap: row(2, Effect),
  AtomicAdd: row(2, Effect),
  /** Optional for `b`'s type. They give no value. */
  AtomicAnd: row(2, Effect),
  AtomicOr: row(2, Effect),
  AtomicXor: row(2, Effect),
  /** `imm` is 1 if it is sequentially consistent, or 0 if it only acquires and releases. */
  Fence: row(0, Effect),
  /** No code, but `a` must be computed. */
  Keep: row(1, Effect),
  /** Optional for `Void`. `imm` is the locality, from 0 to 3. */
  Prefetch: row(1, Effect),

  /** Takes `a` bytes from the stack, aligned to `imm`, and gives their address. `a` is a multiple of 16. */
  StackAllocate: row(1, Effect),
  StackSave: row(0, Effect),
  StackRestore: row(1, Effect),
  /** Fills the `va_list` at `a`. */
  VaStart: row(1, Effect),
  /** Optional. This function's frame pointer. The caller's is stored there, and the return address just above. */
  FrameAddress: row(0),
  /** Optional. */
  ThreadPointer: row(0),
  CycleCounter: row(0, Effect),
  /** Optional for `Void`. A breakpoint, after which the program goes on. */
  DebugTrap: row(0, Effect),
  /** Stops the program. It does not end its block. */
  Trap: row(0, Effect),
  /** Calls `a` with its list. See `LowFunction.signatureOf` and `callFlags`. Its type is `Void`. */
  Call: row(1, Effect | List),

  /** Vectors only. */
  SMin: row(2, Commutative),
  SMax: row(2, Commutative),
  UMin: row(2, Commutative),
  UMax: row(2, Commutative),
  UAddSaturate: row(2, Commutative),
  SAddSaturate: row(2, Commutative),
  USubSaturate: row(2),
  SSubSaturate: row(2),
  /** `~a & b`. */
  AndNot: row(2),
  /** `I64x2`: the full products of the low halves of the lanes, unsigned. */
  MulLowHalves: row(2, Commutative),
  /** `I32x4`: each lane is the sum of the two products of its signed 16-bit halves. */
  MulPairs: row(2, Commutative),
  /** The scalar `a` in lane 0, and anything in the others. */
  ToVector: row(1),
  /** Lane `imm` of `a`, whose lanes have this instruction's scalar type. `supports` is asked about the vector. */
  ExtractLane: row(1),
  /** `a` with the scalar `b` in lane `imm`. */
  InsertLane: row(2),
  /** `I32x4` or `F32x4`. Lanes 0 and 1 come from `a` and lanes 2 and 3 from `b`, each chosen by two bits of `imm`. */
  Shuffle: row(2),
  /** The lanes of the low or high halves of `a` and `b` in turn: a0 b0 a1 b1 and so on. */
  InterleaveLow: row(2),
  InterleaveHigh: row(2),
  /** The signed lanes of twice the width in `a` and then `b`, clamped to the signed or unsigned range. */
  NarrowSigned: row(2),
  NarrowUnsigned: row(2),
  /** All 16 bytes moved toward lane 0, or away from it, by `imm` bytes, with zeros coming in. `I8x16`. */
  BytesDown: row(1),
  BytesUp: row(1),
  /** An `I32` of the top bit of each lane of `a`. `imm` is the integer vector type, which `supports` is asked about. */
  SignMask: row(1),

  /** One edge. */
  Jump: row(0, Ends),
  /** Its first edge if the truth value `a` is 1, else its second. `imm` is a `Likely`. */
  Branch: row(1, Ends),
  /** `a` has the pointer type and is below `imm2`. `pool[imm + a]` says which of the block's edges to take, from 0. */
  JumpTable: row(1, Ends),
  /**
   * A `Call` with two edges that carry no values. The first leads to a block with no other predecessor. The second
   * leads to a landing block, which only such edges enter. See `LowFunction.handlersOf`.
   */
  Invoke: row(1, Ends | List),
  /** Its list has the parts of the signature's results. */
  Return: row(0, Ends | List),
  Unreachable: row(0, Ends),
} as const;

/** One of `Op`. */
export type LowOp = number;

export const IntCondition = { Eq: 0, Ne: 1, Ugt: 2, Uge: 3, Ult: 4, Ule: 5, Sgt: 6, Sge: 7, Slt: 8, Sle: 9 } as const;
/** By `IntCondition`: the one that holds with the operands swapped, and the one that holds when it does not. */
export const swappedConditions: readonly number[] = [0, 1, 4, 5, 2, 3, 8, 9, 6, 7];
export const oppositeConditions: readonly number[] = [1, 0, 5, 4, 3, 2, 9, 8, 7, 6];

/** The bits mean equal, greater, less and unordered, so `15 - condition` is the opposite. */
export const FloatCondition = {
  Oeq: 1,
  Ogt: 2,
  Oge: 3,
  Olt: 4,
  Ole: 5,
  One: 6,
  Ord: 7,
  Uno: 8,
  Ueq: 9,
  Ugt: 10,
  Uge: 11,
  Ult: 12,
  Ule: 13,
  Une: 14,
} as const;

/** What a `Load` or `Store` says of itself. A load that is `Volatile` or `Atomic` counts as having an `Effect`. */
export const Access = {
  Volatile: 1,
  /** An aligned integer, with acquire or release ordering at least. */
  Atomic: 2,
  /** With `Atomic`: sequentially consistent. */
  Sequential: 4,
  /** The address is a multiple of 16. */
  Aligned16: 8,
} as const;

/** Which edge of a `Branch` is taken nearly always. */
export const Likely = { Unknown: 0, First: 1, Second: 2 } as const;

export const CallFlag = {
  /** Only its `Result`s and a `Return` of just those (or of nothing) follow, and it may reuse the caller's frame. */
  Tail: 1,
  /** With `Tail`: it has to. In a variadic function it also passes on the unnamed arguments. */
  MustTail: 2,
  ReturnsTwice: 4,
} as const;
