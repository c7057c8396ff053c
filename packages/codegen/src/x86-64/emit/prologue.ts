/** Building and leaving the frame. The unwind directives are exact at every instruction, for debuggers and profilers. */
import type { ObjectSymbol } from "../../object/symbols.ts";
import type { Assembler } from "../encoding/assembler.ts";
import { form } from "../encoding/forms.ts";
import { condition, NO_REGISTER, R11, RAX, RBP, RBX, RSP, XMM0 } from "../encoding/operands.ts";
import { type Frame, SCRATCH_FLOAT } from "../frame.ts";
import { Base } from "../instructions.ts";
import type { Emission } from "./emission.ts";

const PUSH = form("push rm64");
const POP = form("pop rm64");
const MOV = form("mov r64, rm64");
const LEA = form("lea r64, m");
const ADD = form("add rm64, imm");
const SUB = form("sub rm64, imm");
const SUB_REGISTER = form("sub r64, rm64");
const AND = form("and rm64, imm");
const CMP = form("cmp r64, rm64");
const TOUCH = form("cmp rm8, imm");
const LOAD_VECTOR = form("movups xmm, xm");
const STORE_VECTOR = form("movups m, xmm");
const LOAD_WORD = form("movsd xmm, xm");
const STORE_WORD = form("movsd m, xmm");
const RET = form("ret");
const RET_POPPING = form("ret imm");
const JMP = form("jmp rm64");
const SCRATCH = XMM0 + SCRATCH_FLOAT;

/** Lowers the stack pointer to `target`, touching the stack on the way so that it cannot step over a guard page. */
function descendTo(asm: Assembler, target: number, interval: number): void {
  const loop = asm.newLabel(2);
  const test = loop + 1;
  asm.jump(test);
  asm.bind(loop);
  asm.emit(TOUCH, asm.at(RSP, 0), 0);
  asm.bind(test);
  asm.emit(SUB, RSP, interval);
  asm.emit(CMP, RSP, target);
  asm.branch(condition.a, loop);
  asm.emit(MOV, RSP, target);
  asm.emit(TOUCH, asm.at(RSP, 0), 0);
}

function reserve(asm: Assembler, frame: Frame): void {
  const { reservedBytes, pushedBytes, hasFramePointer, isRealigned, align, probeInterval } = frame;
  if (probeInterval > 0 && reservedBytes + (isRealigned ? align : 0) >= probeInterval) {
    asm.emit(LEA, R11, asm.at(RSP, -reservedBytes));
    if (isRealigned) asm.emit(AND, R11, -align);
    if (!hasFramePointer) asm.unwind("def_cfa", R11, pushedBytes + reservedBytes);
    descendTo(asm, R11, probeInterval);
    if (!hasFramePointer) asm.unwind("def_cfa_register", RSP);
    return;
  }
  if (reservedBytes > 0) {
    asm.emit(SUB, RSP, reservedBytes);
    if (!hasFramePointer) asm.unwind("def_cfa_offset", NO_REGISTER, pushedBytes + reservedBytes);
  }
  if (isRealigned) asm.emit(AND, RSP, -align);
}

function moveSavedFloats(asm: Assembler, frame: Frame, direction: "save" | "restore"): void {
  let offset = frame.savedFloatsOffset;
  for (let register = 0; frame.savedFloats >> register !== 0; register++) {
    if (((frame.savedFloats >> register) & 1) === 0) continue;
    if (direction === "save") asm.emit(STORE_VECTOR, asm.at(frame.base, offset), XMM0 + register);
    else asm.emit(LOAD_VECTOR, XMM0 + register, asm.at(frame.base, offset));
    offset += 16;
  }
}

export function emitPrologue({ asm, frame }: Emission): void {
  let depth = 8;
  if (frame.hasFramePointer) {
    asm.emit(PUSH, RBP);
    depth += 8;
    asm.unwind("def_cfa_offset", NO_REGISTER, depth);
    asm.unwind("offset", RBP, -depth);
    asm.emit(MOV, RBP, RSP);
    asm.unwind("def_cfa_register", RBP);
  }
  for (let register = 0; frame.savedIntegers >> register !== 0; register++) {
    if (((frame.savedIntegers >> register) & 1) === 0) continue;
    asm.emit(PUSH, register);
    depth += 8;
    if (!frame.hasFramePointer) asm.unwind("def_cfa_offset", NO_REGISTER, depth);
    asm.unwind("offset", register, -depth);
  }
  reserve(asm, frame);
  if (frame.base === RBX) asm.emit(MOV, RBX, RSP);
  moveSavedFloats(asm, frame, "save");
}

