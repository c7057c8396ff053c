/** WebAssembly's opcodes. Where the binary format has a run of them in a known order, this names the first. */

/** Added to the number of an instruction that follows the prefix 0xFC. */
export const PREFIXED = 0x100;

export const Wasm = {
  Unreachable: 0x00,
  Block: 0x02,
  Loop: 0x03,
  If: 0x04,
  End: 0x0b,
  Br: 0x0c,
  BrIf: 0x0d,
  BrTable: 0x0e,
  Return: 0x0f,
  Call: 0x10,
  CallIndirect: 0x11,
  ReturnCall: 0x12,
  ReturnCallIndirect: 0x13,
  Drop: 0x1a,
  Select: 0x1b,
  LocalGet: 0x20,
  LocalSet: 0x21,
  LocalTee: 0x22,
  GlobalGet: 0x23,
  GlobalSet: 0x24,
  /** Then `i64`, `f32` and `f64`, as for the stores and constants. */
  I32Load: 0x28,
  /** Each signed load is followed by the unsigned one. */
  I32Load8S: 0x2c,
  I32Load16S: 0x2e,
  /** Then those of 16 and 32 bits, as for the narrow stores. */
  I64Load8S: 0x30,
  I32Store: 0x36,
  I32Store8: 0x3a,
  I64Store8: 0x3c,
  I64Store32: 0x3e,
  MemorySize: 0x3f,
  MemoryGrow: 0x40,
  I32Const: 0x41,
  I64Const: 0x42,
  F32Const: 0x43,
  F64Const: 0x44,
  I32Eqz: 0x45,
  /** Then `ne`, and `lt`, `gt`, `le` and `ge`, each signed and unsigned. */
  I32Eq: 0x46,
  I32Ne: 0x47,
  I32GtU: 0x4b,
  I64Eqz: 0x50,
  I64Eq: 0x51,
  I64GtU: 0x56,
  /** Then `ne`, `lt`, `gt`, `le` and `ge`. */
  F32Eq: 0x5b,
  F64Eq: 0x61,
  I32Clz: 0x67,
  I32Ctz: 0x68,
  I32Popcnt: 0x69,
  I32Add: 0x6a,
  I32Sub: 0x6b,
  I32Mul: 0x6c,
  I32DivS: 0x6d,
  I32DivU: 0x6e,
  I32RemS: 0x6f,
  I32RemU: 0x70,
  I32And: 0x71,
  I32Or: 0x72,
  I32Xor: 0x73,
  I32Shl: 0x74,
  I32ShrS: 0x75,
  I32ShrU: 0x76,
  I32Rotl: 0x77,
  I32Rotr: 0x78,
  /** The `i64` arithmetic is in the order of the `i32`, and the `f64` in that of the `f32`. */
  I64Clz: 0x79,
  I64Add: 0x7c,
  F32Abs: 0x8b,
  F32Neg: 0x8c,
  F32Ceil: 0x8d,
  F32Floor: 0x8e,
  F32Trunc: 0x8f,
  F32Nearest: 0x90,
  F32Sqrt: 0x91,
  F32Add: 0x92,
  F32Sub: 0x93,
  F32Mul: 0x94,
  F32Div: 0x95,
  F32Copysign: 0x98,
  F64Abs: 0x99,
  I32WrapI64: 0xa7,
  I64ExtendI32S: 0xac,
  I64ExtendI32U: 0xad,
  /** Then unsigned, and the same two from `i64`. */
  F32ConvertI32S: 0xb2,
  F32DemoteF64: 0xb6,
  F64ConvertI32S: 0xb7,
  F64PromoteF32: 0xbb,
  /** Then to `i64`, `f32` and `f64`. */
  I32ReinterpretF32: 0xbc,
  I32Extend8S: 0xc0,
  I32Extend16S: 0xc1,
  /** Then unsigned, the same two from `f64`, and the same four to `i64`. */
  I32TruncSatF32S: PREFIXED,
  MemoryCopy: PREFIXED + 10,
  MemoryFill: PREFIXED + 11,

  /** These are ours. An `i32.const` of the address or table slot of `symbols[imm2]`; the first adds `imm`. */
  DataAddress: 0x200,
  TableSlot: 0x201,
  /** A parameter of a block or of the function. */
  Param: 0x202,
} as const;

/** The type of a block that takes and leaves nothing. */
export const EMPTY_BLOCK = 0x40;
export const PREFIX_BYTE = 0xfc;

export const isTailCall = (op: number): boolean => op === Wasm.ReturnCall || op === Wasm.ReturnCallIndirect;

/** From `I32Load` on: the logarithm of the bytes that each load and store touches. */
export const accessSizes: readonly number[] = [2, 3, 2, 3, 0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 2, 3, 2, 3, 0, 1, 0, 1, 2];

/** From `eq` on: the integer comparison that holds when this one does not. */
const INTEGER_OPPOSITES = [1, 0, 8, 9, 6, 7, 4, 5, 2, 3];

/** The comparison that holds when `op` does not, or -1 if there is none. */
export function oppositeOf(op: number): number {
  if (op >= Wasm.I32Eq && op < Wasm.I64Eqz) return Wasm.I32Eq + INTEGER_OPPOSITES[op - Wasm.I32Eq]!;
  if (op >= Wasm.I64Eq && op < Wasm.F32Eq) return Wasm.I64Eq + INTEGER_OPPOSITES[op - Wasm.I64Eq]!;
  if (op === Wasm.F32Eq || op === Wasm.F64Eq) return op + 1;
  return op === Wasm.F32Eq + 1 || op === Wasm.F64Eq + 1 ? op - 1 : -1;
}
