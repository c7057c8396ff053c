/** The common instructions on types that the machine has. This path allocates nothing. */
import type { Instruction, Opcode, Predicate } from "@wyrm/ir-core";
import { floatPredicates, intPredicates, opcodes, rawInstruction } from "@wyrm/ir-core/internal";
import type { LowValue } from "../low/function.ts";
import { type LowOp, Op } from "../low/opcodes.ts";
import { isInteger, Ty } from "../low/types.ts";
import type { Builder } from "./builder.ts";
import type { Lowering } from "./lowering.ts";
import { extremeOf } from "./maths.ts";

/** The instruction needs the general path. */
export const NOT_SCALAR = -1;

const equivalents: Partial<Record<Opcode, LowOp>> = {
  ...{ add: Op.Add, sub: Op.Sub, mul: Op.Mul, and: Op.And, or: Op.Or, xor: Op.Xor },
  ...{ shl: Op.Shl, lshr: Op.LShr, ashr: Op.AShr, fadd: Op.FAdd, fsub: Op.FSub, fmul: Op.FMul, fdiv: Op.FDiv },
  ...{ trunc: Op.ZExt, zext: Op.ZExt, ptrtoint: Op.ZExt, inttoptr: Op.ZExt, sext: Op.SExt },
  ...{ icmp: Op.ICmp, fcmp: Op.FCmp, select: Op.Select },
};
const equivalentsByIndex = Uint8Array.from(Object.values(opcodes), ({ opcode }) => equivalents[opcode] ?? Op.Nop);

export function lowerScalar(cx: Lowering, instruction: Instruction): LowValue {
  const { b, shapes } = cx;
  const raw = rawInstruction(instruction);
  const op = equivalentsByIndex[raw.info.index]!;
  if (op === Op.Nop) return NOT_SCALAR;
  const { operands } = raw;
  const first = operands[0]!;
  const { native, bits } = shapes.of(first.type);
  if (op === Op.Select) {
    const result = shapes.of(raw.type);
    if (bits !== 1 || (result.native === Ty.Void && result.bits !== 1)) return NOT_SCALAR;
    return select(b, cx.value(first), cx.value(operands[1]!), cx.value(operands[2]!));
  }
  if (native === Ty.Void && !(bits === 1 && (op === Op.ZExt || op === Op.And || op === Op.Or || op === Op.Xor)))
    return NOT_SCALAR;
  if (op === Op.ZExt || op === Op.SExt) {
    const result = shapes.of(raw.type);
    if (result.bits === 1 && bits > 1) return b.withConstant(Op.And, b.resize(cx.value(first), Ty.I8), 1);
    return result.native === Ty.Void ? NOT_SCALAR : b.resize(cx.value(first), result.native, op === Op.SExt);
  }
  const x = cx.value(first);
  const y = cx.value(operands[1]!);
  if (op === Op.ICmp) return b.compare((intPredicates as readonly Predicate[]).indexOf(raw.predicate), x, y);
  if (op !== Op.FCmp) return b.binary(op, x, y);
  const condition = (floatPredicates as readonly Predicate[]).indexOf(raw.predicate);
  return condition === 0 || condition === 15 ? b.constant(Ty.I8, condition & 1) : b.emit(op, Ty.I8, x, y, 0, condition);
}

function select(b: Builder, test: LowValue, x: LowValue, y: LowValue): LowValue {
  const type = b.typeOf(x);
  if (isInteger(type) && !b.isConstant(test)) return b.emit(Op.Select, type, test, x, y);
  const op = extremeOf(b, test, x, y);
  return op === null ? b.select(test, [x], [y])[0]! : b.emit(op, type, x, y);
}
