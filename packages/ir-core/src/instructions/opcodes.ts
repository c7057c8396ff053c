/** The one table of opcodes, and the keywords that instructions carry. */

const flagNames = [
  ...["inbounds", "nusw", "nuw", "nsw", "exact", "disjoint", "nneg", "samesign"],
  ...["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"],
] as const;

/** A promise that makes the result poison when it is broken, or a fast-math permission. */
export type Flag =
  | ("inbounds" | "nusw" | "nuw" | "nsw" | "exact" | "disjoint" | "nneg" | "samesign")
  | ("reassoc" | "nnan" | "ninf" | "nsz" | "arcp" | "contract" | "afn");

/** Each flag's bit. Ascending order is the order of IR text. */
export const flagBit = Object.fromEntries(flagNames.map((name, i) => [name, 1 << i])) as Readonly<Record<Flag, number>>;

/** The bits of some flags. `inbounds` brings `nusw`, which it implies. */
export function bitsOfFlags(flags: readonly Flag[]): number {
  let bits = 0;
  for (const flag of flags) bits |= flag === "inbounds" ? flagBit.inbounds | flagBit.nusw : flagBit[flag];
  return bits;
}

export function flagsOf(bits: number): Flag[] {
  return bits === 0 ? [] : (flagNames as readonly Flag[]).filter((flag) => (bits & flagBit[flag]) !== 0);
}

/** What `fast` stands for. */
export const FAST_MATH_BITS = bitsOfFlags(["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"]);
const WRAP = bitsOfFlags(["nuw", "nsw"]);

/** Opcodes of one form share their operands' layout and their syntax. */
export type OpcodeForm = "binary" | "cast" | "compare" | "call" | "other";

const TERMINATOR = 1;
const PAD = 2;
const COMMUTATIVE = 4;
/** The operands are floating-point. */
const FLOAT = 8;
/** LLVM 22 has it as a constant expression. */
const CONSTANT = 16;
/** Only older releases have it as a constant expression. */
const OLD_CONSTANT = 32;

