/** `x86_fp80`. Each operation loads its operands from slots and pops its result to one, so the x87 stack stays empty. */
import type { LowValue } from "../../low/function.ts";
import { Op } from "../../low/opcodes.ts";
import { type LowType, Ty } from "../../low/types.ts";
import { form } from "../encoding/forms.ts";
import { Base, Shape } from "../instructions.ts";
import type { RmOperand, Value } from "./instruction-builder.ts";
import type { Selection } from "./selection.ts";

const byType = (...names: string[]): number[] => [-1, -1, -1, ...names.map(form)];
const PUSH = byType("fild m32", "fild m64", "fld m32", "fld m64", "fld m80");
const POP = byType("fistp m32", "fistp m64", "fstp m32", "fstp m64", "fstp m80");
const SAVE_CONTROL = form("fnstcw m");
const LOAD_CONTROL = form("fldcw m");
const OR_WORD = form("or rm16, imm");
const ROUND_TO_ZERO = 0xc00;

const operations: Readonly<Record<number, number>> = {
  [Op.FAdd]: form("faddp st, st0"),
  [Op.FSub]: form("fsubp st, st0"),
  [Op.FMul]: form("fmulp st, st0"),
  [Op.FDiv]: form("fdivp st, st0"),
  [Op.FNeg]: form("fchs"),
  [Op.FAbs]: form("fabs"),
  [Op.FSqrt]: form("fsqrt"),
};

/** No instruction that moves the x87 stack may be removed alone, so all of them are added here. */
function addX87(s: Selection, formId: number, rm: RmOperand | null, register = 0): void {
  s.removable = 0;
  if (rm === null) s.start(Shape.plain, formId, register);
  else s.single(formId, rm);
}

export function pushX87(s: Selection, type: LowType, rm: RmOperand): void {
  addX87(s, PUSH[type]!, rm);
}

export function pushValue(s: Selection, id: LowValue): void {
  const type = s.low.type[id]!;
  pushX87(s, type, s.low.op[id] === Op.WideConst ? s.operand(id, type) : s.onStack(s.value(id)));
}

export function popX87To(s: Selection, rm: RmOperand): void {
  addX87(s, POP[Ty.F80]!, rm);
}

export function popX87(s: Selection, type: LowType): Value {
  s.removable = 0;
  const result = s.newValue(type);
  s.start(Shape.single, POP[type]!);
  s.machine.defineStack(result);
  return result;
}

export function compareOnX87(s: Selection, first: LowValue, second: LowValue): void {
  pushValue(s, second);
  pushValue(s, first);
  s.start(Shape.compareX87);
}

/** An arithmetic operation, or a conversion between float types or from an integer. */
export function selectOnX87(s: Selection, id: LowValue): Value {
  const { low } = s;
  const op = low.op[id]!;
  pushValue(s, low.a[id]!);
  if (op >= Op.FAdd && op <= Op.FDiv) pushValue(s, low.b[id]!);
  if (operations[op] !== undefined) addX87(s, operations[op], null, 1);
  return popX87(s, low.type[id]!);
}

export function truncateOnX87(s: Selection, id: LowValue): Value {
  const slot = s.frame.addSlot(4, 2);
  pushValue(s, s.low.a[id]!);
  s.single(SAVE_CONTROL, s.at(Base.slot, slot, 0));
  s.single(SAVE_CONTROL, s.at(Base.slot, slot, 2));
  s.single(OR_WORD, s.at(Base.slot, slot, 2), ROUND_TO_ZERO);
  s.single(LOAD_CONTROL, s.at(Base.slot, slot, 2));
  const result = popX87(s, s.low.type[id]!);
  s.single(LOAD_CONTROL, s.at(Base.slot, slot, 0));
  return result;
}
