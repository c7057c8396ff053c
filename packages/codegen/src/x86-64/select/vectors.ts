/** 128-bit vectors: the operations that SSE2 has, by opcode and type. The legaliser composes the rest. */
import type { LowValue } from "../../low/function.ts";
import { IntCondition, type LowOp, Op, Trait, traits } from "../../low/opcodes.ts";
import { type LowType, laneTypeOf, Ty, vectorOf } from "../../low/types.ts";
import { form } from "../encoding/forms.ts";
import { Shape } from "../instructions.ts";
import { maskConditions } from "./conditions.ts";
import type { Value } from "./instruction-builder.ts";
import { selectCommutative } from "./integers.ts";
import type { Rule, Selection } from "./selection.ts";

const TYPE_COUNT = 16;
const rules = new Array<Rule | null>(128 * TYPE_COUNT).fill(null);

/** The rule for an opcode that divides its operands as `type` does, or null. */
export function vectorRuleFor(op: LowOp, type: LowType): Rule | null {
  return rules[op * TYPE_COUNT + type]!;
}

/** `names` has a word for each vector type in order, and `-` where there is no instruction. */
function addRules(op: LowOp, names: string, ruleFor: (name: string) => Rule): void {
  names.split(" ").forEach((name, i) => {
    if (name !== "-") rules[op * TYPE_COUNT + Ty.I8x16 + i] = ruleFor(name);
  });
}

const xmmForm = (name: string): number => form(`${name} xmm, xm`);

function binaryRule(name: string): Rule {
  const formId = xmmForm(name);
  return (s, id) => {
    const { op, type, b } = s.low;
    if (traits[op[id]!]! & Trait.Commutative) return selectCommutative(s, id, formId, type[id]!);
    return s.binary(formId, type[id]!, s.left(id), s.operand(b[id]!, type[id]!));
  };
}

function unaryRule(name: string): Rule {
  const formId = xmmForm(name);
  return (s, id) => s.unary(formId, s.low.type[id]!, s.operand(s.low.a[id]!, s.low.type[id]!));
}

for (const [op, names] of [
  [Op.Add, "paddb paddw paddd paddq"],
  [Op.Sub, "psubb psubw psubd psubq"],
  [Op.Mul, "- pmullw"],
  [Op.UMulHigh, "- pmulhuw"],
  [Op.MulPairs, "- - pmaddwd"],
  [Op.MulLowHalves, "- - - pmuludq"],
  [Op.And, "pand pand pand pand andps andps"],
  [Op.Or, "por por por por orps orps"],
  [Op.Xor, "pxor pxor pxor pxor xorps xorps"],
  [Op.AndNot, "pandn pandn pandn pandn andnps andnps"],
  [Op.SMin, "- pminsw"],
  [Op.SMax, "- pmaxsw"],
  [Op.UMin, "pminub"],
  [Op.UMax, "pmaxub"],
  [Op.UAddSaturate, "paddusb paddusw"],
  [Op.SAddSaturate, "paddsb paddsw"],
  [Op.USubSaturate, "psubusb psubusw"],
  [Op.SSubSaturate, "psubsb psubsw"],
  [Op.FAdd, "- - - - addps addpd"],
  [Op.FSub, "- - - - subps subpd"],
  [Op.FMul, "- - - - mulps mulpd"],
  [Op.FDiv, "- - - - divps divpd"],
  [Op.FLesser, "- - - - minps minpd"],
  [Op.FGreater, "- - - - maxps maxpd"],
  [Op.InterleaveLow, "punpcklbw punpcklwd punpckldq punpcklqdq unpcklps unpcklpd"],
  [Op.InterleaveHigh, "punpckhbw punpckhwd punpckhdq punpckhqdq unpckhps unpckhpd"],
  [Op.NarrowSigned, "packsswb packssdw"],
  [Op.NarrowUnsigned, "packuswb"],
] as const) {
  addRules(op, names, binaryRule);
}
addRules(Op.FSqrt, "- - - - sqrtps sqrtpd", unaryRule);
addRules(Op.SToF, "- - - - cvtdq2ps cvtdq2pd", unaryRule);
addRules(Op.FConvert, "- - - - cvtpd2ps cvtps2pd", unaryRule);
addRules(Op.FToS, "- - cvtt", (name) => {
  const [fromSingles, fromDoubles] = [unaryRule(`${name}ps2dq`), unaryRule(`${name}pd2dq`)];
  return (s, id) => (s.low.imm[id] === Ty.F32x4 ? fromSingles : fromDoubles)(s, id);
});

addRules(Op.ICmp, "b w d", (lane) => {
  const [equal, greater] = [xmmForm(`pcmpeq${lane}`), binaryRule(`pcmpgt${lane}`)];
  return (s, id) => (s.low.imm[id] === IntCondition.Eq ? selectCommutative(s, id, equal, Ty.I8x16) : greater(s, id));
});

addRules(Op.FCmp, "- - - - cmpps cmppd", (name) => {
  const formId = form(`${name} xmm, xm, imm`);
  return (s, id) => {
    const { type, b, imm } = s.low;
    return s.binary(formId, type[id]!, s.left(id), s.operand(b[id]!, type[id]!), maskConditions.indexOf(imm[id]!));
  };
});

const FROM_I32 = form("movd xmm, rm32");
const FROM_I64 = form("movq xmm, r64");
const TO_I32 = form("movd rm32, xmm");
const TO_I64 = form("movq r64, xmm");
const PSHUFD = form("pshufd xmm, xm, imm");
const SHUFPS = form("shufps xmm, xm, imm");
const PEXTRW = form("pextrw r32, xmm, imm");
const PINSRW = form("pinsrw xmm, rm32, imm");
const SHR = form("shr rm32, imm");
const MOVSS = xmmForm("movss");
const MOVSD = xmmForm("movsd");
const LOAD_QUAD = xmmForm("movq");
const MOVLHPS = form("movlhps xmm, xmm");

