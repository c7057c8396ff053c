/** What a function does with its own frame: taking its arguments, `va_start`, the stack guard and returning. */
import type { LowValue } from "../../low/function.ts";
import { CallFlag, Op } from "../../low/opcodes.ts";
import { PartFlag } from "../../low/signature.ts";
import { Ty } from "../../low/types.ts";
import { InstructionFlag } from "../../machine/machine-function.ts";
import { classOfRegister, encodingOf, RegisterClass } from "../../machine/registers.ts";
import { FLOAT_ARGUMENT_COUNT, INTEGER_ARGUMENTS, ON_STACK, xmm } from "../abi.ts";
import { form } from "../encoding/forms.ts";
import { RAX } from "../encoding/operands.ts";
import { NO_SLOT } from "../frame.ts";
import { Base, Shape } from "../instructions.ts";
import { NO_VALUE, type Value } from "./instruction-builder.ts";
import { loadFrom, storeValue } from "./memory.ts";
import type { Rule, Selection } from "./selection.ts";
import { pushValue } from "./x87.ts";

const CMP = form("cmp r64, rm64");
const STORE_IMMEDIATE = form("mov rm32, imm");
/** Where glibc and musl keep the guard in a thread's control block. */
const THREAD_GUARD_OFFSET = 40;
const INTEGER_SAVE_BYTES = 8 * INTEGER_ARGUMENTS.length;

function forwardsUnnamedArguments({ low }: Selection): boolean {
  for (let id = 0; id < low.count; id++) {
    if (low.op[id] === Op.Call && low.callFlags(id) & CallFlag.MustTail) return true;
  }
  return false;
}

function defineUnnamedArguments(s: Selection): void {
  const { integerCount, floatCount } = s.frame.layout;
  for (const register of [...INTEGER_ARGUMENTS.slice(integerCount), RAX]) {
    s.unnamedArguments.push(register, s.defineFixed(Ty.I64, register));
  }
  for (let i = floatCount; i < FLOAT_ARGUMENT_COUNT; i++)
    s.unnamedArguments.push(xmm(i), s.defineFixed(Ty.F128, xmm(i)));
}

function saveUnnamedArguments(s: Selection): void {
  const slot = s.frame.addSlot(INTEGER_SAVE_BYTES + 16 * FLOAT_ARGUMENT_COUNT, 16);
  s.registerSaveSlot = slot;
  for (let i = 0; i < s.unnamedArguments.length; i += 2) {
    const [register, value] = [s.unnamedArguments[i]!, s.unnamedArguments[i + 1]!];
    if (classOfRegister(register) === RegisterClass.float) {
      storeValue(s, Ty.F128, s.at(Base.slot, slot, INTEGER_SAVE_BYTES + 16 * encodingOf(register)), value);
    } else if (register !== RAX) {
      storeValue(s, Ty.I64, s.at(Base.slot, slot, 8 * INTEGER_ARGUMENTS.indexOf(register)), value);
    }
  }
}

/** Gives every `Argument` its value. */
export function selectEntry(s: Selection): void {
  const { low, frame, values } = s;
  const { parameters, isVariadic } = low.signature;
  const { registers, offsets } = frame.layout;
  const first = low.blockStart[0]!;
  const isNeeded = (i: number): boolean =>
    low.uses[first + i]! > 0 || (parameters[i]!.flags & PartFlag.StructReturn) !== 0;
  s.start(Shape.arrive);
  s.machine.mark(InstructionFlag.arrival);
  for (let i = 0; i < parameters.length; i++) {
    if (registers[i] !== ON_STACK && isNeeded(i)) values[first + i] = s.defineFixed(parameters[i]!.type, registers[i]!);
  }
  s.unnamedArguments.length = 0;
  if (low.startsVaList || (isVariadic && forwardsUnnamedArguments(s))) defineUnnamedArguments(s);
  if (low.startsVaList) saveUnnamedArguments(s);
  s.structReturn = NO_VALUE;
  for (let i = 0; i < parameters.length; i++) {
    const { type, flags } = parameters[i]!;
    if (flags & PartFlag.ByValue) values[first + i] = s.newAddress(Base.incoming, 0, offsets[i]!);
    else if (registers[i] === ON_STACK && isNeeded(i))
      values[first + i] = loadFrom(s, type, s.at(Base.incoming, 0, offsets[i]!));
    if (flags & PartFlag.StructReturn) s.structReturn = values[first + i]!;
  }
  if (frame.guardSlot !== NO_SLOT) {
    frame.makesCalls = true;
    const guard = loadFrom(s, Ty.I64, s.at(Base.thread, 0, THREAD_GUARD_OFFSET));
    storeValue(s, Ty.I64, s.at(Base.slot, frame.guardSlot, 0), guard);
  }
}

export function checkGuard(s: Selection): void {
  if (s.frame.guardSlot === NO_SLOT) return;
  const guard = loadFrom(s, Ty.I64, s.at(Base.thread, 0, THREAD_GUARD_OFFSET));
  s.compare(CMP, guard, s.at(Base.slot, s.frame.guardSlot, 0));
  s.start(Shape.checkGuard);
}

function selectVaStart(s: Selection, id: LowValue): Value {
  const list = s.low.a[id]!;
  const { integerCount, floatCount, stackBytes } = s.frame.layout;
  s.single(STORE_IMMEDIATE, s.address(list, 0), 8 * integerCount);
  s.single(STORE_IMMEDIATE, s.address(list, 4), INTEGER_SAVE_BYTES + 16 * floatCount);
  storeValue(s, Ty.I64, s.address(list, 8), s.newAddress(Base.incoming, 0, stackBytes));
  storeValue(s, Ty.I64, s.address(list, 16), s.newAddress(Base.slot, s.registerSaveSlot, 0));
  return NO_VALUE;
}

function selectReturn(s: Selection, id: LowValue): Value {
  const { low, machine } = s;
  const { results } = s.frame.layout;
  const count = low.listLength(id);
  checkGuard(s);
  for (let i = count - 1; i >= 0; i--) if (results[i] === ON_STACK) pushValue(s, low.listItem(id, i));
  s.start(Shape.return);
  for (let i = 0; i < count; i++)
    if (results[i] !== ON_STACK) machine.useFixed(s.value(low.listItem(id, i)), results[i]!);
  if (s.structReturn !== NO_VALUE && count === 0) machine.useFixed(s.structReturn, RAX);
  return NO_VALUE;
}

function selectStackAllocate(s: Selection, id: LowValue): Value {
  s.start(Shape.allocateStack, 0, 31 - Math.clz32(Math.max(s.low.imm[id]!, 16)));
  const result = s.newValue(Ty.I64);
  s.machine.defineEarly(result);
  s.machine.use(s.left(id));
  return result;
}

export const frameRules: Readonly<Record<number, Rule>> = {
  [Op.VaStart]: selectVaStart,
  [Op.Return]: selectReturn,
  [Op.StackAllocate]: selectStackAllocate,
  [Op.StackSave]: (s) => {
    s.start(Shape.saveStack);
    return s.define(Ty.I64);
  },
  [Op.StackRestore]: (s, id) => {
    s.start(Shape.restoreStack);
    s.machine.use(s.left(id));
    return NO_VALUE;
  },
  [Op.FrameAddress]: (s) => {
    s.start(Shape.frameAddress);
    return s.define(Ty.I64);
  },
};
