/** The walk that turns allocated machine IR into calls of the assembler. */

import { isRegister } from "../../machine/registers.ts";
import { form } from "../encoding/forms.ts";
import { condition, RBP, RDX, RSP } from "../encoding/operands.ts";
import { NO_SLOT } from "../frame.ts";
import { Base, baseOf, Field, formOf, readsFlags, Shape, scaleOf, shapeOf } from "../instructions.ts";
import { emitBranch, emitCall, emitJumpTable } from "./control.ts";
import { type Emission, NO_LABEL } from "./emission.ts";
import { describeToCollector } from "./gc-sites.ts";
import { emitMoves } from "./moves.ts";
import { emitPrologue, emitReturn, emitStackAllocation, emitTailCall } from "./prologue.ts";

const ADD_64 = form("add r64, rm64");
const ADD_32 = form("add r32, rm32");
const ADD_IMMEDIATE_64 = form("add rm64, imm");
const ADD_IMMEDIATE_32 = form("add rm32, imm");
const LEA_64 = form("lea r64, m");
const LEA_32 = form("lea r32, m");
const MOV_64 = form("mov r64, rm64");
const MOV_32 = form("mov r32, rm32");
const XOR = form("xor r32, rm32");
const XORPS = form("xorps xmm, xm");
const MOVAPS = form("movaps xmm, xm");
const SET = form("set cc, rm8");
const COMPARE_X87 = form("fucomip st0, st");
const DROP_X87 = form("fstp st");
const TRAP = form("ud2");
const CODE_ALIGN = 16;

function emitAdd(e: Emission, instruction: number, operand: number, add: number): void {
  const { asm } = e;
  const { places } = e.allocation;
  const result = places[operand]!;
  const left = places[operand + 1]!;
  const right = places[operand + 2]!;
  if (result === left) {
    asm.emit(add, result, e.rm(instruction, operand + 2));
  } else if (result === right) {
    asm.emit(add, result, left);
  } else if (isRegister(right)) {
    asm.emit(add === ADD_64 ? LEA_64 : LEA_32, result, asm.indexed(left, right, 1, 0));
  } else {
    asm.emit(add === ADD_64 ? MOV_64 : MOV_32, result, e.place(right));
    asm.emit(add, result, left);
  }
}

function emitLea(e: Emission, instruction: number, operand: number, opcode: number): void {
  const { asm } = e;
  const { places } = e.allocation;
  const result = places[operand]!;
  const isWide = formOf(opcode) === LEA_64;
  if (baseOf(opcode) === Base.register) {
    const base = places[operand + 1]!;
    const displacement = e.field(instruction, Field.displacement);
    if (scaleOf(opcode) === 0 && result === base) {
      asm.emit(isWide ? ADD_IMMEDIATE_64 : ADD_IMMEDIATE_32, result, displacement);
      return;
    }
    const index = scaleOf(opcode) === 1 && displacement === 0 ? places[operand + 2]! : -1;
    if (index >= 0 && (result === base || result === index)) {
      asm.emit(isWide ? ADD_64 : ADD_32, result, result === base ? index : base);
      return;
    }
  }
  asm.emit(formOf(opcode), result, e.rm(instruction, operand + 1));
}

/** The input of a `binary` that is not already in the result's register. */
function otherInput(e: Emission, instruction: number, operand: number): number {
  const { places } = e.allocation;
  return places[operand] === places[operand + 1] ? e.rm(instruction, operand + 2) : e.operand(operand + 1);
}

function emitConditionalMove(e: Emission, instruction: number, operand: number, opcode: number): void {
  const { asm } = e;
  const { places } = e.allocation;
  const holds = e.field(instruction, Field.extra) ^ (places[operand] === places[operand + 1] ? 0 : 1);
  if (shapeOf(opcode) === Shape.conditionalMove) {
    asm.emit(formOf(opcode), holds, e.operand(operand), otherInput(e, instruction, operand));
    return;
  }
  const done = asm.newLabel();
  asm.branch(holds ^ 1, done);
  asm.emit(MOVAPS, e.operand(operand), otherInput(e, instruction, operand));
  asm.bind(done);
}

/** The shapes that are one instruction of their form. */
function emitInstruction(e: Emission, block: number, instruction: number, opcode: number): void {
  const { asm } = e;
  const operand = e.machine.operandStarts[instruction]!;
  const formId = formOf(opcode);
  const immediate = e.field(instruction, Field.immediate);
  switch (shapeOf(opcode)) {
    case Shape.unary:
      asm.emit(formId, e.operand(operand), e.rm(instruction, operand + 1), immediate);
      break;
    case Shape.store:
      asm.emit(formId, e.rm(instruction, operand + 1), e.operand(operand));
      break;
    case Shape.single:
      asm.emit(formId, e.rm(instruction, operand), immediate);
      break;
    case Shape.binary:
    case Shape.withCarry:
      asm.emit(formId, e.operand(operand), otherInput(e, instruction, operand), immediate);
      break;
    case Shape.update:
    case Shape.updateWithCarry:
      asm.emit(formId, e.operand(operand), immediate);
      break;
    case Shape.compare:
      asm.emit(formId, e.operand(operand), e.rm(instruction, operand + 1));
      break;
    case Shape.exchange:
      asm.emit(formId, e.rm(instruction, operand + 2), e.operand(operand));
      break;
    case Shape.plain:
      asm.emit(formId, immediate);
      break;
    default:
      emitComposite(e, block, instruction, opcode);
  }
}

