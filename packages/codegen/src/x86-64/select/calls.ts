/** Calls, tail calls, invokes and landing pads. */

import type { LowValue } from "../../low/function.ts";
import { CallFlag, Op } from "../../low/opcodes.ts";
import { PartFlag } from "../../low/signature.ts";
import { isPatchable, type Site } from "../../low/sites.ts";
import { type LowType, Ty, typeBytes } from "../../low/types.ts";
import { InstructionFlag } from "../../machine/machine-function.ts";
import { ALL_FLOATS, type CallLayout, CLOBBERED_INTEGERS, maskOf, ON_STACK } from "../abi.ts";
import { form } from "../encoding/forms.ts";
import { R11, RAX, RCX, RDI, RDX, RSI } from "../encoding/operands.ts";
import { Base, Shape } from "../instructions.ts";
import { refuse } from "../refusals.ts";
import { checkGuard } from "./entry.ts";
import { NO_VALUE, type RmOperand, type Value } from "./instruction-builder.ts";
import { loadFrom, storeTo, storeValue } from "./memory.ts";
import type { Rule, Selection } from "./selection.ts";
import { popX87 } from "./x87.ts";

const COPY_BYTES = form("rep movsb");
const MAX_UNROLLED_COPY = 256;
const COPY_TYPES: readonly LowType[] = [Ty.I8x16, Ty.I64, Ty.I32, Ty.I16, Ty.I8];

function copyToOutgoing(s: Selection, pointer: LowValue, size: number, offset: number): void {
  const { machine } = s;
  if (size > MAX_UNROLLED_COPY) {
    s.start(Shape.plain, COPY_BYTES);
    machine.useFixed(s.newAddress(Base.outgoing, 0, offset), RDI);
    machine.useFixed(s.value(pointer), RSI);
    machine.useFixed(s.newConstant(Ty.I32, size, 0), RCX);
    machine.clobber(maskOf(RDI, RSI, RCX), 0);
    return;
  }
  let done = 0;
  for (const type of COPY_TYPES) {
    for (; done + typeBytes[type]! <= size; done += typeBytes[type]!) {
      const piece = loadFrom(s, type, s.address(pointer, done));
      storeValue(s, type, s.at(Base.outgoing, 0, offset + done), piece);
    }
  }
}

function storeArguments(s: Selection, id: LowValue, layout: CallLayout): void {
  const { low, frame } = s;
  frame.outgoingBytes = Math.max(frame.outgoingBytes, layout.stackBytes, layout.poppedBytes);
  if (layout.stackBytes === 0) return;
  frame.align = Math.max(frame.align, layout.stackAlign);
  frame.makesCalls = true;
  const { parameters } = low.signatureOf(id);
  for (let i = 0; i < parameters.length; i++) {
    if (layout.registers[i] !== ON_STACK) continue;
    const { flags, size } = parameters[i]!;
    if (flags & PartFlag.ByValue) copyToOutgoing(s, low.listItem(id, i), size, layout.offsets[i]!);
    else storeTo(s, s.at(Base.outgoing, 0, layout.offsets[i]!), low.listItem(id, i));
  }
}

function useArguments(s: Selection, id: LowValue, { registers, floatCount }: CallLayout): void {
  const { low, machine, unnamedArguments } = s;
  for (let i = 0; i < registers.length; i++) {
    if (registers[i] !== ON_STACK) machine.useFixed(s.value(low.listItem(id, i)), registers[i]!);
  }
  if (!low.signatureOf(id).isVariadic) return;
  if (low.callFlags(id) & CallFlag.MustTail && low.signature.isVariadic) {
    for (let i = 0; i < unnamedArguments.length; i += 2)
      machine.useFixed(unnamedArguments[i + 1]!, unnamedArguments[i]!);
  } else {
    machine.useFixed(s.newConstant(Ty.I32, floatCount, 0), RAX);
  }
}

function clobberAsCall(s: Selection): void {
  s.machine.clobber(CLOBBERED_INTEGERS, ALL_FLOATS);
  s.frame.makesCalls = true;
}

const isDirect = ({ low }: Selection, callee: LowValue): boolean =>
  low.op[callee] === Op.Symbol && low.imm[callee] === 0;