/** Form, permitted flags, traits. */
const rows = {
  ret: ["other", 0, TERMINATOR],
  br: ["other", 0, TERMINATOR],
  switch: ["other", 0, TERMINATOR],
  indirectbr: ["other", 0, TERMINATOR],
  invoke: ["call", 0, TERMINATOR],
  callbr: ["call", 0, TERMINATOR],
  resume: ["other", 0, TERMINATOR],
  unreachable: ["other", 0, TERMINATOR],
  cleanupret: ["other", 0, TERMINATOR],
  catchret: ["other", 0, TERMINATOR],
  catchswitch: ["other", 0, TERMINATOR | PAD],
  unwind: ["other", 0, TERMINATOR],
  fneg: ["other", FAST_MATH_BITS, FLOAT | OLD_CONSTANT],
  add: ["binary", WRAP, COMMUTATIVE | CONSTANT],
  sub: ["binary", WRAP, CONSTANT],
  mul: ["binary", WRAP, COMMUTATIVE | OLD_CONSTANT],
  udiv: ["binary", flagBit.exact, OLD_CONSTANT],
  sdiv: ["binary", flagBit.exact, OLD_CONSTANT],
  urem: ["binary", 0, OLD_CONSTANT],
  srem: ["binary", 0, OLD_CONSTANT],
  shl: ["binary", WRAP, OLD_CONSTANT],
  lshr: ["binary", flagBit.exact, OLD_CONSTANT],
  ashr: ["binary", flagBit.exact, OLD_CONSTANT],
  and: ["binary", 0, COMMUTATIVE | OLD_CONSTANT],
  or: ["binary", flagBit.disjoint, COMMUTATIVE | OLD_CONSTANT],
  xor: ["binary", 0, COMMUTATIVE | CONSTANT],
  fadd: ["binary", FAST_MATH_BITS, FLOAT | COMMUTATIVE | OLD_CONSTANT],
  fsub: ["binary", FAST_MATH_BITS, FLOAT | OLD_CONSTANT],
  fmul: ["binary", FAST_MATH_BITS, FLOAT | COMMUTATIVE | OLD_CONSTANT],
  fdiv: ["binary", FAST_MATH_BITS, FLOAT | OLD_CONSTANT],
  frem: ["binary", FAST_MATH_BITS, FLOAT | OLD_CONSTANT],
  trunc: ["cast", WRAP, CONSTANT],
  zext: ["cast", flagBit.nneg, OLD_CONSTANT],
  sext: ["cast", 0, OLD_CONSTANT],
  fptrunc: ["cast", FAST_MATH_BITS, FLOAT | OLD_CONSTANT],
  fpext: ["cast", FAST_MATH_BITS, FLOAT | OLD_CONSTANT],
  fptoui: ["cast", 0, FLOAT | OLD_CONSTANT],
  fptosi: ["cast", 0, FLOAT | OLD_CONSTANT],
  uitofp: ["cast", flagBit.nneg, OLD_CONSTANT],
  sitofp: ["cast", 0, OLD_CONSTANT],
  ptrtoint: ["cast", 0, CONSTANT],
  ptrtoaddr: ["cast", 0, CONSTANT],
  inttoptr: ["cast", 0, CONSTANT],
  bitcast: ["cast", 0, CONSTANT],
  addrspacecast: ["cast", 0, CONSTANT],
  icmp: ["compare", flagBit.samesign, OLD_CONSTANT],
  fcmp: ["compare", FAST_MATH_BITS, FLOAT | OLD_CONSTANT],
  alloca: ["other", 0, 0],
  load: ["other", 0, 0],
  store: ["other", 0, 0],
  fence: ["other", 0, 0],
  cmpxchg: ["other", 0, 0],
  atomicrmw: ["other", 0, 0],
  getelementptr: ["other", bitsOfFlags(["inbounds", "nuw"]), CONSTANT],
  phi: ["other", FAST_MATH_BITS, 0],
  select: ["other", FAST_MATH_BITS, OLD_CONSTANT],
  freeze: ["other", 0, 0],
  call: ["call", FAST_MATH_BITS, 0],
  va_arg: ["other", 0, 0],
  extractelement: ["other", 0, CONSTANT],
  insertelement: ["other", 0, CONSTANT],
  shufflevector: ["other", 0, CONSTANT],
  extractvalue: ["other", 0, OLD_CONSTANT],
  insertvalue: ["other", 0, OLD_CONSTANT],
  landingpad: ["other", 0, PAD],
  catchpad: ["other", 0, PAD],
  cleanuppad: ["other", 0, PAD],
} as const satisfies Record<string, readonly [OpcodeForm, number, number]>;

/** Every opcode of LLVM 22, and the legacy `unwind`. */
export type Opcode =
  | BinaryOpcode
  | CastOpcode
  | ("ret" | "br" | "switch" | "indirectbr" | "invoke" | "callbr" | "resume" | "unreachable" | "unwind")
  | ("cleanupret" | "catchret" | "catchswitch" | "landingpad" | "catchpad" | "cleanuppad")
  | ("alloca" | "load" | "store" | "fence" | "cmpxchg" | "atomicrmw" | "getelementptr")
  | ("fneg" | "icmp" | "fcmp" | "phi" | "select" | "freeze" | "call" | "va_arg")
  | ("extractelement" | "insertelement" | "shufflevector" | "extractvalue" | "insertvalue");

/** Opcodes with two operands and a result, all of one type. */
export type BinaryOpcode =
  | ("add" | "sub" | "mul" | "udiv" | "sdiv" | "urem" | "srem" | "shl" | "lshr" | "ashr" | "and" | "or" | "xor")
  | ("fadd" | "fsub" | "fmul" | "fdiv" | "frem");

