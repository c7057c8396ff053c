/** Instructions that allocate, address or access memory. */
import { constantInt, type Opcode, type Type, type Value } from "@wyrm/ir-core";
import {
  atomicOperations,
  atomicOrderings,
  gepResultTypeOf,
  type OpcodeInfo,
  opcodes,
  RawInstruction,
} from "@wyrm/ir-core/internal";
import { readAttributes, withValueAttributes } from "./attributes.ts";
import { clues } from "./clues.ts";
import { impliedPointee } from "./constant-expressions.ts";
import type { OperandsReader } from "./instructions.ts";
import type { Lexer } from "./lexer.ts";
import { readAlignment } from "./numbers.ts";
import { acceptOperandComma } from "./operators.ts";
import type { Reader } from "./reader.ts";
import { readAddressSpace, readType } from "./types.ts";
import { readNextOperand, readTypedValue, readValue } from "./values.ts";

/** `volatile load` and `volatile store`, after the first word. */
export function readVolatileAccess(reader: Reader): RawInstruction {
  reader.note(clues.volatilePrefix, reader.statementStart);
  const opcode = reader.lexer.expectOneOf(["load", "store"], "'load' or 'store'");
  const access = memoryReaders[opcode](reader, opcodes[opcode]);
  access.isVolatile = true;
  return access;
}

/** Reads the type that is accessed and the type of the pointer, of which old IR has only the second. */
function readAccessTypes(reader: Reader, found: { pointer: Type }): Type {
  const { lexer } = reader;
  const { start } = lexer;
  const first = readType(reader);
  const isExplicit = lexer.accept(",");
  reader.note(isExplicit ? clues.explicitTypes : clues.implicitTypes, start);
  found.pointer = isExplicit ? readType(reader) : first;
  return isExplicit ? first : impliedPointee(reader, first, start);
}

function readOrdering(lexer: Lexer, instruction: RawInstruction): void {
  if (lexer.accept("singlethread")) {
    instruction.syncScope = "singlethread";
  } else if (lexer.accept("syncscope")) {
    lexer.expect("(");
    instruction.syncScope = lexer.takeString();
    lexer.expect(")");
  }
  instruction.ordering = lexer.expectOneOf(atomicOrderings, "an ordering, such as 'seq_cst'");
}

function readOptionalAlignment(lexer: Lexer, instruction: RawInstruction): RawInstruction {
  while (acceptOperandComma(lexer)) {
    if (!lexer.accept("align")) lexer.expected("'align' or metadata");
    instruction.align = readAlignment(lexer);
  }
  return instruction;
}

function finishAccess(reader: Reader, access: RawInstruction, isAtomic: boolean, isVolatile: boolean): RawInstruction {
  const { lexer } = reader;
  if (isVolatile) access.isVolatile = true;
  if (isAtomic) readOrdering(lexer, access);
  readOptionalAlignment(lexer, access);
  if (isAtomic && access.align === 0)
    lexer.fail(`an atomic ${access.opcode} needs an alignment`, reader.statementStart);
  return access;
}

function readAlloca(reader: Reader, info: OpcodeInfo): RawInstruction {
  const { lexer, context } = reader;
  const isInAlloca = lexer.accept("inalloca");
  const isSwiftError = lexer.accept("swifterror");
  const type = readType(reader);
  let count: Value | null = null;
  let align = 0;
  let addressSpace: number | null = null;
  while (addressSpace === null && acceptOperandComma(lexer)) {
    if (lexer.is("addrspace")) addressSpace = readAddressSpace(reader, 0);
    else if (align === 0 && lexer.accept("align")) align = readAlignment(lexer);
    else if (align === 0 && count === null) count = readTypedValue(reader);
    else lexer.expected(align === 0 ? "'align', 'addrspace' or metadata" : "'addrspace' or metadata");
  }
  const operands = [count ?? constantInt(context.i32, 1)];
  const alloca = new RawInstruction(info, reader.pointerTo(type, addressSpace ?? 0), operands, type);
  alloca.align = align;
  alloca.isInAlloca = isInAlloca;
  alloca.isSwiftError = isSwiftError;
  return alloca;
}

function readCompareExchange(reader: Reader, info: OpcodeInfo): RawInstruction {
  const { lexer, context } = reader;
  const isWeak = lexer.accept("weak");
  const isVolatile = lexer.accept("volatile");
  const operands = [readTypedValue(reader), readNextOperand(reader), readNextOperand(reader)];
  const exchange = new RawInstruction(info, operands[1]!.type, operands, null);
  exchange.isWeak = isWeak;
  exchange.isVolatile = isVolatile;
  readOrdering(lexer, exchange);
  exchange.failureOrdering = lexer.acceptOneOf(atomicOrderings);
  // The second ordering and the flag in the result came in the same release.
  const isOld = exchange.failureOrdering === null;
  if (isOld && isWeak) lexer.expected("the ordering on failure");
  if (!isOld) exchange.type = context.structType([exchange.type, context.i1]);
  reader.note(isOld ? clues.oneOrdering : clues.twoOrderings, reader.statementStart);
  return readOptionalAlignment(lexer, exchange);
}

export const memoryReaders = {
  alloca: readAlloca,
  cmpxchg: readCompareExchange,
  load(reader, info) {
    const isAtomic = reader.lexer.accept("atomic");
    const isVolatile = reader.lexer.accept("volatile");
    const promised = readAttributes(reader);
    const found = { pointer: reader.context.ptr as Type };
    const type = readAccessTypes(reader, found);
    const load = new RawInstruction(info, type, [readValue(reader, found.pointer)], null);
    return finishAccess(reader, withValueAttributes(reader, load, promised), isAtomic, isVolatile);
  },
  store(reader, info) {
    const isAtomic = reader.lexer.accept("atomic");
    const isVolatile = reader.lexer.accept("volatile");
    const operands = [readTypedValue(reader), readNextOperand(reader)];
    return finishAccess(reader, new RawInstruction(info, reader.context.void, operands, null), isAtomic, isVolatile);
  },
  getelementptr(reader, info) {
    const found = { pointer: reader.context.ptr as Type };
    const sourceType = readAccessTypes(reader, found);
    const operands = [readValue(reader, found.pointer)];
    while (acceptOperandComma(reader.lexer)) operands.push(readTypedValue(reader));
    return new RawInstruction(info, gepResultTypeOf(sourceType, operands), operands.slice(), sourceType);
  },
  fence(reader, info) {
    const fence = new RawInstruction(info, reader.context.void, [], null);
    readOrdering(reader.lexer, fence);
    return fence;
  },
  atomicrmw(reader, info) {
    const { lexer } = reader;
    const isVolatile = lexer.accept("volatile");
    const operation = lexer.expectOneOf(atomicOperations, "an atomic operation, such as 'xchg'");
    const operands = [readTypedValue(reader), readNextOperand(reader)];
    const update = new RawInstruction(info, operands[1]!.type, operands, null);
    update.operation = operation;
    update.isVolatile = isVolatile;
    readOrdering(lexer, update);
    return readOptionalAlignment(lexer, update);
  },
} satisfies Partial<Record<Opcode, OperandsReader>>;
