/** Makes terminators, phis and the instructions of exception handling. */
import type { BasicBlock } from "../block.ts";
import type { Constant } from "../constants/constants.ts";
import { zeroOf } from "../constants/create.ts";
import { invalid } from "../errors.ts";
import { createInstruction, rawInstruction } from "../instructions/instruction.ts";
import type { Opcode } from "../instructions/opcodes.ts";
import type { Type } from "../types/types.ts";
import type { Value } from "../values.ts";
import { toValueOfType } from "./operands.ts";
import type { Made } from "./operations.ts";
import type { Operand } from "./options.ts";

/** Pairs of an operand and a block: the cases of a `switch` or the inputs of a `phi`. */
type Arms = Iterable<readonly [Operand, BasicBlock]>;

export function ret(result: Type, operand: Operand | undefined): Made<"ret"> {
  if ((operand === undefined) !== (result.kind === "void")) {
    throw invalid(`the function returns ${result}, so ret ${operand === undefined ? "needs a" : "takes no"} value`);
  }
  const operands = operand === undefined ? [] : [toValueOfType(operand, result, "the returned value")];
  return createInstruction("ret", result.context.void, operands);
}

export function conditionalBranch(condition: Operand, ifTrue: BasicBlock, ifFalse: BasicBlock): Made<"br"> {
  const { context } = ifTrue.type;
  const operands = [toValueOfType(condition, context.i1, "the condition of br"), ifTrue, ifFalse];
  return createInstruction("br", context.void, operands);
}

export function switchOn(condition: Value, otherwise: BasicBlock, cases: Arms): Made<"switch"> {
  const { type } = condition;
  if (type.kind !== "integer") throw invalid(`switch needs an integer, not ${type}`);
  const operands = [condition, otherwise];
  const seen = new Set<Value>();
  for (const [operand, destination] of cases) {
    const value = toValueOfType(operand, type, "a case of switch");
    if (value.kind !== "int") throw invalid("a case of switch must be a constant integer");
    if (seen.has(value)) throw invalid(`switch has the case ${value.compact} twice`);
    seen.add(value);
    operands.push(value, destination);
  }
  return createInstruction("switch", type.context.void, operands);
}

export function phi(type: Type, inputs: Arms): Made<"phi"> {
  if (type.kind === "void" || type.kind === "function") throw invalid(`a phi cannot have type ${type}`);
  const operands: Value[] = [];
  for (const [operand, block] of inputs) operands.push(toValueOfType(operand, type, "an input of this phi"), block);
  return createInstruction("phi", type, operands);
}

export function landingPad(type: Type, clauses: readonly Constant[], isCleanup: boolean): Made<"landingpad"> {
  if (clauses.length === 0 && !isCleanup) throw invalid("a landingpad with no clause must be a cleanup");
  const instruction = createInstruction("landingpad", type, [...clauses]);
  instruction.isCleanup = isCleanup;
  return instruction;
}

export function catchSwitch(
  token: Type,
  parent: Value | null,
  handlers: readonly BasicBlock[],
  unwind: BasicBlock | null,
): Made<"catchswitch"> {
  if (handlers.length === 0) throw invalid("a catchswitch needs a handler");
  const operands = [enclosingPad(token, parent), ...handlers, ...(unwind === null ? [] : [unwind])];
  const instruction = createInstruction("catchswitch", token, operands);
  rawInstruction(instruction).extraDestinationCount = unwind === null ? 0 : 1;
  return instruction;
}

/** The funclet that a pad is within, where null stands for `none`. */
export function enclosingPad(token: Type, parent: Value | null): Value {
  return parent === null ? zeroOf(token) : padOf(parent, "catchpad", "cleanuppad");
}

export function padOf(pad: Value, ...opcodes: Opcode[]): Value {
  if (pad.kind === "instruction" && opcodes.includes(pad.opcode)) return pad;
  const found = pad.kind === "instruction" ? pad.opcode : `value of type ${pad.type}`;
  throw invalid(`expected a ${opcodes.join(" or ")}, found a ${found}`);
}