/** Opcodes that convert one operand to another type. */
export type CastOpcode =
  | ("trunc" | "zext" | "sext" | "fptrunc" | "fpext" | "fptoui" | "fptosi" | "uitofp" | "sitofp")
  | ("ptrtoint" | "ptrtoaddr" | "inttoptr" | "bitcast" | "addrspacecast");

export interface OpcodeInfo {
  readonly opcode: Opcode;
  /** Dense, for side tables. */
  readonly index: number;
  readonly form: OpcodeForm;
  readonly permittedFlagBits: number;
  readonly isTerminator: boolean;
  /** It starts a block that an exception unwinds to. */
  readonly isPad: boolean;
  readonly isCommutative: boolean;
  readonly takesFloats: boolean;
  /** Whether LLVM 22, only older releases, or none have it as a constant expression. */
  readonly asConstant: "current" | "legacy" | "never";
}

function infoOf(opcode: Opcode, index: number): OpcodeInfo {
  const [form, permittedFlagBits, traits] = rows[opcode];
  return {
    opcode,
    index,
    form,
    permittedFlagBits,
    isTerminator: (traits & TERMINATOR) !== 0,
    isPad: (traits & PAD) !== 0,
    isCommutative: (traits & COMMUTATIVE) !== 0,
    takesFloats: (traits & FLOAT) !== 0,
    asConstant: traits & CONSTANT ? "current" : traits & OLD_CONSTANT ? "legacy" : "never",
  };
}

export const opcodes = Object.fromEntries(
  (Object.keys(rows) as Opcode[]).map((opcode, index) => [opcode, infoOf(opcode, index)]),
) as Readonly<Record<Opcode, OpcodeInfo>>;

/** Conditions of `icmp`. */
export type IntPredicate = "eq" | "ne" | "ugt" | "uge" | "ult" | "ule" | "sgt" | "sge" | "slt" | "sle";
/** Conditions of `fcmp`. */
export type FloatPredicate =
  | ("false" | "oeq" | "ogt" | "oge" | "olt" | "ole" | "one" | "ord")
  | ("uno" | "ueq" | "ugt" | "uge" | "ult" | "ule" | "une" | "true");
/** Conditions of either comparison. */
export type Predicate = IntPredicate | FloatPredicate;

const words = <T extends string>(list: string): readonly T[] => list.split(" ") as T[];

/** In LLVM's numbering, less 32. */
export const intPredicates = words<IntPredicate>("eq ne ugt uge ult ule sgt sge slt sle");
/** In LLVM's numbering, where the bits mean equal, greater, less and unordered. */
export const floatPredicates = words<FloatPredicate>(
  "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true",
);

/** How an atomic operation is ordered against others. */
export type AtomicOrdering = "unordered" | "monotonic" | "acquire" | "release" | "acq_rel" | "seq_cst";
/** In bitcode's numbering, less 1. */
export const atomicOrderings = words<AtomicOrdering>("unordered monotonic acquire release acq_rel seq_cst");

/** What `atomicrmw` does to memory. */
export type AtomicOperation =
  | ("xchg" | "add" | "sub" | "and" | "nand" | "or" | "xor" | "max" | "min" | "umax" | "umin")
  | (
      | "fadd"
      | "fsub"
      | "fmax"
      | "fmin"
      | "uinc_wrap"
      | "udec_wrap"
      | "usub_cond"
      | "usub_sat"
      | "fmaximum"
      | "fminimum"
    );
/** In bitcode's numbering. */
export const atomicOperations = words<AtomicOperation>(
  "xchg add sub and nand or xor max min umax umin fadd fsub fmax fmin uinc_wrap udec_wrap usub_cond usub_sat fmaximum fminimum",
);

/** The marker before `call`. */
export type TailKind = "tail" | "musttail" | "notail";
export const tailKinds = words<TailKind>("tail musttail notail");
