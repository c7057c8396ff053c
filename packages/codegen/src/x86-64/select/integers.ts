/** Integer arithmetic. Bytes and words are computed in 32 bits wherever the bits above them cannot matter. */
import type { LowValue } from "../../low/function.ts";
import { Op } from "../../low/opcodes.ts";
import { bitsOf, type LowType, Ty } from "../../low/types.ts";
import { form } from "../encoding/forms.ts";
import { condition, RAX, RCX, RDX } from "../encoding/operands.ts";
import { Base, Shape, sizedForms, widenedForms } from "../instructions.ts";
import { addsImmediate, matchAddress, matchLatestSum, matchSum, scaleIn } from "./addresses.ts";
import { isInFlags } from "./conditions.ts";
import { zeroExtendingForms } from "./extensions.ts";
import { NO_VALUE, type Value } from "./instruction-builder.ts";
import type { Rule, Selection } from "./selection.ts";

interface Arithmetic {
  readonly withRm: readonly number[];
  readonly withImmediate: readonly number[];
  readonly commutes: boolean;
}

function arithmetic(name: string, commutes: boolean, sized = widenedForms): Arithmetic {
  return { withRm: sized(`${name} r#, rm#`), withImmediate: sized(`${name} rm#, imm`), commutes };
}

const ADD = arithmetic("add", true);
const SUB = arithmetic("sub", false);
const AND = arithmetic("and", true);
const OR = arithmetic("or", true);
const XOR = arithmetic("xor", true);
const EXACT_ADD = arithmetic("add", true, sizedForms);
const EXACT_SUB = arithmetic("sub", false, sizedForms);
const LEA = widenedForms("lea r#, m");
const NEG = widenedForms("neg rm#");
const NOT = widenedForms("not rm#");
const IMUL = widenedForms("imul r#, rm#");
const IMUL_IMMEDIATE = widenedForms("imul r#, rm#, imm");
const SHL_IMMEDIATE = widenedForms("shl rm#, imm");
const BIT_TEST = form("bt rm32, imm");

const widened = (type: LowType): LowType => Math.max(type, Ty.I32);

/** Gives the operand that could be read from memory last, or else `b`. */
function secondOf(s: Selection, id: LowValue, read: LowType): LowValue {
  const { a, b } = s.low;
  return s.isFoldableLoad(a[id]!, read) && !s.isFoldableLoad(b[id]!, read) ? a[id]! : b[id]!;
}

/** An operation whose operands may be swapped. `read` is the type that the form reads. */
export function selectCommutative(s: Selection, id: LowValue, formId: number, read: LowType): Value {
  const { low } = s;
  const second = secondOf(s, id, read);
  const first = second === low.b[id] ? low.a[id]! : low.b[id]!;
  return s.commutative(formId, low.type[id]!, s.value(first), s.operand(second, read));
}

function selectArithmetic(s: Selection, id: LowValue, forms: Arithmetic, read: LowType): Value {
  const type = s.low.type[id]!;
  const b = s.low.b[id]!;
  if (s.isImmediate(b)) return s.update(forms.withImmediate[type]!, type, s.left(id), s.low.imm[b]!);
  if (forms.commutes) return selectCommutative(s, id, forms.withRm[type]!, read);
  return s.binary(forms.withRm[type]!, type, s.left(id), s.operand(b, read));
}

function addImmediate(s: Selection, id: LowValue, number: number): Value {
  const type = s.low.type[id]!;
  const a = s.low.a[id]!;
  const scale = scaleIn(s, a);
  // Other users keep a sum alive, and adding to it is quicker than a `lea` of three parts.
  const rm =
    (s.optimize && s.low.uses[a] === 1) || s.stepOf(a) >= 0
      ? matchAddress(s, a, number)
      : s.atValue(s.value(a), number);
  if (scale > 1 && s.low.uses[a] === 1) {
    s.at(Base.none, 0, number).index = s.left(a);
    rm.scale = scale;
  }
  return s.unary(LEA[type]!, type, rm, 0, Shape.lea);
}

const isAddressTerm = (s: Selection, id: LowValue): boolean => s.low.op[id] === Op.Slot || scaleIn(s, id) > 1;

