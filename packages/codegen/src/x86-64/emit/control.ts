/** Branches, jump tables and calls. */

import { Op } from "../../low/opcodes.ts";
import { isPatchable } from "../../low/sites.ts";
import { form } from "../encoding/forms.ts";
import { condition, RSP } from "../encoding/operands.ts";
import { Base, baseOf, Field, ORDERED_EQUAL } from "../instructions.ts";
import type { Emission } from "./emission.ts";
import { emitPatchable } from "./gc-sites.ts";
import { resetStackPointer } from "./prologue.ts";

const LEA = form("lea r64, m");
const MOVSX = form("movsx r64, rm32");
const ADD = form("add r64, rm64");
const SUB = form("sub rm64, imm");
const JMP = form("jmp rm64");
const CALL = form("call rm64");

export function emitBranch(e: Emission, block: number, holds: number): void {
  const { asm, firstLabel } = e;
  const edge = e.machine.edgeStarts[block]!;
  const { edgeLabels } = e.allocation;
  // With two conditions there is one way round that needs no third jump.
  const isInverted = holds >= ORDERED_EQUAL ? holds === ORDERED_EQUAL : edgeLabels[edge] === e.nextLabel;
  const taken = edgeLabels[isInverted ? edge + 1 : edge]!;
  const other = edgeLabels[isInverted ? edge : edge + 1]!;
  if (holds < ORDERED_EQUAL) {
    asm.branch(isInverted ? holds ^ 1 : holds, firstLabel + taken);
    e.goTo(other);
    return;
  }
  asm.branch(condition.ne, firstLabel + taken);
  if (taken === e.nextLabel) {
    asm.branch(condition.np, firstLabel + other);
  } else {
    asm.branch(condition.p, firstLabel + taken);
    e.goTo(other);
  }
}

export function emitJumpTable(e: Emission, block: number, instruction: number, operand: number): void {
  const { asm, low } = e;
  const id = e.field(instruction, Field.extra);
  const firstEdge = e.machine.edgeStarts[block]!;
  const entries = low.pool.subarray(low.imm[id]!, low.imm[id]! + low.imm2[id]!);
  const table = asm.jumpTable(entries.map((edge) => e.firstLabel + e.allocation.edgeLabels[firstEdge + edge]!));
  const [index, start, target] = [e.operand(operand), e.operand(operand + 1), e.operand(operand + 2)];
  asm.emit(LEA, start, asm.atLabel(table));
  asm.emit(MOVSX, target, asm.indexed(start, index, 4, 0));
  asm.emit(ADD, target, start);
  asm.emit(JMP, target);
}

export function emitCall(e: Emission, block: number, instruction: number, operand: number): void {
  const { asm, low, allocation } = e;
  const id = e.field(instruction, Field.extra);
  const isInvoke = low.op[id] === Op.Invoke;
  const site = low.sites.size > 0 ? low.sites.get(id) : undefined;
  const isMarked = site !== undefined || e.hasFrameTable;
  const isLabelled = isInvoke || isMarked;
  const start = isLabelled ? asm.newLabel(2) : 0;
  if (isLabelled) asm.bind(start);
  if (isMarked) e.markedCalls.push([id, start]);
  if (site !== undefined && isPatchable(site)) {
    emitPatchable(e, site);
  } else if (baseOf(e.machine.opcodes[instruction]!) === Base.symbol) {
    asm.call(asm.symbols.all[e.field(instruction, Field.reference)]!);
  } else {
    asm.emit(CALL, e.rm(instruction, operand));
  }
  if (isLabelled) asm.bind(start + 1);
  const popped = e.field(instruction, Field.immediate);
  if (popped > 0) asm.emit(SUB, RSP, popped);
  if (!isInvoke) return;
  const edge = e.machine.edgeStarts[block]!;
  let pad = e.firstLabel + allocation.edgeLabels[edge + 1]!;
  if (popped > 0) {
    // The pad's moves need the stack pointer, so it is put right before them.
    asm.jump(e.firstLabel + allocation.edgeLabels[edge]!);
    const target = pad;
    pad = asm.newLabel();
    asm.bind(pad);
    resetStackPointer(e);
    asm.jump(target);
  } else {
    e.goTo(allocation.edgeLabels[edge]!);
  }
  asm.callSite(start, start + 1, pad, low.handlersOf(id));
}
