/** Makes `call`, `invoke` and `callbr`. */
import { AttributeList, AttributeSet } from "../attributes/attributes.ts";
import type { BasicBlock } from "../block.ts";
import { invalid } from "../errors.ts";
import type { IrFunction } from "../function.ts";
import { createInstruction, rawInstruction } from "../instructions/instruction.ts";
import { declareIntrinsic } from "../intrinsics/declare.ts";
import { findIntrinsic } from "../intrinsics/lookup.ts";
import type { Intrinsic } from "../intrinsics/notation.ts";
import type { Module } from "../module.ts";
import type { FunctionType, Type } from "../types/types.ts";
import type { Value } from "../values.ts";
import { pointerTypeOf, toValueOfType } from "./operands.ts";
import type { Made } from "./operations.ts";
import type { CallOptions, Operand } from "./options.ts";
import { pointeeOf } from "./pointee-hints.ts";

export function call<Op extends "call" | "invoke" | "callbr">(
  opcode: Op,
  callee: Value,
  operands: readonly Operand[],
  destinations: readonly BasicBlock[],
  options: CallOptions,
): Made<Op> {
  pointerTypeOf(callee, opcode);
  const signature = options.signature ?? signatureOf(callee, opcode);
  const values = [...argumentsOf(signature, operands), ...destinations, callee];
  const instruction = createInstruction(opcode, signature.result, values, signature);
  const raw = rawInstruction(instruction);
  const { calledFunction } = raw;
  if (opcode === "callbr") raw.extraDestinationCount = destinations.length - 1;
  raw.callingConvention = options.callingConvention ?? calledFunction?.callingConvention ?? 0;
  raw.attributes = options.attributes ?? abiAttributesOf(calledFunction);
  if (options.bundles !== undefined) raw.bundles = options.bundles;
  if (options.tailKind !== undefined) {
    if (opcode !== "call") throw invalid(`${opcode} cannot be a tail call`);
    raw.tailKind = options.tailKind;
  }
  return instruction;
}

function signatureOf(callee: Value, opcode: string): FunctionType {
  const type = callee.kind === "asm" ? callee.functionType : pointeeOf(callee);
  if (type?.kind === "function") return type;
  throw invalid(`${opcode} needs the option 'signature', since the callee is not known to be a function`);
}

function argumentsOf(signature: FunctionType, operands: readonly Operand[]): Value[] {
  const { parameters, isVariadic } = signature;
  if (operands.length < parameters.length || (operands.length > parameters.length && !isVariadic)) {
    const needed = `${isVariadic ? "at least " : ""}${parameters.length}`;
    throw invalid(`a call to ${signature} takes ${needed} arguments, not ${operands.length}`);
  }
  return operands.map((operand, index) => {
    const type = parameters[index];
    if (type !== undefined) return toValueOfType(operand, type, `argument ${index + 1}`);
    if (typeof operand === "object") return operand;
    throw invalid(`argument ${index + 1} is variadic, so it must be a value and not the literal ${operand}`);
  });
}

function abiAttributesOf(callee: IrFunction | null): AttributeList {
  if (callee === null || callee.isIntrinsic) return AttributeList.empty;
  const list = callee.attributes.withSet("fn", AttributeSet.empty);
  return list.isEmpty ? AttributeList.empty : list;
}

/** The declaration of the intrinsic that takes these arguments. */
export function intrinsicFor(
  module: Module,
  name: string,
  operands: readonly Operand[],
  overloads: readonly Type[] | undefined,
): IrFunction {
  const intrinsic = findIntrinsic(name);
  return declareIntrinsic(
    module,
    name,
    overloads ?? (intrinsic?.name === name ? overloadsOf(intrinsic, operands) : []),
  );
}

function overloadsOf({ name, parameters, overloadCount }: Intrinsic, operands: readonly Operand[]): Type[] {
  const shown = new Map<number, Type>();
  parameters.forEach((pattern, index) => {
    const operand = operands[index];
    const overload = pattern.kind === "overload" ? pattern.index : pattern.kind === "same" ? pattern.of : -1;
    if (typeof operand === "object" && !shown.has(overload)) shown.set(overload, operand.type);
  });
  return Array.from({ length: overloadCount }, (_, overload) => {
    const type = shown.get(overload);
    if (type !== undefined) return type;
    throw invalid(`${name} needs the option 'overloads', since no argument shows its overloaded type ${overload + 1}`);
  });
}
