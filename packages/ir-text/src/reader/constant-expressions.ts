/** Constant expressions of every era, as written. The upgrade folds them, and the verifier checks their types. */
import {
  type Constant,
  constantExpression,
  type Flag,
  type InRange,
  type Opcode,
  scalarTypeOf,
  type Type,
} from "@wyrm/ir-core";
import {
  compareResultTypeOf,
  elementTypeOf,
  flagsOf,
  gepResultTypeOf,
  type OpcodeInfo,
  opcodes,
  pathTypeOf,
  shuffleResultTypeOf,
} from "@wyrm/ir-core/internal";
import { clues } from "./clues.ts";
import { readConstant, readTypedConstant } from "./constants.ts";
import type { Lexer } from "./lexer.ts";
import { readIntegerIn } from "./numbers.ts";
import { readFlags, readPath, readPredicate } from "./operators.ts";
import type { Reader } from "./reader.ts";
import { readType } from "./types.ts";

export function isAtExpression({ token }: Lexer): boolean {
  return Object.hasOwn(opcodes, token) && opcodes[token as Opcode].asConstant !== "never";
}

export function readExpression(reader: Reader): Constant {
  const { lexer } = reader;
  const info = opcodes[lexer.token as Opcode];
  const { opcode } = info;
  lexer.next();
  const flags = flagsOf(readFlags(lexer, info));
  if (opcode === "getelementptr") return readAddressExpression(reader, flags);
  const predicate = info.form === "compare" ? readPredicate(lexer, info) : null;
  lexer.expect("(");
  const operands = [readTypedConstant(reader)];
  while (operands.length < operandCountOf(info)) {
    lexer.expect(",");
    operands.push(readTypedConstant(reader));
  }
  const indices = opcode === "extractvalue" || opcode === "insertvalue" ? readPath(lexer) : null;
  if (info.form === "cast") lexer.expect("to");
  const type = info.form === "cast" ? readType(reader) : resultTypeOf(info, operands, indices);
  lexer.expect(")");
  return constantExpression(opcode, type, operands, { flags, predicate, indices });
}

function operandCountOf({ opcode, form }: OpcodeInfo): number {
  if (form === "cast" || opcode === "fneg" || opcode === "extractvalue") return 1;
  return opcode === "select" || opcode === "insertelement" || opcode === "shufflevector" ? 3 : 2;
}

function resultTypeOf({ opcode, form }: OpcodeInfo, operands: readonly Constant[], path: number[] | null): Type {
  const { type } = operands[opcode === "select" ? 1 : 0]!;
  if (form === "compare") return compareResultTypeOf(type);
  if (opcode === "extractelement") return elementTypeOf(type);
  if (opcode === "shufflevector") return shuffleResultTypeOf(type, operands[2]!.type);
  return opcode === "extractvalue" ? pathTypeOf(type, path!) : type;
}

/** What an old `load`, `getelementptr` or alias left unsaid: the pointee of the type written at `offset`. */
export function impliedPointee(reader: Reader, written: Type, offset: number): Type {
  const pointer = scalarTypeOf(written);
  if (pointer.kind === "pointer" && pointer.pointee !== null) return pointer.pointee;
  return reader.lexer.fail(`expected a type and a comma before the pointer, found only ${written}`, offset);
}

function readAddressExpression(reader: Reader, flags: readonly Flag[]): Constant {
  const { lexer } = reader;
  const inRange = lexer.is("inrange") ? readByteRange(reader) : null;
  lexer.expect("(");
  const { start } = lexer;
  const first = readType(reader);
  const isExplicit = lexer.accept(",");
  reader.note(isExplicit ? clues.explicitTypes : clues.implicitTypes, start);
  const sourceType = isExplicit ? first : impliedPointee(reader, first, start);
  const operands = [isExplicit ? readTypedConstant(reader) : readConstant(reader, first)];
  let inRangeIndex: number | null = null;
  while (lexer.accept(",")) {
    if (inRangeIndex === null && inRange === null && lexer.is("inrange")) {
      reader.note(clues.inRangeIndex);
      inRangeIndex = operands.length - 1;
      lexer.next();
    }
    operands.push(readTypedConstant(reader));
  }
  lexer.expect(")");
  const details = { flags, sourceType, inRange, inRangeIndex };
  return constantExpression("getelementptr", gepResultTypeOf(sourceType, operands), operands, details);
}

function readByteRange(reader: Reader): InRange {
  const { lexer } = reader;
  const offset = lexer.start;
  const readBound = (): bigint => BigInt(readIntegerIn(lexer, -(2n ** 63n), 2n ** 63n - 1n, "a bound of inrange"));
  reader.note(clues.inRangeBytes);
  lexer.next();
  lexer.expect("(");
  const start = readBound();
  lexer.expect(",");
  const end = readBound();
  lexer.expect(")");
  if (start >= end) lexer.fail("inrange must end after its start", offset);
  return { start, end };
}