function selectAdd(s: Selection, id: LowValue): Value {
  const { low } = s;
  const type = low.type[id]!;
  const a = low.a[id]!;
  const b = low.b[id]!;
  // Any of these may be an address, which its user takes back.
  if (!s.optimize && type === Ty.I64) return s.unary(LEA[type]!, type, matchLatestSum(s, id, 0), 0, Shape.lea);
  if (s.isImmediate(b)) {
    const result = addImmediate(s, id, low.imm[b]!);
    if (s.optimize && s.isCarried[id] === 1 && low.op[a] === Op.Param) s.steps[a] = id;
    return result;
  }
  if (isAddressTerm(s, a) || isAddressTerm(s, b)) return s.unary(LEA[type]!, type, matchSum(s, id, 0), 0, Shape.lea);
  const read = widened(type);
  if (s.isFoldableLoad(secondOf(s, id, read), read)) return selectArithmetic(s, id, ADD, read);
  const rm = s.operand(b, read);
  s.startWith(Shape.add, ADD.withRm[type]!, rm);
  const result = s.define(type);
  s.machine.use(s.value(a));
  s.useRm(rm);
  return result;
}

function selectSub(s: Selection, id: LowValue): Value {
  const { low } = s;
  const type = low.type[id]!;
  const b = low.b[id]!;
  if (s.isImmediate(b) && low.imm[b] !== -(2 ** 31)) return addImmediate(s, id, -low.imm[b]! | 0);
  if (s.isNumber(low.a[id]!, 0)) return s.update(NEG[type]!, type, s.value(b));
  return selectArithmetic(s, id, SUB, widened(type));
}

function selectMul(s: Selection, id: LowValue): Value {
  const { low } = s;
  const type = low.type[id]!;
  const b = low.b[id]!;
  if (!s.isImmediate(b)) return selectCommutative(s, id, IMUL[type]!, widened(type));
  const factor = low.imm[b]!;
  if (factor === 2 || factor === 3 || factor === 5 || factor === 9) {
    return s.unary(LEA[type]!, type, s.indexed(s.left(id), s.left(id), factor - 1), 0, Shape.lea);
  }
  if (factor > 2 && (factor & (factor - 1)) === 0) {
    return s.update(SHL_IMMEDIATE[type]!, type, s.left(id), 31 - Math.clz32(factor));
  }
  return s.unary(IMUL_IMMEDIATE[type]!, type, s.operand(low.a[id]!, widened(type)), factor);
}

function selectAnd(s: Selection, id: LowValue): Value {
  const { low } = s;
  const type = low.type[id]!;
  const b = low.b[id]!;
  if (low.op[b] !== Op.Const || low.imm2[b] !== 0) return selectArithmetic(s, id, AND, widened(type));
  const mask = low.imm[b]!;
  const kept = mask === 0xff ? Ty.I8 : mask === 0xffff ? Ty.I16 : mask === -1 ? Ty.I32 : Ty.Void;
  if (kept !== Ty.Void) return s.unary(zeroExtendingForms[kept]!, type, s.operand(low.a[id]!, kept));
  return s.update(AND.withImmediate[Ty.I32]!, type, s.left(id), mask);
}

function selectOr(s: Selection, id: LowValue): Value {
  if (s.optimize && addsImmediate(s, id)) return addImmediate(s, id, s.low.imm[s.low.b[id]!]!);
  return selectArithmetic(s, id, OR, widened(s.low.type[id]!));
}

function selectXor(s: Selection, id: LowValue): Value {
  const type = s.low.type[id]!;
  if (s.isNumber(s.low.b[id]!, -1)) return s.update(NOT[type]!, type, s.left(id));
  return selectArithmetic(s, id, XOR, widened(type));
}

/** The count without the masks and extensions that the processor makes needless. */
function shiftCountOf(s: Selection, count: LowValue, type: LowType): Value {
  const { op, a, b, imm } = s.low;
  const mask = type === Ty.I64 ? 63 : 31;
  let id = count;
  for (let depth = 0; s.optimize && depth < 3; depth++) {
    const keepsLowBits = op[id] === Op.And && s.isImmediate(b[id]!) && (imm[b[id]!]! & mask) === mask;
    if (!keepsLowBits && op[id] !== Op.ZExt && op[id] !== Op.SExt && op[id] !== Op.Trunc) break;
    id = a[id]!;
  }
  return s.value(id);
}

