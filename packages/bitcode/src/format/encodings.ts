/** How keywords and flags are numbered in records. Each table serves both directions. */
import type {
  BinaryOpcode,
  CastOpcode,
  Comdat,
  DebugRecord,
  Flag,
  FloatFormat,
  FloatPredicate,
  GlobalBase,
  GlobalVariable,
  IntPredicate,
  Linkage,
  Opcode,
  Predicate,
  SimpleType,
} from "@wyrm/ir-core";
import { flagBit, floatPredicates, intPredicates, opcodes } from "@wyrm/ir-core/internal";
import { FunctionCode, TypeCode } from "./codes.ts";

/** Values by their numbers. Where a value has several, the highest is the one written. */
export class Encoding<T> {
  private readonly values: readonly T[];

  constructor(values: { readonly [code: number]: T }) {
    this.values = Object.assign([], values);
  }

  decode(code: number): T | undefined {
    return this.values[code];
  }

  encode(value: T): number {
    const { values } = this;
    let code = values.length - 1;
    while (code >= 0 && values[code] !== value) code--;
    return code;
  }
}

/** The types whose records have no operands. */
export const plainTypes = new Encoding<SimpleType["kind"] | FloatFormat>({
  [TypeCode.VOID]: "void",
  [TypeCode.LABEL]: "label",
  [TypeCode.METADATA]: "metadata",
  [TypeCode.TOKEN]: "token",
  [TypeCode.X86_AMX]: "x86_amx",
  [TypeCode.X86_MMX]: "x86_mmx",
  [TypeCode.HALF]: "half",
  [TypeCode.BFLOAT]: "bfloat",
  [TypeCode.FLOAT]: "float",
  [TypeCode.DOUBLE]: "double",
  [TypeCode.X86_FP80]: "x86_fp80",
  [TypeCode.FP128]: "fp128",
  [TypeCode.PPC_FP128]: "ppc_fp128",
});

/** 5 and 6 were the linkages `dllimport` and `dllexport`; see `dllStorageOfLinkage`. */
export const linkages = new Encoding<Linkage>({
  0: "external",
  1: "weak",
  2: "appending",
  3: "internal",
  4: "linkonce",
  7: "extern_weak",
  8: "common",
  9: "private",
  10: "weak_odr",
  11: "linkonce_odr",
  12: "available_externally",
  13: "linker_private",
  14: "linker_private_weak",
  15: "linkonce_odr_auto_hide",
  16: "weak",
  17: "weak_odr",
  18: "linkonce",
  19: "linkonce_odr",
});
export const dllStorageOfLinkage = new Encoding<GlobalBase["dllStorage"]>({ 5: "dllimport", 6: "dllexport" });
/** The linkages that implied a comdat of the symbol's own name, until 3.6. */
export const linkagesWithImplicitComdat: readonly number[] = [1, 4, 10, 11];

export const visibilities = new Encoding<GlobalBase["visibility"]>(["default", "hidden", "protected"]);
export const dllStorages = new Encoding<GlobalBase["dllStorage"]>([null, "dllimport", "dllexport"]);
export const threadLocalModes = new Encoding<GlobalBase["threadLocal"]>([
  null,
  "generaldynamic",
  "localdynamic",
  "initialexec",
  "localexec",
]);
export const unnamedAddresses = new Encoding<GlobalBase["unnamedAddress"]>([
  null,
  "unnamed_addr",
  "local_unnamed_addr",
]);
export const codeModels = new Encoding<GlobalVariable["codeModel"]>([
  null,
  "tiny",
  "small",
  "kernel",
  "medium",
  "large",
]);
export const comdatSelections = new Encoding<Comdat["selection"]>({
  1: "any",
  2: "exactmatch",
  3: "largest",
  4: "nodeduplicate",
  5: "samesize",
});

export const castOpcodes = new Encoding<CastOpcode>([
  ...(["trunc", "zext", "sext", "fptoui", "fptosi", "uitofp", "sitofp", "fptrunc", "fpext"] as const),
  ...(["ptrtoint", "inttoptr", "bitcast", "addrspacecast", "ptrtoaddr"] as const),
]);
/** The two kinds of arithmetic share their numbers; the operands' type tells them apart. */
export const integerOpcodes = new Encoding<BinaryOpcode>([
  ...(["add", "sub", "mul", "udiv", "sdiv", "urem", "srem"] as const),
  ...(["shl", "lshr", "ashr", "and", "or", "xor"] as const),
]);
export const floatOpcodes = new Encoding<BinaryOpcode>({ 0: "fadd", 1: "fsub", 2: "fmul", 4: "fdiv", 6: "frem" });
export const FNEG_OPCODE = 0;
/** Add it to an index into `intPredicates`. Indices into `floatPredicates` are written as they are. */
export const FIRST_INT_PREDICATE = 32;

