/** Operands of instructions. */
import { type BasicBlock, constantInt, MetadataValue, type Type, type Value } from "@wyrm/ir-core";
import { readConstant } from "./constants.ts";
import { readMetadataOperand } from "./metadata.ts";
import type { Reader } from "./reader.ts";
import { readType } from "./types.ts";

export function readValue(reader: Reader, type: Type): Value {
  const { lexer } = reader;
  const { token } = lexer;
  if (token === "<local id>" || token === "<local>") return reader.locals!.readReference(type);
  if (token !== "<integer>" || type.kind !== "integer") return readConstant(reader, type);
  const constant = constantInt(type, lexer.number);
  lexer.next();
  return constant;
}

export function readTypedValue(reader: Reader): Value {
  return readValue(reader, readType(reader));
}

/** A comma, then a type and a value. */
export function readNextOperand(reader: Reader): Value {
  reader.lexer.expect(",");
  return readValue(reader, readType(reader));
}

/** A value where metadata may stand too: in a call, a bundle or a pad. */
export function readArgument(reader: Reader, type: Type): Value {
  const { context } = reader;
  return type === context.metadata ? new MetadataValue(context, readMetadataOperand(reader)) : readValue(reader, type);
}

export function readTypedArgument(reader: Reader): Value {
  return readArgument(reader, readType(reader));
}

/** `%name`, of a block. */
export function readBlock(reader: Reader): BasicBlock {
  const { lexer } = reader;
  if (lexer.token !== "<local id>" && lexer.token !== "<local>") lexer.expected("the name of a block");
  return reader.locals!.readReference(reader.context.label) as BasicBlock;
}

/** `label %name`. */
export function readDestination(reader: Reader): BasicBlock {
  reader.lexer.expect("label");
  return readBlock(reader);
}