function shiftRule(name: string, sized = sizedForms): Rule {
  const byImmediate = sized(`${name} rm#, imm`);
  const byRegister = sized(`${name} rm#, cl`);
  return (s, id) => {
    const { low } = s;
    const type = low.type[id]!;
    const b = low.b[id]!;
    if (low.op[b] === Op.Const) return s.update(byImmediate[type]!, type, s.left(id), low.imm[b]! & (bitsOf(type) - 1));
    const result = s.update(byRegister[type]!, type, s.left(id));
    s.machine.useFixed(shiftCountOf(s, b, type), RCX);
    return result;
  };
}

const selectAnyShl = shiftRule("shl", widenedForms);

function selectShl(s: Selection, id: LowValue): Value {
  if (!s.isNumber(s.low.b[id]!, 1)) return selectAnyShl(s, id);
  const type = s.low.type[id]!;
  return s.unary(LEA[type]!, type, s.indexed(s.left(id), s.left(id), 1), 0, Shape.lea);
}

/** `shld` changes the high half, and `shrd` the low. */
function funnelRule(name: "shld" | "shrd"): Rule {
  const byImmediate = widenedForms(`${name} rm#, r#, imm`);
  const byRegister = widenedForms(`${name} rm#, r#, cl`);
  return (s, id) => {
    const { low } = s;
    const type = low.type[id]!;
    const count = low.c[id]!;
    const [changed, other] = name === "shld" ? [s.left(id), s.right(id)] : [s.right(id), s.left(id)];
    if (low.op[count] === Op.Const) {
      return s.binary(byImmediate[type]!, type, changed, s.inRegister(other), low.imm[count]! & (bitsOf(type) - 1));
    }
    const result = s.binary(byRegister[type]!, type, changed, s.inRegister(other));
    s.machine.useFixed(shiftCountOf(s, count, type), RCX);
    return result;
  };
}

/** One instruction gives both the quotient and the remainder. `partner` is the opcode that asks for the other. */
function divisionRule(isSigned: boolean, wanted: number, partner: number): Rule {
  const forms = widenedForms(isSigned ? "idiv rm#" : "div rm#");
  const signFills = [form("cdq"), form("cqo")];
  return (s, id) => {
    const { low, machine, lastDivision: last } = s;
    const isRepeat = last >= low.blockStart[s.block]! && low.op[last] === partner;
    if (isRepeat && low.a[last] === low.a[id] && low.b[last] === low.b[id]) return s.otherDivisionResult;
    const type = low.type[id]!;
    const rm = s.operand(low.b[id]!, type);
    s.startWith(Shape.divide, forms[type]!, rm, 0, isSigned ? signFills[type - Ty.I32]! : -1);
    s.useRm(rm);
    machine.useFixed(s.left(id), RAX);
    const quotient = s.defineFixed(type, RAX);
    const remainder = s.newValue(type);
    machine.defineFixedEarly(remainder, RDX);
    s.lastDivision = id;
    s.otherDivisionResult = wanted === RAX ? remainder : quotient;
    return wanted === RAX ? quotient : remainder;
  };
}

/** How far after the high half of a product to look for the low half, or before. */
const PRODUCT_WINDOW = 6;

/** The `Mul` nearby in the block that has the same operands as `id`, or -1. */
function lowHalfOf(s: Selection, id: LowValue): LowValue {
  const { op, a, b, blockStart } = s.low;
  const end = Math.min(id + PRODUCT_WINDOW, blockStart[s.block + 1]!);
  for (let at = Math.max(id - PRODUCT_WINDOW, blockStart[s.block]!); at < end; at++) {
    if (op[at] === Op.Mul && a[at] === a[id] && b[at] === b[id]) return at;
  }
  return -1;
}

/** The product in rdx and rax. */
function fullProductRule(name: string, wanted: number): Rule {
  const forms = widenedForms(`${name} rm#`);
  return (s, id) => {
    const type = s.low.type[id]!;
    s.single(forms[type]!, s.operand(s.low.b[id]!, type));
    s.machine.useFixed(s.left(id), RAX);
    const low = s.defineFixed(type, RAX);
    const high = s.defineFixed(type, RDX);
    if (wanted === RAX) return low;
    // Later users of the low half take this one, which usually leaves its own instruction unused.
    const lowHalf = s.optimize ? lowHalfOf(s, id) : -1;
    if (lowHalf >= 0) s.values[lowHalf] = low;
    return high;
  };
}