/** Leaves the return address on top of the stack. */
function leaveFrame(asm: Assembler, frame: Frame): void {
  const { hasFramePointer, reservedBytes } = frame;
  let depth = frame.pushedBytes;
  moveSavedFloats(asm, frame, "restore");
  if (frame.isDynamic || frame.isRealigned) {
    asm.emit(LEA, RSP, asm.at(RBP, 16 - depth));
  } else if (reservedBytes > 0) {
    asm.emit(ADD, RSP, reservedBytes);
    if (!hasFramePointer) asm.unwind("def_cfa_offset", NO_REGISTER, depth);
  }
  for (let register = 31 - Math.clz32(frame.savedIntegers); register >= 0; register--) {
    if (((frame.savedIntegers >> register) & 1) === 0) continue;
    asm.emit(POP, register);
    depth -= 8;
    if (!hasFramePointer) asm.unwind("def_cfa_offset", NO_REGISTER, depth);
  }
  if (hasFramePointer) {
    asm.emit(POP, RBP);
    asm.unwind("def_cfa", RSP, 8);
  }
}

/** Whether the code after an exit needs the unwinder's view of the frame put back. */
function needsStateBack(e: Emission, isLast: boolean): boolean {
  return (!isLast || e.guardFailure >= 0) && e.frame.pushedBytes + e.frame.reservedBytes > 8;
}

export function emitReturn(e: Emission, isLast: boolean): void {
  const { asm, frame } = e;
  const remembers = needsStateBack(e, isLast);
  if (remembers) asm.unwind("remember_state");
  leaveFrame(asm, frame);
  if (frame.layout.poppedBytes === 0) asm.emit(RET);
  else asm.emit(RET_POPPING, frame.layout.poppedBytes);
  if (remembers) asm.unwind("restore_state");
}

/** From the top down, since the arguments may be moving up over themselves. */
function copyArguments(asm: Assembler, bytes: number, base: number, offset: number): void {
  for (let at = bytes - 8; at >= 0; at -= 8) {
    asm.emit(LOAD_WORD, SCRATCH, asm.at(RSP, at));
    asm.emit(STORE_WORD, asm.at(base, offset + at), SCRATCH);
  }
}

/**
 * For a callee that pops another amount than this function would. Its arguments and the return address move by `shift`,
 * perhaps over the saved registers, so those are read first. No `tailcc` argument is in rax or xmm14.
 */
function leaveFrameShifted(e: Emission, argumentBytes: number, shift: number): void {
  const { asm, frame } = e;
  const returnAddress = SCRATCH - 1;
  asm.emit(LEA, RAX, e.address(Base.incoming, 0, 0));
  asm.unwind("def_cfa", RAX, 0);
  asm.emit(LOAD_WORD, returnAddress, asm.at(RAX, -8));
  const saved = frame.hasFramePointer ? [RBP] : [];
  for (let register = 0; register < XMM0; register++) if ((frame.savedIntegers >> register) & 1) saved.push(register);
  saved.forEach((register, i) => {
    asm.emit(MOV, register, asm.at(RAX, -16 - 8 * i));
    asm.unwind("restore", register);
  });
  copyArguments(asm, argumentBytes, RAX, shift);
  asm.emit(STORE_WORD, asm.at(RAX, shift - 8), returnAddress);
  asm.emit(LEA, RSP, asm.at(RAX, shift - 8));
  asm.unwind("def_cfa", RSP, 8);
}

/** Leaves the frame for a callee whose arguments in memory wait in the outgoing area, and jumps to it. */
export function emitTailCall(
  e: Emission,
  callee: ObjectSymbol | number,
  argumentBytes: number,
  poppedBytes: number,
): void {
  const { asm, frame } = e;
  const shift = frame.layout.poppedBytes - poppedBytes;
  const remembers = shift !== 0 || needsStateBack(e, false);
  if (remembers) asm.unwind("remember_state");
  if (shift === 0) {
    copyArguments(asm, argumentBytes, frame.incomingBase, frame.incomingOffset);
    leaveFrame(asm, frame);
  } else {
    leaveFrameShifted(e, argumentBytes, shift);
  }
  if (typeof callee === "number") asm.emit(JMP, callee);
  else asm.tailCall(callee);
  if (remembers) asm.unwind("restore_state");
}

/** The outgoing area stays below what is allocated. */
export function emitStackAllocation({ asm, frame }: Emission, result: number, size: number, align: number): void {
  const { outgoingBytes, probeInterval } = frame;
  asm.emit(LEA, result, asm.at(RSP, outgoingBytes));
  asm.emit(SUB_REGISTER, result, size);
  const needed = Math.max(align, outgoingBytes > 0 ? frame.align : 16);
  if (needed > 16) asm.emit(AND, result, -needed);
  if (probeInterval === 0) {
    asm.emit(LEA, RSP, asm.at(result, -outgoingBytes));
    return;
  }
  asm.emit(SUB, result, outgoingBytes);
  descendTo(asm, result, probeInterval);
  asm.emit(ADD, result, outgoingBytes);
}

/** At a landing pad, the stack pointer is where the last of a chain of `tailcc` calls left it. */
export function resetStackPointer({ asm, frame }: Emission): void {
  asm.emit(LEA, RSP, asm.at(RBP, 16 - frame.pushedBytes - frame.reservedBytes));
  if (frame.isRealigned) asm.emit(AND, RSP, -frame.align);
}
