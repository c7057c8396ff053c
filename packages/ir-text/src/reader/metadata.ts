/** The grammar of metadata, both with the types that LLVM 3.5 wrote and without. */
import { type Attachment, isLocal, type Metadata, type MetadataNode, type MetadataOperand } from "@wyrm/ir-core";
import type { RawNode } from "@wyrm/ir-core/internal";
import { clues } from "./clues.ts";
import { readConstant } from "./constants.ts";
import { readDebugNode, readExpressionElements } from "./debug-nodes.ts";
import { readUnsigned } from "./numbers.ts";
import type { Reader } from "./reader.ts";
import { readType } from "./types.ts";
import { readTypedValue, readValue } from "./values.ts";

/** `!N = ...`. */
export function readNodeDefinition(reader: Reader): void {
  const { lexer } = reader;
  const { start } = lexer;
  const node = reader.metadata.define(readNodeNumber(reader), start);
  lexer.expect("=");
  const isTyped = lexer.accept("metadata");
  reader.note(isTyped ? clues.typedMetadata : clues.untypedMetadata, start);
  node.isDistinct = lexer.accept("distinct");
  if (lexer.is("<metadata name>")) {
    readDebugNode(reader, node);
  } else {
    if (!lexer.accept("!")) lexer.expected("a node, such as '!{}'");
    node.values = reader.list("{", "}", readElement).slice();
  }
}

/** `!name = !{...}`. A second definition adds to the first. */
export function readNamedMetadata(reader: Reader): void {
  const { lexer, module } = reader;
  const name = lexer.word.text;
  const nodes = module.namedMetadata.get(name) ?? [];
  module.namedMetadata.set(name, nodes);
  reader.origin.declarationOffsets.set(`!${name}`, lexer.start);
  lexer.next();
  lexer.expect("=");
  lexer.expect("!");
  // LLVM 2.9 wrote `null` for a node that had been deleted.
  for (const node of reader.list("{", "}", () => (lexer.accept("null") ? null : readNode(reader)))) {
    if (node !== null) nodes.push(node);
  }
}

/** `!kind !node`. */
export function readAttachment(reader: Reader): Attachment {
  const kind = reader.lexer.word.text;
  reader.lexer.next();
  return { kind, node: readNode(reader) };
}

export function readGlobalAttachments(reader: Reader): Attachment[] {
  const attachments: Attachment[] = [];
  while (reader.lexer.is("<metadata name>")) attachments.push(readAttachment(reader));
  return attachments;
}

function readNodeNumber({ lexer }: Reader): number {
  const { number } = lexer;
  if (lexer.accept("<metadata id>")) return number;
  if (!lexer.accept("!")) lexer.expected("a node, such as '!0'");
  return readUnsigned(lexer, "the number of a node");
}

/** A node, by number or written in place. */
export function readNode(reader: Reader): MetadataNode {
  const { lexer, metadata } = reader;
  const { token, start } = lexer;
  if (token === "<metadata name>") return readInlineDebugNode(reader).node;
  if (token !== "!" || lexer.peek() !== "{") return metadata.use(readNodeNumber(reader), start).node;
  return tupleOf(reader, readInlineElements(reader), start);
}

function readInlineDebugNode(reader: Reader): RawNode {
  const { lexer, metadata } = reader;
  const { start } = lexer;
  if (lexer.word.text === "DIExpression") return metadata.expression(readExpressionElements(reader), start);
  const node = metadata.create("tuple", [], start);
  reader.enter();
  readDebugNode(reader, node);
  reader.leave();
  return node;
}

/** Up to LLVM 3.5, a tuple in a function could hold the function's values. */
function readInlineElements(reader: Reader): (MetadataOperand | null)[] {
  reader.enter();
  reader.lexer.next();
  const elements = reader.list("{", "}", () => (reader.lexer.accept("null") ? null : readAnyMetadata(reader, true)));
  reader.leave();
  return elements;
}

function isLocalOperand(operand: MetadataOperand | null): boolean {
  return typeof operand === "object" && operand !== null && "type" in operand && isLocal(operand);
}

function tupleOf(reader: Reader, elements: (MetadataOperand | null)[], start: number): MetadataNode {
  if (elements.some(isLocalOperand)) {
    reader.note(clues.localTuples, start);
    reader.origin.noteOmission("a function's values inside a metadata tuple", true, start);
  }
  const kept = elements.map((element) => (isLocalOperand(element) ? null : (element as Metadata | null)));
  return reader.metadata.create("tuple", kept, start).node;
}

/** An element of a tuple or a field of a node: metadata that mentions no function's values, or null. */
export function readElement(reader: Reader): Metadata | null {
  return reader.lexer.accept("null") ? null : (readAnyMetadata(reader, false) as Metadata);
}

function readAnyMetadata(reader: Reader, mayBeLocal: boolean): MetadataOperand {
  const { lexer } = reader;
  if (lexer.is("metadata")) {
    reader.note(clues.typedMetadata);
    lexer.next();
    if (!lexer.is("<metadata id>") && !lexer.is("!")) lexer.expected("a node or a string");
  }
  const { token, start } = lexer;
  if (token === "<metadata id>" || token === "<metadata name>") return readNode(reader);
  if (token === "!") {
    lexer.next();
    if (lexer.is("<string>")) return lexer.takeString();
    lexer.seek(start);
    return readNode(reader);
  }
  const type = readType(reader);
  return mayBeLocal && reader.locals !== null ? readValue(reader, type) : readConstant(reader, type);
}

/** What follows `metadata` in a call, or an operand of a debug record. */
export function readMetadataOperand(reader: Reader): MetadataOperand {
  const { lexer } = reader;
  const { start } = lexer;
  if (lexer.is("<metadata name>") && lexer.word.text === "DIArgList") {
    lexer.next();
    return { kind: "DIArgList", values: reader.list("(", ")", readTypedValue) };
  }
  if (!lexer.is("!") || lexer.peek() !== "{") return readAnyMetadata(reader, true);
  const elements = readInlineElements(reader);
  if (elements.length !== 1 || !isLocalOperand(elements[0]!)) return tupleOf(reader, elements, start);
  reader.note(clues.localTuples, start);
  return elements[0]!;
}