function isTailCall(s: Selection, id: LowValue, layout: CallLayout): boolean {
  const { low } = s;
  const flags = low.callFlags(id);
  if ((flags & CallFlag.Tail) === 0) return false;
  const own = s.frame.layout;
  // The epilogue must leave the argument registers alone.
  const mayShare = (own.convention.preserved[0] & CLOBBERED_INTEGERS) === 0;
  if (flags & CallFlag.MustTail) {
    if (!mayShare) refuse(low.source, "musttail in a calling convention that preserves its argument registers");
    return true;
  }
  if (!mayShare || low.callsReturnsTwice) return false;
  const returnsTheSame = own.results.every((register, i) => register === layout.results[i]);
  if (!returnsTheSame || layout.results.includes(ON_STACK, own.results.length)) return false;
  if (s.structReturn !== NO_VALUE) {
    const passesItOn = (low.signatureOf(id).parameters[0]?.flags ?? 0) & PartFlag.StructReturn;
    if (!passesItOn || s.value(low.listItem(id, 0)) !== s.structReturn) return false;
  }
  if (own.poppedBytes > 0 || layout.poppedBytes > 0) return own.poppedBytes > 0 && layout.poppedBytes > 0;
  return s.optimize && layout.stackBytes === 0;
}

function selectTailCall(s: Selection, id: LowValue, layout: CallLayout): void {
  const callee = s.low.a[id]!;
  checkGuard(s);
  if (isDirect(s, callee)) {
    s.startWith(Shape.tailCall, 0, s.at(Base.symbol, s.symbolOf(callee).id, 0), layout.poppedBytes, layout.stackBytes);
  } else {
    s.start(Shape.tailCall, 0, layout.poppedBytes, layout.stackBytes);
    s.machine.useFixed(s.value(callee), R11);
  }
  useArguments(s, id, layout);
  s.isBlockEnded = true;
}

function callTarget(s: Selection, callee: LowValue, site: Site | undefined): RmOperand {
  if (site !== undefined && isPatchable(site)) return s.at(Base.none, 0, 0);
  return isDirect(s, callee) ? s.at(Base.symbol, s.symbolOf(callee).id, 0) : s.operand(callee, Ty.I64);
}

function selectCall(s: Selection, id: LowValue): Value {
  const { low, machine } = s;
  const signature = low.signatureOf(id);
  const layout = s.layoutOf(signature);
  const isInvoke = low.op[id] === Op.Invoke;
  storeArguments(s, id, layout);
  if (!isInvoke && isTailCall(s, id, layout)) {
    selectTailCall(s, id, layout);
    return NO_VALUE;
  }
  const callee = low.a[id]!;
  const site = low.sites.size > 0 ? low.sites.get(id) : undefined;
  const rm = callTarget(s, callee, site);
  s.startWith(Shape.call, 0, rm, layout.poppedBytes, id);
  s.useRm(rm);
  useArguments(s, id, layout);
  // A stack map is no call, but the runtime may put one there.
  if (site?.kind === "stackmap") s.frame.makesCalls = true;
  else clobberAsCall(s);
  const edge = low.edgeStart[s.block]!;
  const firstResult = isInvoke ? low.blockStart[low.edgeTarget[edge]!]! : id + 1;
  for (let i = 0; i < layout.results.length; i++) {
    if (layout.results[i] === ON_STACK) s.values[firstResult + i] = ON_X87_STACK;
    else if (low.uses[firstResult + i]! > 0) {
      s.values[firstResult + i] = s.defineFixed(signature.results[i]!.type, layout.results[i]!);
    }
  }
  // The callee's tail calls may move the stack pointer, and then the unwinder can find this frame only through rbp.
  if (layout.poppedBytes > 0) s.frame.hasFramePointer = true;
  if (isInvoke) {
    if (layout.poppedBytes > 0 && s.frame.isDynamic) refuse(low.source, "a tailcc invoke beside a dynamic alloca");
    machine.mark(InstructionFlag.invoke);
    machine.addEdge(low.edgeTarget[edge]!);
    machine.addEdge(low.edgeTarget[edge + 1]!);
  }
  return NO_VALUE;
}

/** In place of the value of a `Result` that is still to be popped. */
const ON_X87_STACK = -2;

function selectCaught(s: Selection, id: LowValue): Value {
  if (s.low.imm[id] === 1) return s.defineFixed(Ty.I32, RDX);
  s.start(Shape.arrive);
  s.machine.mark(InstructionFlag.arrival);
  return s.defineFixed(Ty.I64, RAX);
}

function selectThreadLocal(s: Selection, id: LowValue): Value {
  const symbol = s.symbolOf(id);
  s.startWith(Shape.threadLocal, 0, s.at(Base.symbol, symbol.id, 0));
  if (symbol.threadLocalModel !== "generaldynamic") return s.define(Ty.I64);
  clobberAsCall(s);
  return s.defineFixed(Ty.I64, RAX);
}

export const callRules: Readonly<Record<number, Rule>> = {
  [Op.Call]: selectCall,
  [Op.Invoke]: selectCall,
  [Op.Result]: (s, id) => (s.values[id] === ON_X87_STACK ? popX87(s, s.low.type[id]!) : s.values[id]!),
  [Op.Caught]: selectCaught,
  [Op.ThreadLocal]: selectThreadLocal,
  [Op.ThreadPointer]: (s) => loadFrom(s, Ty.I64, s.at(Base.thread, 0, 0)),
};
