/** Reads the instructions that compute a value from their operands. */
import type { Opcode, Type, Value } from "@wyrm/ir-core";
import {
  compareResultTypeOf,
  elementTypeOf,
  invalid,
  isFloatingPointData,
  opcodes,
  pathTypeOf,
  RawInstruction,
  shuffleResultTypeOf,
} from "@wyrm/ir-core/internal";
import { FunctionCode } from "../format/codes.ts";
import { castOpcodes, decodeFlags } from "../format/encodings.ts";
import type { Body } from "./body.ts";
import { binaryOpcodeOf, checkOperation, compareOpcodeOf, predicateOf, unaryOpcodeOf } from "./operations.ts";
import { decode, type Source } from "./source.ts";

function checked(opcode: Opcode, type: Type, operands: Value[], path: readonly number[] | null = null): RawInstruction {
  checkOperation(opcode, type, operands, path);
  return new RawInstruction(opcodes[opcode], type, operands, path);
}

/** Takes the operand that holds flags, which is left out when there are none. */
function withFlags(source: Source, instruction: RawInstruction): RawInstruction {
  const operand = source.takeOr(0);
  if (operand !== 0) instruction.flagBits = decodeFlags(instruction.opcode, operand);
  return instruction;
}

/** As `withFlags`, for the opcodes whose result decides whether they can have any. */
function withFastMathFlags(source: Source, instruction: RawInstruction): RawInstruction {
  if (withFlags(source, instruction).flagBits !== 0 && !isFloatingPointData(instruction.type)) instruction.flagBits = 0;
  return instruction;
}

/** A type that a record states for its result. */
export function takeValueType(source: Source): Type {
  const type = source.takeType();
  const { kind } = type;
  if (kind === "void" || kind === "function" || kind === "label" || kind === "metadata") {
    throw invalid(`expected the type of a value, found ${type}`);
  }
  return type;
}

export function readBinary(body: Body): RawInstruction {
  const { source } = body;
  const left = body.takeTypedValue();
  const { type } = left;
  const operands = [left, body.takeValue(type)];
  return withFlags(source, new RawInstruction(opcodes[binaryOpcodeOf(source.take(), type)], type, operands, null));
}

export function readUnary(body: Body): RawInstruction {
  const value = body.takeTypedValue();
  return withFlags(body.source, checked(unaryOpcodeOf(body.source.take()), value.type, [value]));
}

export function readFreeze(body: Body): RawInstruction {
  const value = body.takeTypedValue();
  return checked("freeze", value.type, [value]);
}

export function readCast(body: Body): RawInstruction {
  const { source } = body;
  const value = body.takeTypedValue();
  const type = takeValueType(source);
  return withFlags(source, checked(decode(castOpcodes, source.take(), "a cast"), type, [value]));
}

export function readCompare(body: Body): RawInstruction {
  const { source } = body;
  const left = body.takeTypedValue();
  const { type } = left;
  const operands = [left, body.takeValue(type)];
  const code = source.take();
  const opcode = compareOpcodeOf(code);
  const isPlain = opcode === "icmp" && (type.kind === "integer" || type.kind === "pointer");
  const compare = isPlain
    ? new RawInstruction(opcodes.icmp, source.context.i1, operands, null)
    : checked(opcode, compareResultTypeOf(type), operands);
  compare.predicate = predicateOf(code);
  return withFlags(source, compare);
}

export function readSelect(body: Body): RawInstruction {
  const { source } = body;
  const ifTrue = body.takeTypedValue();
  const ifFalse = body.takeValue(ifTrue.type);
  const isOld = source.record.code === FunctionCode.SELECT;
  const condition = isOld ? body.takeValue(source.context.i1) : body.takeTypedValue();
  return withFastMathFlags(source, checked("select", ifTrue.type, [condition, ifTrue, ifFalse]));
}

export function readPhi(body: Body): RawInstruction {
  const { source } = body;
  const type = takeValueType(source);
  const operands = new Array<Value>(source.remaining & ~1);
  for (let i = 0; i < operands.length; i += 2) {
    operands[i] = body.takeSignedValue(type);
    operands[i + 1] = body.takeBlock();
  }
  return withFastMathFlags(source, new RawInstruction(opcodes.phi, type, operands, null));
}

/** Until 3.5 an index was always an `i32`, and its type was never written. */
function takeLane(body: Body): Value {
  const { source } = body;
  if (source.remaining > 1) return body.takeTypedValue();
  const id = body.takeId();
  return body.values[id] ?? body.value(id, source.context.i32);
}

export function readExtractElement(body: Body): RawInstruction {
  const vector = body.takeTypedValue();
  return checked("extractelement", elementTypeOf(vector.type), [vector, takeLane(body)]);
}

export function readInsertElement(body: Body): RawInstruction {
  const vector = body.takeTypedValue();
  return checked("insertelement", vector.type, [vector, body.takeValue(elementTypeOf(vector.type)), takeLane(body)]);
}

export function readShuffle(body: Body): RawInstruction {
  const left = body.takeTypedValue();
  const right = body.takeValue(left.type);
  const mask = body.reader.values.constant(body.takeId());
  return checked("shufflevector", shuffleResultTypeOf(left.type, mask.type), [left, right, mask]);
}

export function readExtractValue(body: Body): RawInstruction {
  const aggregate = body.takeTypedValue();
  const path = body.source.takeRest();
  return new RawInstruction(opcodes.extractvalue, pathTypeOf(aggregate.type, path), [aggregate], path);
}

export function readInsertValue(body: Body): RawInstruction {
  const aggregate = body.takeTypedValue();
  return checked("insertvalue", aggregate.type, [aggregate, body.takeTypedValue()], body.source.takeRest());
}

export function readVariadicArgument(body: Body): RawInstruction {
  const list = body.takeValue(body.source.takeType());
  return new RawInstruction(opcodes.va_arg, takeValueType(body.source), [list], null);
}