/** The shapes whose code depends on registers, on the frame or on the order of the blocks. */
function emitComposite(e: Emission, block: number, instruction: number, opcode: number): void {
  const { asm } = e;
  const { places } = e.allocation;
  const operand = e.machine.operandStarts[instruction]!;
  const extra = e.field(instruction, Field.extra);
  switch (shapeOf(opcode)) {
    case Shape.call:
      emitCall(e, block, instruction, operand);
      break;
    case Shape.branch:
      emitBranch(e, block, extra);
      break;
    case Shape.jump:
      e.goTo(e.allocation.edgeLabels[e.machine.edgeStarts[block]!]!);
      break;
    case Shape.lea:
      emitLea(e, instruction, operand, opcode);
      break;
    case Shape.add:
      emitAdd(e, instruction, operand, formOf(opcode));
      break;
    case Shape.compareZero:
      if (baseOf(opcode) === Base.value && isRegister(places[operand]!))
        asm.emit(extra, places[operand]!, places[operand]!);
      else asm.emit(formOf(opcode), e.rm(instruction, operand), 0);
      break;
    case Shape.return:
      emitReturn(e, e.nextLabel === NO_LABEL);
      break;
    case Shape.set:
      asm.emit(SET, extra, places[operand]!);
      break;
    case Shape.conditionalMove:
    case Shape.conditionalVectorMove:
      emitConditionalMove(e, instruction, operand, opcode);
      break;
    case Shape.merging:
      if (baseOf(opcode) !== Base.value || places[operand] !== places[operand + 1]) {
        asm.emit(XORPS, e.operand(operand), e.operand(operand));
      }
      asm.emit(formOf(opcode), e.operand(operand), e.rm(instruction, operand + 1));
      break;
    case Shape.move:
      if (places[operand] !== places[operand + 1]) asm.emit(MOVAPS, e.operand(operand), e.operand(operand + 1));
      break;
    case Shape.divide:
      if (extra < 0) asm.emit(XOR, RDX, RDX);
      else asm.emit(extra);
      asm.emit(formOf(opcode), e.rm(instruction, operand));
      break;
    case Shape.compareX87:
      asm.emit(COMPARE_X87, 1);
      asm.emit(DROP_X87, 0);
      break;
    case Shape.threadLocal:
      asm.threadLocalAddress(places[operand]!, asm.symbols.all[e.field(instruction, Field.reference)]!);
      break;
    case Shape.tailCall: {
      const symbol = baseOf(opcode) === Base.symbol ? asm.symbols.all[e.field(instruction, Field.reference)]! : null;
      emitTailCall(e, symbol ?? places[operand]!, extra, e.field(instruction, Field.immediate));
      break;
    }
    case Shape.jumpTable:
      emitJumpTable(e, block, instruction, operand);
      break;
    case Shape.allocateStack:
      emitStackAllocation(e, places[operand]!, places[operand + 1]!, 2 ** e.field(instruction, Field.immediate));
      break;
    case Shape.saveStack:
      asm.emit(MOV_64, places[operand]!, RSP);
      break;
    case Shape.restoreStack:
      asm.emit(MOV_64, RSP, places[operand]!);
      break;
    case Shape.frameAddress:
      asm.emit(MOV_64, places[operand]!, RBP);
      break;
    case Shape.checkGuard:
      asm.branch(condition.ne, e.guardFailure);
      break;
  }
}

function emitBlock(e: Emission, block: number): void {
  const { asm, machine } = e;
  const { moveStarts, moveEnds } = e.allocation;
  const { locations } = e.low;
  for (let instruction = machine.blockStarts[block]!; instruction < machine.blockEnds[block]!; instruction++) {
    const opcode = machine.opcodes[instruction]!;
    const location = machine.locations[instruction]!;
    if (location !== 0) asm.location(locations[location]!);
    if (moveStarts[instruction]! < moveEnds[instruction]!) {
      emitMoves(e, moveStarts[instruction]!, moveEnds[instruction]!, readsFlags(shapeOf(opcode)));
    }
    emitInstruction(e, block, instruction, opcode);
  }
}

export function emitFunction(e: Emission, optimize: boolean): void {
  const { asm, low, machine, allocation } = e;
  const { layout, layoutCount } = allocation;
  const attributes = low.source.attributes.fn;
  const alignsCode = !attributes.has("optsize") && !attributes.has("minsize");
  asm.beginFunction(low.source, alignsCode ? CODE_ALIGN : 1);
  e.firstLabel = asm.newLabel(machine.blockCount + machine.edgeCount);
  if (e.frame.guardSlot !== NO_SLOT) e.guardFailure = asm.newLabel();
  const entry = low.sites.size > 0 || e.hasFrameTable ? asm.newLabel() : NO_LABEL;
  if (entry !== NO_LABEL) asm.bind(entry);
  emitPrologue(e);
  for (let i = 0; i < layoutCount; i++) {
    const label = layout[i]!;
    e.nextLabel = i + 1 < layoutCount ? layout[i + 1]! : NO_LABEL;
    if (optimize && alignsCode && allocation.loopTops[label] === 1) asm.align(CODE_ALIGN);
    asm.bind(e.firstLabel + label);
    if (label < machine.blockCount) {
      emitBlock(e, label);
    } else {
      const edge = label - machine.blockCount;
      emitMoves(e, allocation.edgeMoveStarts[edge]!, allocation.edgeMoveEnds[edge]!, false);
      e.goTo(allocation.blockLabels[machine.edgeTargets[edge]!]!);
    }
  }
  if (e.guardFailure !== NO_LABEL) {
    asm.bind(e.guardFailure);
    asm.call(asm.symbols.named("__stack_chk_fail"));
    asm.emit(TRAP);
  }
  asm.endFunction(low.typeInfos);
  if (entry !== NO_LABEL) describeToCollector(e, entry);
}
