/** Scalar floating point, in SSE registers. */
import type { LowValue } from "../../low/function.ts";
import { Op } from "../../low/opcodes.ts";
import { Ty } from "../../low/types.ts";
import { form } from "../encoding/forms.ts";
import { Shape } from "../instructions.ts";
import type { Value } from "./instruction-builder.ts";
import { selectCommutative } from "./integers.ts";
import type { Rule, Selection } from "./selection.ts";
import { selectOnX87, truncateOnX87 } from "./x87.ts";

/** For `F32` and `F64`, the forms with their suffix in place of `%`. */
const floatForms = (pattern: string): number[] => ["ss", "sd"].map((suffix) => form(pattern.replace("%", suffix)));

const SQRT = floatForms("sqrt% xmm, xm");
const FROM_INTEGER = [floatForms("cvtsi2% xmm, rm32"), floatForms("cvtsi2% xmm, rm64")];
const TO_INTEGER = [floatForms("cvtt%2si r32, xm"), floatForms("cvtt%2si r64, xm")];
const FROM_OTHER_FLOAT = [form("cvtsd2ss xmm, xm"), form("cvtss2sd xmm, xm")];
/** By result type, from `I32`. */
const BITCAST = ["movd rm32, xmm", "movq r64, xmm", "movd xmm, rm32", "movq xmm, r64"].map(form);

/** Hands to the x87 whatever reads or gives an `F80`. */
function orOnX87(rule: Rule): Rule {
  return (s, id) => {
    const { type, a } = s.low;
    return type[id] === Ty.F80 || type[a[id]!] === Ty.F80 ? selectOnX87(s, id) : rule(s, id);
  };
}

function arithmeticRule(name: string, commutes: boolean): Rule {
  const forms = floatForms(`${name}% xmm, xm`);
  return orOnX87((s, id) => {
    const type = s.low.type[id]!;
    const formId = forms[type - Ty.F32]!;
    if (commutes) return selectCommutative(s, id, formId, type);
    return s.binary(formId, type, s.left(id), s.operand(s.low.b[id]!, type));
  });
}

/** `others` is the mask for every bit but the sign. */
function signRule(name: string, others: 0 | -1): Rule {
  const formId = form(`${name} xmm, xm`);
  const top = others ^ (1 << 31);
  const masks = [
    [top, top, top, top],
    [others, top, others, top],
  ];
  return orOnX87((s, id) => {
    const type = s.low.type[id]!;
    return s.binary(formId, type, s.left(id), s.inPool(masks[type - Ty.F32]!));
  });
}

function selectMerging(s: Selection, id: LowValue, forms: readonly number[]): Value {
  const { type, a } = s.low;
  return s.unary(forms[type[id]! - Ty.F32]!, type[id]!, s.operand(a[id]!, type[a[id]!]!), 0, Shape.merging);
}

function selectToInteger(s: Selection, id: LowValue): Value {
  const { type, a } = s.low;
  const from = type[a[id]!]!;
  if (from === Ty.F80) return truncateOnX87(s, id);
  return s.unary(TO_INTEGER[type[id]! - Ty.I32]![from - Ty.F32]!, type[id]!, s.operand(a[id]!, from));
}

const MUL = floatForms("mul% xmm, xm");
const selectAnyDivision = arithmeticRule("div", false);

/** Dividing by a power of two is multiplying by its reciprocal, if both are normal numbers. */
function selectDivision(s: Selection, id: LowValue): Value {
  const { op, type, b, imm, imm2 } = s.low;
  const divisor = b[id]!;
  if (op[divisor] !== Op.Const) return selectAnyDivision(s, id);
  const isSingle = type[id] === Ty.F32;
  const [top, fractionBits, bias] = isSingle ? [imm[divisor]!, 23, 127] : [imm2[divisor]!, 20, 1023];
  const exponent = ((top << 1) >>> (fractionBits + 1)) - bias;
  const isPower = top << (32 - fractionBits) === 0 && (isSingle || imm[divisor] === 0);
  if (!isPower || Math.abs(exponent) >= bias) return selectAnyDivision(s, id);
  const reciprocal = top - ((2 * exponent) << fractionBits);
  return s.binary(MUL[type[id]! - Ty.F32]!, type[id]!, s.left(id), s.inPool(isSingle ? [reciprocal] : [0, reciprocal]));
}

export const floatRules: Readonly<Record<number, Rule>> = {
  [Op.FAdd]: arithmeticRule("add", true),
  [Op.FSub]: arithmeticRule("sub", false),
  [Op.FMul]: arithmeticRule("mul", true),
  [Op.FDiv]: selectDivision,
  [Op.FLesser]: arithmeticRule("min", false),
  [Op.FGreater]: arithmeticRule("max", false),
  [Op.FNeg]: signRule("xorps", 0),
  [Op.FAbs]: signRule("andps", -1),
  [Op.FSqrt]: orOnX87((s, id) => selectMerging(s, id, SQRT)),
  [Op.SToF]: orOnX87((s, id) => selectMerging(s, id, FROM_INTEGER[s.low.type[s.low.a[id]!]! - Ty.I32]!)),
  [Op.FConvert]: orOnX87((s, id) => selectMerging(s, id, FROM_OTHER_FLOAT)),
  [Op.FToS]: selectToInteger,
  [Op.Bitcast]: (s, id) => s.unary(BITCAST[s.low.type[id]! - Ty.I32]!, s.low.type[id]!, s.inRegister(s.left(id))),
};