function carryRule(name: string): Rule {
  const withRm = form(`${name} r64, rm64`);
  const withImmediate = form(`${name} rm64, imm`);
  return (s, id) => {
    const { low } = s;
    const b = low.b[id]!;
    const carry = low.c[id]!;
    if (!isInFlags(s, carry) || s.flagsCondition !== condition.b) s.single(BIT_TEST, s.anywhere(s.value(carry)), 0);
    if (!s.isImmediate(b)) return s.binary(withRm, Ty.I64, s.left(id), s.operand(b, Ty.I64), 0, Shape.withCarry);
    s.start(Shape.updateWithCarry, withImmediate, low.imm[b]!);
    return s.defineOver(Ty.I64, s.left(id));
  };
}

/** It follows its operation at once, so the flags are still that one's. */
function selectFlag(s: Selection, id: LowValue): Value {
  const op = s.low.op[s.low.a[id]!];
  const isSigned = op === Op.SAddOverflow || op === Op.SSubOverflow || op === Op.SMulOverflow;
  const holds = isSigned ? condition.o : condition.b;
  const result = s.set(holds);
  s.noteFlags(id, holds);
  return result;
}

const BSF = widenedForms("bsf r#, rm#");
const BSR = widenedForms("bsr r#, rm#");
const BSWAP = widenedForms("bswap r#");

/** A scan waits for the old value of its result, so it works in place. */
function scanBits(s: Selection, id: LowValue, forms: readonly number[]): Value {
  const type = s.low.type[id]!;
  return s.binary(forms[type]!, type, s.left(id), s.inRegister(s.left(id)));
}

function selectClz(s: Selection, id: LowValue): Value {
  const type = s.low.type[id]!;
  return s.update(XOR.withImmediate[Ty.I32]!, type, scanBits(s, id, BSR), bitsOf(type) - 1);
}

const exactAdd: Rule = (s, id) => selectArithmetic(s, id, EXACT_ADD, s.low.type[id]!);
const exactSub: Rule = (s, id) => selectArithmetic(s, id, EXACT_SUB, s.low.type[id]!);

export const integerRules: Readonly<Record<number, Rule>> = {
  [Op.Add]: selectAdd,
  [Op.Sub]: selectSub,
  [Op.Mul]: (s, id) => (s.values[id] === NO_VALUE ? selectMul(s, id) : s.values[id]!),
  [Op.And]: selectAnd,
  [Op.Or]: selectOr,
  [Op.Xor]: selectXor,
  [Op.UDiv]: divisionRule(false, RAX, Op.URem),
  [Op.SDiv]: divisionRule(true, RAX, Op.SRem),
  [Op.URem]: divisionRule(false, RDX, Op.UDiv),
  [Op.SRem]: divisionRule(true, RDX, Op.SDiv),
  [Op.Shl]: selectShl,
  [Op.LShr]: shiftRule("shr"),
  [Op.AShr]: shiftRule("sar"),
  [Op.RotateLeft]: shiftRule("rol"),
  [Op.RotateRight]: shiftRule("ror"),
  [Op.FunnelLeft]: funnelRule("shld"),
  [Op.FunnelRight]: funnelRule("shrd"),
  [Op.UMulHigh]: fullProductRule("mul", RDX),
  [Op.SMulHigh]: fullProductRule("imul", RDX),
  [Op.ClzNonZero]: selectClz,
  [Op.CtzNonZero]: (s, id) => scanBits(s, id, BSF),
  [Op.ByteSwap]: (s, id) => s.update(BSWAP[s.low.type[id]!]!, s.low.type[id]!, s.left(id)),
  [Op.UAddOverflow]: exactAdd,
  [Op.SAddOverflow]: exactAdd,
  [Op.USubOverflow]: exactSub,
  [Op.SSubOverflow]: exactSub,
  [Op.UMulOverflow]: fullProductRule("mul", RAX),
  [Op.SMulOverflow]: (s, id) => selectCommutative(s, id, IMUL[s.low.type[id]!]!, s.low.type[id]!),
  [Op.AddCarry]: carryRule("adc"),
  [Op.SubBorrow]: carryRule("sbb"),
  [Op.Flag]: selectFlag,
};
