/** Changes of width. A truncation is free, and so is an extension of a register whose upper bits are known to be zero. */
import type { LowValue } from "../../low/function.ts";
import { Op } from "../../low/opcodes.ts";
import { bitsOf, Ty } from "../../low/types.ts";
import { form } from "../encoding/forms.ts";
import type { Value } from "./instruction-builder.ts";
import type { Rule, Selection } from "./selection.ts";

/** By source type. Each fills the whole register. */
export const zeroExtendingForms = [
  -1,
  ...["movzx r32, rm8", "movzx r32, rm16", "mov r32, rm32", "mov r64, rm64"].map(form),
];
const TO_32_SIGNED = [-1, form("movsx r32, rm8"), form("movsx r32, rm16")];
const TO_64_SIGNED = [-1, form("movsx r64, rm8"), form("movsx r64, rm16"), form("movsx r64, rm32")];

/** These are always selected as an instruction of their own width, and one of 32 bits clears the rest. */
const clearsUpperHalf = new Uint8Array(128);
for (const name of [
  ...(["Add", "Sub", "Mul", "And", "Or", "Xor", "UDiv", "SDiv", "URem", "SRem", "Shl", "LShr", "AShr"] as const),
  ...(["RotateLeft", "RotateRight", "ByteSwap", "Select", "SExt", "SignMask"] as const),
]) {
  clearsUpperHalf[Op[name]] = 1;
}

/** How many low bits of the register that holds `value` may be set. This follows what the rules select. */
function occupiedBits(s: Selection, value: LowValue): number {
  const { op, type, a, b, imm, imm2 } = s.low;
  const id = op[value] === Op.Trunc ? a[value]! : value;
  const bits = bitsOf(type[id]!);
  if (op[id] === Op.Load) return bits;
  if (op[id] === Op.ZExt) return bitsOf(type[a[id]!]!);
  if (op[id] === Op.And && op[b[id]!] === Op.Const && imm2[b[id]!] === 0) return 32 - Math.clz32(imm[b[id]!]!);
  if (op[id] === Op.LShr && bits >= 32 && op[b[id]!] === Op.Const) return bits - (imm[b[id]!]! & (bits - 1));
  return bits === 32 && clearsUpperHalf[op[id]!] === 1 ? 32 : 64;
}

function selectExtension(s: Selection, id: LowValue): Value {
  const { low } = s;
  const source = low.a[id]!;
  const from = low.type[source]!;
  const to = low.type[id]!;
  const isSigned = low.op[id] === Op.SExt;
  if (occupiedBits(s, source) <= bitsOf(from) - (isSigned ? 1 : 0)) {
    const result = s.newValue(to);
    s.machine.copy(result, s.value(source));
    return result;
  }
  const forms = !isSigned ? zeroExtendingForms : to === Ty.I64 ? TO_64_SIGNED : TO_32_SIGNED;
  return s.unary(forms[from]!, to, s.operand(source, from));
}

export const extensionRules: Readonly<Record<number, Rule>> = {
  [Op.Trunc]: (s, id) => s.left(id),
  [Op.ZExt]: selectExtension,
  [Op.SExt]: selectExtension,
};
