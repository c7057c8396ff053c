/** Terminators other than calls, and the pads of exception handling. */
import type { Constant, Opcode, Value } from "@wyrm/ir-core";
import { type OpcodeInfo, RawInstruction } from "@wyrm/ir-core/internal";
import { clues } from "./clues.ts";
import { readTypedConstant } from "./constants.ts";
import type { OperandsReader } from "./instructions.ts";
import type { Reader } from "./reader.ts";
import { readResultType, readType } from "./types.ts";
import { readDestination, readTypedArgument, readTypedValue, readValue } from "./values.ts";

function withoutResult(reader: Reader, info: OpcodeInfo, operands: Value[]): RawInstruction {
  return new RawInstruction(info, reader.context.void, operands, null);
}

function readNextDestination(reader: Reader): Value {
  reader.lexer.expect(",");
  return readDestination(reader);
}

/** `within %pad` or `from %pad`. */
function readPad(reader: Reader, keyword: string): Value {
  reader.lexer.expect(keyword);
  return readValue(reader, reader.context.token);
}

/** `unwind label %block`, or `unwind to caller`, which gives no block. */
function readUnwindDestination(reader: Reader): Value[] {
  const { lexer } = reader;
  lexer.expect("unwind");
  if (!lexer.accept("to")) return [readDestination(reader)];
  lexer.expect("caller");
  return [];
}

function readFuncletPad(reader: Reader, info: OpcodeInfo): RawInstruction {
  const operands = [readPad(reader, "within"), ...reader.list("[", "]", readTypedArgument)];
  return new RawInstruction(info, reader.context.token, operands, null);
}

/** Until LLVM 3.6 each landing pad named the personality, and all in a function had to agree. */
function readPadPersonality(reader: Reader): void {
  const { lexer } = reader;
  const { fn } = reader.locals!;
  const { start } = lexer;
  reader.note(clues.padPersonality);
  lexer.next();
  const personality = readTypedConstant(reader);
  fn.personality ??= personality;
  if (withoutCasts(fn.personality) !== withoutCasts(personality)) {
    lexer.fail("this landing pad has another personality than the function's first one", start);
  }
}

function withoutCasts(constant: Constant): Constant {
  return constant.kind === "expression" && constant.opcode === "bitcast"
    ? withoutCasts(constant.operands[0]!)
    : constant;
}

function readLandingPad(reader: Reader, info: OpcodeInfo): RawInstruction {
  const { lexer } = reader;
  const type = readType(reader);
  if (lexer.is("personality")) readPadPersonality(reader);
  const isCleanup = lexer.accept("cleanup");
  const clauses: Value[] = [];
  while (lexer.is("catch") || lexer.is("filter")) {
    const { token, start } = lexer;
    lexer.next();
    const clause = readTypedConstant(reader);
    if ((clause.type.kind === "array") !== (token === "filter")) {
      lexer.fail(token === "filter" ? "a filter must be an array" : "a catch clause cannot be an array", start);
    }
    clauses.push(clause);
  }
  const pad = new RawInstruction(info, type, clauses, null);
  pad.isCleanup = isCleanup;
  return pad;
}

export const controlReaders = {
  landingpad: readLandingPad,
  catchpad: readFuncletPad,
  cleanuppad: readFuncletPad,
  unreachable: (reader, info) => withoutResult(reader, info, []),
  unwind: (reader, info) => withoutResult(reader, info, []),
  resume: (reader, info) => withoutResult(reader, info, [readTypedValue(reader)]),
  cleanupret: (reader, info) =>
    withoutResult(reader, info, [readPad(reader, "from"), ...readUnwindDestination(reader)]),
  ret(reader, info) {
    const type = readResultType(reader);
    reader.agreement.observe(type, reader.locals!.fn.valueType.result, reader.statementStart);
    return withoutResult(reader, info, type === reader.context.void ? [] : [readValue(reader, type)]);
  },
  br(reader, info) {
    if (reader.lexer.is("label")) return withoutResult(reader, info, [readDestination(reader)]);
    return withoutResult(reader, info, [
      readTypedValue(reader),
      readNextDestination(reader),
      readNextDestination(reader),
    ]);
  },
  switch(reader, info) {
    const operands = [readTypedValue(reader), readNextDestination(reader)];
    reader.lexer.expect("[");
    while (!reader.lexer.accept("]")) operands.push(readTypedConstant(reader), readNextDestination(reader));
    return withoutResult(reader, info, operands.slice());
  },
  indirectbr(reader, info) {
    const address = readTypedValue(reader);
    reader.lexer.expect(",");
    return withoutResult(reader, info, [address, ...reader.list("[", "]", readDestination)]);
  },
  catchret(reader, info) {
    const pad = readPad(reader, "from");
    reader.lexer.expect("to");
    return withoutResult(reader, info, [pad, readDestination(reader)]);
  },
  catchswitch(reader, info) {
    const operands = [readPad(reader, "within"), ...reader.list("[", "]", readDestination)];
    const unwind = readUnwindDestination(reader);
    const dispatch = new RawInstruction(info, reader.context.token, operands.concat(unwind), null);
    dispatch.extraDestinationCount = unwind.length;
    return dispatch;
  },
} satisfies Partial<Record<Opcode, OperandsReader>>;
