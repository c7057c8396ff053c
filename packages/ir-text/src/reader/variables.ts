/** Variables, aliases, ifuncs and comdats. */
import type { Attachment, Comdat, Constant, GlobalVariable, Type } from "@wyrm/ir-core";
import { sanitizerMarkers } from "@wyrm/ir-core/internal";
import { readFunctionAttributes } from "./attributes.ts";
import { clues } from "./clues.ts";
import { impliedPointee, isAtExpression, readExpression } from "./constant-expressions.ts";
import { readConstant, readTypedConstant } from "./constants.ts";
import { applyPrefix, type GlobalPrefix, linkages, readGlobalPrefix, readObjectProperty } from "./global-properties.ts";
import type { Lexer } from "./lexer.ts";
import { type Key, keyAt } from "./lookahead.ts";
import { readAttachment } from "./metadata.ts";
import type { Reader } from "./reader.ts";
import { readAddressSpace, readType } from "./types.ts";

const codeModels = ["tiny", "small", "kernel", "medium", "large"] as const;

/** `@name = ...`. Old IR could leave out the name of a numbered global. */
export function readGlobalDefinition(reader: Reader): void {
  const { lexer } = reader;
  const { start } = lexer;
  const isNamed = lexer.is("<global>") || lexer.is("<global id>");
  const key = reader.globals.keyOfDefinition(isNamed ? keyAt(lexer) : null, start);
  if (isNamed) {
    lexer.next();
    lexer.expect("=");
  } else {
    reader.listener?.spelling(3.8, start);
  }
  const prefix = readGlobalPrefix(reader);
  const kind = lexer.acceptOneOf(["alias", "ifunc"]);
  if (kind === null) readVariable(reader, key, prefix, start);
  else readIndirectSymbol(reader, kind, key, prefix, start);
}

function readVariable(reader: Reader, key: Key, prefix: GlobalPrefix, start: number): void {
  const { lexer } = reader;
  const addressSpace = readAddressSpace(reader, 0);
  // Up to LLVM 3.4 it came after the address space.
  prefix.unnamedAddress ??= lexer.acceptOneOf(["unnamed_addr"]);
  const isExternallyInitialized = lexer.accept("externally_initialized");
  const isConstant = lexer.expectOneOf(["global", "constant"], "'global', 'constant' or 'alias'") === "constant";
  const typeStart = lexer.start;
  const type = readType(reader);
  if (type.kind === "function" || type.kind === "label" || type.kind === "metadata" || type.kind === "token") {
    lexer.fail(`a variable cannot have type ${type}`, typeStart);
  }
  const variable = reader.globals.define(key, "variable", type, addressSpace, start);
  applyPrefix(prefix, variable);
  variable.isConstant = isConstant;
  variable.isExternallyInitialized = isExternallyInitialized;
  const isImported = prefix.linkage === null && prefix.dllStorage === "dllimport";
  if (isImported) reader.note(clues.storageAsLinkage, start);
  if (!isImported && prefix.linkage !== "external" && prefix.linkage !== "extern_weak") {
    variable.initializer = readConstant(reader, type);
  }
  const attachments: Attachment[] = [];
  while (lexer.accept(",")) {
    if (lexer.is("<metadata name>")) attachments.push(readAttachment(reader));
    else if (!readObjectProperty(reader, variable)) readVariableProperty(reader, variable);
  }
  if (attachments.length > 0) variable.attachments = attachments;
  reader.attributes.assignLater(variable, readFunctionAttributes(reader));
}

function readVariableProperty({ lexer }: Reader, variable: GlobalVariable): void {
  if (lexer.accept("code_model")) {
    const { start } = lexer;
    const name = lexer.takeString();
    const model = codeModels.find((each) => each === name);
    variable.codeModel = model ?? lexer.fail(`the code models are ${codeModels.join(", ")}`, start);
  } else {
    const marker = lexer.expectOneOf(sanitizerMarkers, "a property of a variable, such as 'align'");
    const before = variable.sanitizerMarkers;
    variable.sanitizerMarkers = sanitizerMarkers.filter((each) => each === marker || before.includes(each));
  }
}

function readIndirectSymbol(
  reader: Reader,
  kind: "alias" | "ifunc",
  key: Key,
  prefix: GlobalPrefix,
  start: number,
): void {
  const lexer: Lexer = reader.lexer;
  if (prefix.linkage === null) {
    prefix.linkage = lexer.acceptOneOf(linkages);
    if (prefix.linkage !== null) reader.note(clues.linkageAfterAlias, start);
  }
  const targetStart = lexer.start;
  const first = isAtExpression(lexer) ? null : readType(reader);
  const isExplicit = first !== null && lexer.accept(",");
  reader.note(isExplicit ? clues.explicitAliasType : clues.implicitAliasType, start);
  const target = readTarget(reader, isExplicit ? null : first);
  const { type } = target;
  if (type.kind !== "pointer")
    lexer.fail(`an ${kind} must stand for a pointer, not a value of type ${type}`, targetStart);
  const valueType = isExplicit ? first : impliedPointee(reader, first ?? type, targetStart);
  const symbol = reader.globals.define(key, kind, valueType, type.addressSpace, start);
  applyPrefix(prefix, symbol);
  if (symbol.kind === "alias") symbol.aliasee = target;
  else symbol.resolver = target;
  const attachments: Attachment[] = [];
  while (lexer.accept(",")) {
    if (lexer.accept("partition")) symbol.partition = lexer.takeString();
    else if (kind === "ifunc" && lexer.is("<metadata name>")) attachments.push(readAttachment(reader));
    else lexer.expected("'partition'");
  }
  symbol.attachments = attachments;
}

/** An expression needs no type before it here. */
function readTarget(reader: Reader, type: Type | null): Constant {
  if (type !== null) return readConstant(reader, type);
  return isAtExpression(reader.lexer) ? readExpression(reader) : readTypedConstant(reader);
}

/** `$name = comdat ...`. */
export function readComdat(reader: Reader): void {
  const { lexer } = reader;
  const comdat = reader.globals.defineComdat(lexer.word.text, lexer.start);
  const selections: readonly Comdat["selection"][] = ["any", "exactmatch", "largest", "nodeduplicate", "samesize"];
  lexer.next();
  lexer.expect("=");
  lexer.expect("comdat");
  comdat.selection = lexer.accept("noduplicates")
    ? "nodeduplicate"
    : lexer.expectOneOf(selections, "a selection, such as 'any'");
}
