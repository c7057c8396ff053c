/** Makes the instructions that compute a value from their operands alone. */
import { constantAggregate, constantInt, poisonOf } from "../constants/create.ts";
import { invalid } from "../errors.ts";
import { createInstruction, rawInstruction } from "../instructions/instruction.ts";
import type { Instruction } from "../instructions/instruction-types.ts";
import type { BinaryOpcode, Opcode, Predicate } from "../instructions/opcodes.ts";
import { compareResultTypeOf, elementTypeOf, pathTypeOf, shuffleResultTypeOf } from "../instructions/result-types.ts";
import type { Type } from "../types/types.ts";
import type { Value } from "../values.ts";
import { operationProblem } from "../verifier/operations.ts";
import { pairOf, toValue } from "./operands.ts";
import type { Operand } from "./options.ts";

/** The instruction that has this opcode. */
export type Made<Op extends Opcode> = Instruction & { readonly opcode: Op };

/** An instruction that has passed the verifier's type rules. */
export function operation<Op extends Opcode>(
  opcode: Op,
  type: Type,
  operands: Value[],
  detail: Type | readonly number[] | null = null,
): Made<Op> {
  const problem = operationProblem(opcode, type, operands, detail);
  if (problem !== null) throw invalid(problem);
  return createInstruction(opcode, type, operands, detail);
}

export function binary(opcode: BinaryOpcode, left: Operand, right: Operand): Made<BinaryOpcode> {
  const operands = pairOf(left, right, opcode);
  return operation(opcode, operands[0].type, operands);
}

export function compare<Op extends "icmp" | "fcmp">(
  opcode: Op,
  predicate: Predicate,
  left: Operand,
  right: Operand,
): Made<Op> {
  const operands = pairOf(left, right, opcode);
  const instruction = operation(opcode, compareResultTypeOf(operands[0].type), operands);
  rawInstruction(instruction).predicate = predicate;
  return instruction;
}

export function select(condition: Value, ifTrue: Operand, ifFalse: Operand): Made<"select"> {
  const choices = pairOf(ifTrue, ifFalse, "select");
  return operation("select", choices[0].type, [condition, ...choices]);
}

export function extractElement(vector: Value, index: Operand): Made<"extractelement"> {
  const { type } = vector;
  return operation("extractelement", elementTypeOf(type), [vector, toValue(index, type.context.i64)]);
}

export function insertElement(vector: Value, element: Operand, index: Operand): Made<"insertelement"> {
  const { type } = vector;
  const operands = [vector, toValue(element, elementTypeOf(type)), toValue(index, type.context.i64)];
  return operation("insertelement", type, operands);
}

export function shuffle(left: Value, right: Value, lanes: Value | readonly (number | null)[]): Made<"shufflevector"> {
  const { context } = left.type;
  const mask =
    "kind" in lanes
      ? lanes
      : constantAggregate(
          context.vectorType(context.i32, lanes.length),
          lanes.map((lane) => (lane === null ? poisonOf(context.i32) : constantInt(context.i32, lane))),
        );
  return operation("shufflevector", shuffleResultTypeOf(left.type, mask.type), [left, right, mask]);
}

export function extractValue(aggregate: Value, place: number | readonly number[]): Made<"extractvalue"> {
  const path = [place].flat();
  return operation("extractvalue", pathTypeOf(aggregate.type, path), [aggregate], path);
}

export function insertValue(aggregate: Value, member: Operand, place: number | readonly number[]): Made<"insertvalue"> {
  const path = [place].flat();
  const { type } = aggregate;
  return operation("insertvalue", type, [aggregate, toValue(member, pathTypeOf(type, path))], path);
}