function shiftRule(name: string): Rule {
  const [byImmediate, byVector] = [form(`${name} xmm, imm`), xmmForm(name)];
  return (s, id) => {
    const { op, type, b, imm } = s.low;
    if (op[b[id]!] === Op.Const) return s.update(byImmediate, type[id]!, s.left(id), imm[b[id]!]! & 127);
    const count = s.unary(FROM_I32, Ty.I32x4, s.operand(b[id]!, Ty.I32));
    return s.binary(byVector, type[id]!, s.left(id), s.inRegister(count));
  };
}
addRules(Op.Shl, "- psllw pslld psllq", shiftRule);
addRules(Op.LShr, "- psrlw psrld psrlq", shiftRule);
addRules(Op.AShr, "- psraw psrad", shiftRule);

function byteShiftRule(name: string): Rule {
  const formId = form(`${name} xmm, imm`);
  return (s, id) => s.update(formId, Ty.I8x16, s.left(id), s.low.imm[id]!);
}
addRules(Op.BytesDown, "psrldq", byteShiftRule);
addRules(Op.BytesUp, "pslldq", byteShiftRule);

addRules(Op.SignMask, "pmovmskb - movmskps movmskpd", (name) => {
  const formId = form(`${name} r32, xmm`);
  return (s, id) => s.unary(formId, Ty.I32, s.inRegister(s.left(id)));
});

function selectShuffle(s: Selection, id: LowValue): Value {
  const { type, a, b, imm } = s.low;
  if (a[id] === b[id]) return s.unary(PSHUFD, type[id]!, s.anywhere(s.left(id)), imm[id]!);
  return s.binary(SHUFPS, type[id]!, s.left(id), s.operand(b[id]!, type[id]!), imm[id]!);
}

/** A vector with the scalar in lane 0. */
function vectorWith(s: Selection, scalar: LowValue): Value {
  const lane = s.low.type[scalar]!;
  const type = vectorOf(lane);
  if (lane <= Ty.I32) return s.unary(FROM_I32, type, s.operand(scalar, Ty.I32));
  if (s.optimize && s.isFoldableLoad(scalar, lane))
    return s.unary(lane === Ty.F32 ? MOVSS : LOAD_QUAD, type, s.addressOf(scalar));
  if (lane === Ty.I64) return s.unary(FROM_I64, type, s.inRegister(s.value(scalar)));
  return s.unary(0, type, s.inRegister(s.value(scalar)), 0, Shape.move);
}

function selectExtractLane(s: Selection, id: LowValue): Value {
  const type = s.low.type[id]!;
  const lane = s.low.imm[id]!;
  let vector = s.left(id);
  if (type <= Ty.I16) {
    const word = s.unary(PEXTRW, type, s.inRegister(vector), type === Ty.I8 ? lane >> 1 : lane);
    return type === Ty.I8 && lane & 1 ? s.update(SHR, type, word, 8) : word;
  }
  const isWide = type === Ty.I64 || type === Ty.F64;
  if (lane !== 0) vector = s.unary(PSHUFD, vectorOf(type), s.anywhere(vector), isWide ? 0b11101110 : lane);
  if (type >= Ty.F32) return s.unary(0, type, s.inRegister(vector), 0, Shape.move);
  return s.unary(isWide ? TO_I64 : TO_I32, type, s.inRegister(vector));
}

/** By lane: the shuffle that exchanges it with lane 0. */
const EXCHANGES = [0b11100100, 0b11100001, 0b11000110, 0b00100111];

function selectInsertLane(s: Selection, id: LowValue): Value {
  const { low } = s;
  const type = low.type[id]!;
  const lane = low.imm[id]!;
  const laneType = laneTypeOf(type);
  if (laneType === Ty.I16) return s.binary(PINSRW, type, s.left(id), s.operand(low.b[id]!, Ty.I16), lane);
  const scalar = vectorWith(s, low.b[id]!);
  if (laneType === Ty.I64 || laneType === Ty.F64) {
    return s.binary(lane === 0 ? MOVSD : MOVLHPS, type, s.left(id), s.inRegister(scalar));
  }
  if (lane === 0) return s.binary(MOVSS, type, s.left(id), s.inRegister(scalar));
  const exchanged = s.unary(PSHUFD, type, s.anywhere(s.left(id)), EXCHANGES[lane]!);
  return s.unary(PSHUFD, type, s.anywhere(s.binary(MOVSS, type, exchanged, s.inRegister(scalar))), EXCHANGES[lane]!);
}

for (let type: LowType = Ty.I8x16; type <= Ty.F64x2; type++) {
  rules[Op.ToVector * TYPE_COUNT + type] = (s, id) => vectorWith(s, s.low.a[id]!);
  rules[Op.ExtractLane * TYPE_COUNT + type] = selectExtractLane;
  if (type !== Ty.I8x16) rules[Op.InsertLane * TYPE_COUNT + type] = selectInsertLane;
  if (type === Ty.I32x4 || type === Ty.F32x4) rules[Op.Shuffle * TYPE_COUNT + type] = selectShuffle;
}

/** The two whose results are scalars. */
export const laneRules: Readonly<Record<number, Rule>> = {
  [Op.ExtractLane]: selectExtractLane,
  [Op.SignMask]: (s, id) => vectorRuleFor(Op.SignMask, s.low.imm[id]!)!(s, id),
};
