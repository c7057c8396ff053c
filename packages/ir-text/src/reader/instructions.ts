/** Finds the reader of each instruction, and reads those that compute a value from their operands alone. */
import type { Opcode, Type, Value } from "@wyrm/ir-core";
import {
  compareResultTypeOf,
  elementTypeOf,
  type OpcodeInfo,
  opcodes,
  pathTypeOf,
  RawInstruction,
  shuffleResultTypeOf,
} from "@wyrm/ir-core/internal";
import { readAttributes, withValueAttributes } from "./attributes.ts";
import { readCall, readMarkedCall } from "./calls.ts";
import { controlReaders } from "./control-instructions.ts";
import { memoryReaders, readVolatileAccess } from "./memory-instructions.ts";
import { acceptOperandComma, readFlags, readPath, readPredicate } from "./operators.ts";
import type { Reader } from "./reader.ts";
import { readType } from "./types.ts";
import { readBlock, readNextOperand, readTypedValue, readValue } from "./values.ts";

/** Reads what follows an opcode. */
export type OperandsReader = (reader: Reader, info: OpcodeInfo) => RawInstruction;

export interface InstructionReader {
  readonly info: OpcodeInfo;
  readonly read: OperandsReader;
}

/** Reads an instruction from its first keyword up to its metadata. */
export function readInstruction(reader: Reader): RawInstruction {
  const { lexer } = reader;
  const { word } = lexer;
  if (!lexer.isKeyword) lexer.expected("an instruction");
  word.instructionReader ??= findReader(reader);
  const { info, read } = word.instructionReader;
  lexer.next();
  if (info.permittedFlagBits === 0) return read(reader, info);
  const flagBits = readFlags(lexer, info);
  const instruction = read(reader, info);
  instruction.flagBits |= flagBits;
  return instruction;
}

function findReader({ lexer }: Reader): InstructionReader {
  const { token } = lexer;
  if (token === "tail" || token === "musttail" || token === "notail") {
    return { info: opcodes.call, read: (reader) => readMarkedCall(reader, token) };
  }
  if (token === "volatile") return { info: opcodes.load, read: readVolatileAccess };
  if (token === "getresult") return { info: opcodes.extractvalue, read: readExtractValue };
  if (token === "malloc" || token === "free") {
    lexer.fail(`the ${token} instruction is older than LLVM 2.9; call @${token} instead`, lexer.start, "unsupported");
  }
  if (!Object.hasOwn(opcodes, token)) lexer.expected("an instruction");
  const info = opcodes[token as Opcode];
  return { info, read: readersByForm[info.form] ?? readersByOpcode[info.opcode]! };
}

function readPair(reader: Reader, type: Type): Value[] {
  const left = readValue(reader, type);
  reader.lexer.expect(",");
  return [left, readValue(reader, type)];
}

function readBinary(reader: Reader, info: OpcodeInfo): RawInstruction {
  const type = readType(reader);
  return new RawInstruction(info, type, readPair(reader, type), null);
}

function readCompare(reader: Reader, info: OpcodeInfo): RawInstruction {
  const predicate = readPredicate(reader.lexer, info);
  const type = readType(reader);
  const compare = new RawInstruction(info, compareResultTypeOf(type), readPair(reader, type), null);
  compare.predicate = predicate;
  return compare;
}

/** Its attributes may follow the opcode, as they are printed, or stand before the result's type, as a call's do. */
function readIntToPtr(reader: Reader, info: OpcodeInfo): RawInstruction {
  const first = readAttributes(reader);
  const value = readTypedValue(reader);
  reader.lexer.expect("to");
  const promised = readAttributes(reader, first);
  return withValueAttributes(reader, new RawInstruction(info, readType(reader), [value], null), promised);
}

function readCast(reader: Reader, info: OpcodeInfo): RawInstruction {
  if (info.opcode === "inttoptr") return readIntToPtr(reader, info);
  const value = readTypedValue(reader);
  reader.lexer.expect("to");
  return new RawInstruction(info, readType(reader), [value], null);
}

function readUnary(reader: Reader, info: OpcodeInfo): RawInstruction {
  const value = readTypedValue(reader);
  return new RawInstruction(info, value.type, [value], null);
}

function readThree(reader: Reader): [Value, Value, Value] {
  return [readTypedValue(reader), readNextOperand(reader), readNextOperand(reader)];
}

function readExtractValue(reader: Reader, info: OpcodeInfo): RawInstruction {
  const aggregate = readTypedValue(reader);
  const path = readPath(reader.lexer);
  return new RawInstruction(info, pathTypeOf(aggregate.type, path), [aggregate], path);
}

const valueReaders = {
  fneg: readUnary,
  freeze: readUnary,
  extractvalue: readExtractValue,
  phi(reader, info) {
    const { lexer } = reader;
    const type = readType(reader);
    const operands: Value[] = [];
    for (let hasMore = lexer.is("["); hasMore; hasMore = acceptOperandComma(lexer)) {
      lexer.expect("[");
      const value = readValue(reader, type);
      lexer.expect(",");
      operands.push(value, readBlock(reader));
      lexer.expect("]");
    }
    return new RawInstruction(info, type, operands.slice(), null);
  },
  select(reader, info) {
    const operands = readThree(reader);
    reader.agreement.observe(operands[2].type, operands[1].type, reader.statementStart);
    return new RawInstruction(info, operands[1].type, operands, null);
  },
  va_arg(reader, info) {
    const list = readTypedValue(reader);
    reader.lexer.expect(",");
    return new RawInstruction(info, readType(reader), [list], null);
  },
  extractelement(reader, info) {
    const vector = readTypedValue(reader);
    return new RawInstruction(info, elementTypeOf(vector.type), [vector, readNextOperand(reader)], null);
  },
  insertelement(reader, info) {
    const operands = readThree(reader);
    return new RawInstruction(info, operands[0].type, operands, null);
  },
  shufflevector(reader, info) {
    const operands = readThree(reader);
    return new RawInstruction(info, shuffleResultTypeOf(operands[0].type, operands[2].type), operands, null);
  },
  insertvalue(reader, info) {
    const operands = [readTypedValue(reader), readNextOperand(reader)];
    const path = readPath(reader.lexer);
    const { type } = operands[0]!;
    reader.agreement.observe(operands[1]!.type, pathTypeOf(type, path), reader.statementStart);
    return new RawInstruction(info, type, operands, path);
  },
} satisfies Partial<Record<Opcode, OperandsReader>>;

const readersByForm = { binary: readBinary, compare: readCompare, cast: readCast, call: readCall, other: undefined };
const readersByOpcode: Partial<Record<Opcode, OperandsReader>> = {
  ...valueReaders,
  ...memoryReaders,
  ...controlReaders,
};
