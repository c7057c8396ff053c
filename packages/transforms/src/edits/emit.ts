/** Making instructions more cheaply than a `Builder`, which checks its operands. */
import {
  type BasicBlock,
  type CallInstruction,
  type Incoming,
  type Instruction,
  isConstant,
  type Opcode,
  type PhiInstruction,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { createInstruction, foldOperation } from "@wyrm/ir-core/internal";

/** An operation without flags: a plain constant if it folds to one, or else an instruction put before `before`. */
export function emit(opcode: Opcode, type: Type, operands: Value[], before: Instruction, path?: number[]): Value {
  if (operands.every(isConstant)) {
    const folded = foldOperation(opcode, type, operands, path && { indices: path });
    if (folded !== null && (folded.kind !== "expression" || path !== undefined)) return folded;
  }
  return place(createInstruction(opcode, type, operands, path), before);
}

/** Puts a new instruction before another, whose source location it shares. */
export function place<T extends Instruction>(instruction: T, before: Instruction): T {
  instruction.debugLocation = before.debugLocation;
  instruction.sourceOffset = before.sourceOffset;
  instruction.insertBefore(before);
  return instruction;
}

export function createPhi({ type }: Value, name: string, inputs: readonly Incoming[]): PhiInstruction {
  const operands = inputs.flatMap(({ value, block }) => [value, block]);
  const phi = createInstruction("phi", type, operands);
  phi.name = name;
  return phi;
}

/** An `invoke`, in no block yet, that does what a call does. */
export function invokeLike(call: CallInstruction, normal: BasicBlock, unwind: BasicBlock): Instruction {
  const invoke = createInstruction(
    "invoke",
    call.type,
    [...call.arguments, normal, unwind, call.callee],
    call.functionType,
  );
  if (call.bundles.length > 0) invoke.bundles = call.bundles;
  const { name, attributes, callingConvention, debugLocation, sourceOffset } = call;
  const attachments = call.attachments.filter(({ kind }) => kind !== "fpmath");
  return Object.assign(invoke, { name, attributes, callingConvention, debugLocation, sourceOffset, attachments });
}