export function predicateCodeOf(takesFloats: boolean, predicate: Predicate): number {
  if (takesFloats) return floatPredicates.indexOf(predicate as FloatPredicate);
  return FIRST_INT_PREDICATE + intPredicates.indexOf(predicate as IntPredicate);
}

export const debugRecordKinds = new Encoding<DebugRecord["kind"]>({
  [FunctionCode.DEBUG_RECORD_VALUE]: "value",
  [FunctionCode.DEBUG_RECORD_DECLARE]: "declare",
  [FunctionCode.DEBUG_RECORD_ASSIGN]: "assign",
  [FunctionCode.DEBUG_RECORD_LABEL]: "label",
  [FunctionCode.DEBUG_RECORD_DECLARE_VALUE]: "declare_value",
});

/** The scopes that every file numbers alike. The empty name is the whole system. */
export const fixedSyncScopes: readonly string[] = ["singlethread", ""];

/** The operand of a call that holds its convention, shifted left by one, has these bits too. */
export const CallBit = {
  TAIL: 1,
  MUST_TAIL: 1 << 14,
  EXPLICIT_TYPE: 1 << 15,
  NO_TAIL: 1 << 16,
  FLAGS: 1 << 17,
} as const;
/** An `invoke` holds its convention unshifted, with this bit when the function type follows. */
export const INVOKE_EXPLICIT_TYPE = 1 << 13;
/** An `alloca` holds the low five bits of its alignment code, then these, then the three high bits. */
export const AllocaBit = { IN_ALLOCA: 1 << 5, EXPLICIT_TYPE: 1 << 6, SWIFT_ERROR: 1 << 7 } as const;
export const AsmBit = { SIDE_EFFECTS: 1, ALIGN_STACK: 2, INTEL_DIALECT: 4, CAN_UNWIND: 8 } as const;
/** A variable's record has these bits, and above them its address space. */
export const VariableBit = { CONSTANT: 1, EXPLICIT_TYPE: 2 } as const;
/** In an operand bundle, it says that a metadata id follows in place of a value. */
export const BUNDLE_METADATA_MARKER = 0x80000000;

/** Flags in the order of their bits. Bit 0 of the fast-math flags once stood for all of them. */
const fastMathFlags = [null, "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"] as const;
const flagOrders: readonly (readonly (Flag | null)[])[] = [
  fastMathFlags,
  ["inbounds", "nusw", "nuw"],
  ["nuw", "nsw"],
  ["exact"],
  ["disjoint"],
  ["nneg"],
  ["samesign"],
];
const flagOrdersByOpcode = new Map<Opcode, readonly number[]>();

/** The `flagBit` for each bit of the operand that holds an opcode's flags. */
function flagOrderOf(opcode: Opcode): readonly number[] {
  let order = flagOrdersByOpcode.get(opcode);
  if (order === undefined) {
    const permitted = opcodes[opcode].permittedFlagBits;
    const flags = flagOrders.find((each) => each.every((flag) => flag === null || (flagBit[flag] & permitted) !== 0));
    order = (flags ?? []).map((flag) => (flag === null ? 0 : flagBit[flag]));
    flagOrdersByOpcode.set(opcode, order);
  }
  return order;
}

/** The operand for a set of `flagBit`s. */
export function encodeFlags(opcode: Opcode, flagBits: number): number {
  const order = flagOrderOf(opcode);
  let operand = 0;
  for (let bit = 0; bit < order.length; bit++) if ((flagBits & order[bit]!) !== 0) operand |= 1 << bit;
  return operand;
}

/** The `flagBit`s in an operand. Bits that mean nothing for the opcode are ignored, as LLVM ignores them. */
export function decodeFlags(opcode: Opcode, operand: number): number {
  const order = flagOrderOf(opcode);
  if (order[0] === 0 && (operand & 1) !== 0) return opcodes[opcode].permittedFlagBits;
  let flagBits = 0;
  for (let bit = 0; bit < order.length; bit++) if ((operand & (1 << bit)) !== 0) flagBits |= order[bit]!;
  return (flagBits & flagBit.inbounds) === 0 ? flagBits : flagBits | flagBit.nusw;
}
