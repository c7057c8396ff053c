/**
 * Turns a function's instructions into constraints.
 *
 * Any value may hold a pointer, since optimisers copy memory as integers and vectors, and unions pun. So bits read from
 * a pointer are followed through copies and through the arithmetic that tags and packs addresses.
 */
import type { BlockOrder } from "@wyrm/analyses";
import { type Instruction, type IrFunction, isBinary, isCall, type PhiInstruction, type Value } from "@wyrm/ir-core";
import { followCall, freshSet, outsideSet } from "./calls.ts";
import { escapeAt } from "./escapes.ts";
import { PointerSet } from "./regions.ts";
import { ANYWHERE, offsetsOf } from "./shapes.ts";
import type { Values } from "./values.ts";

export function followBody(fn: IrFunction, order: BlockOrder, values: Values): void {
  const phis: PhiInstruction[] = [];
  const isCoroutine = fn.attributes.fn.has("presplitcoroutine");
  for (const block of order.reversePostOrder) {
    for (const instruction of block) {
      if (instruction.opcode === "phi") phis.push(instruction);
      if (instruction.opcode === "getelementptr" && instruction.pointer.kind !== "zero") {
        values.defineAddress(instruction, instruction.pointer, offsetsOf(instruction, values.layout));
      } else {
        values.define(instruction, follow(instruction, values));
      }
      if (isCoroutine) values.leak([instruction], escapeAt("coroutine", instruction));
    }
  }
  if (isCoroutine) values.leak(fn.arguments, escapeAt("coroutine", fn));
  for (const phi of phis) {
    for (const { value } of phi.incoming) {
      const set = values.setOf(value);
      if (set !== null) values.solver.copy(set, values.setOf(phi)!);
    }
  }
}

function isPowerOfTwo(value: Value): boolean {
  return value.kind === "int" && (value.unsigned & (value.unsigned - 1n)) === 0n;
}

/** A product, a quotient or a rounded number is no address, unless it is a shift written another way. */
function keepsBits({ opcode, operands }: Instruction): boolean {
  if (opcode === "fadd" || opcode === "fsub" || opcode === "fmul" || opcode === "fdiv" || opcode === "frem")
    return false;
  const scales = opcode === "mul" || opcode === "udiv" || opcode === "sdiv" || opcode === "urem" || opcode === "srem";
  return !scales || operands.some(isPowerOfTwo);
}

/** Gives the set of the instruction's result. */
function follow(instruction: Instruction, values: Values): PointerSet | null {
  const { solver } = values;
  if (isCall(instruction)) return followCall(instruction, values);
  if (isBinary(instruction)) {
    const bits = keepsBits(instruction) ? values.unionOf(instruction.operands) : null;
    return bits && solver.shifted(bits, ANYWHERE);
  }
  switch (instruction.opcode) {
    case "alloca":
      return freshSet(solver.addRegion("memory"), values);
    case "load":
      return values.load(instruction.pointer, values.sizeOf(instruction.type));
    case "store":
    case "cmpxchg":
    case "atomicrmw": {
      const { pointer, value } = instruction;
      const size = values.sizeOf(value.type);
      values.store(instruction, pointer, size, values.setOf(value));
      if (instruction.opcode === "store") return null;
      const old = values.load(pointer, size);
      if (old !== null && instruction.opcode === "atomicrmw" && instruction.operation !== "xchg") {
        values.store(instruction, pointer, size, solver.shifted(old, ANYWHERE));
      }
      return old;
    }
    case "phi":
      return new PointerSet();
    case "select":
      return values.unionOf([instruction.ifTrue, instruction.ifFalse]);
    case "ret": {
      const set = instruction.returnValue && values.setOf(instruction.returnValue);
      if (set !== null) solver.copy(set, values.globals.signatureOf(instruction.function!).result);
      return null;
    }
    case "ptrtoint":
    case "inttoptr":
    case "getelementptr":
      values.leak(instruction.operands, escapeAt("integer", instruction));
      return outsideSet(escapeAt("fromInteger", instruction), values);
    case "va_arg":
      values.leak(instruction.operands, escapeAt("untracked", instruction));
      return outsideSet(escapeAt("boundary", instruction, instruction.function), values);
    case "resume":
    case "landingpad":
    case "catchpad":
    case "cleanuppad":
      values.leak(instruction.operands, escapeAt("thrown", instruction));
      return outsideSet(escapeAt("thrown", instruction), values);
    case "icmp":
    case "fcmp":
      return null;
    default:
      return instruction.isTerminator ? null : values.unionOf(instruction.operands);
  }
}
