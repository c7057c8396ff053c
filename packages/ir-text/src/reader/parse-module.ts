/**
 * Reads the text of every release from LLVM 2.9 to 22 in one pass, straight into IR.
 *
 * The reader settles grammar alone: it fills in what an old spelling left unsaid and keeps the rest as written. Each
 * kind of name has a scope that lets it be used before its definition, and checks at the end that none is missing.
 */
import { Context, DataLayout, type Module } from "@wyrm/ir-core";
import { placed } from "@wyrm/ir-core/internal";
import { readAttributeGroup } from "./attributes.ts";
import { noteKeywords } from "./clues.ts";
import { readFunction, takeAlignmentFromAttributes } from "./functions.ts";
import { linkages } from "./global-properties.ts";
import type { SpanListener } from "./listener.ts";
import { readNamedMetadata, readNodeDefinition } from "./metadata.ts";
import { Reader } from "./reader.ts";
import { skipDependentLibraries, skipSummaryEntry, skipUseListOrder } from "./skipped.ts";
import { sourceBytes } from "./source.ts";
import { readComdat, readGlobalDefinition } from "./variables.ts";

/** Options of {@link parseModule}. */
export interface ParseOptions {
  /** For positions in errors, and the module's name. The default is `<string>`. */
  readonly fileName?: string;
  /** Modules in one context share their types. The default is a new one. */
  readonly context?: Context;
}

/**
 * Reads IR text of any release from LLVM 2.9 on. Old text gives a legacy module, and nothing is verified.
 * Bytes are UTF-8, or UTF-16 with a byte-order mark. Throws an `IrError` with a line and column for bad input.
 */
export function parseModule(source: Uint8Array | string, options: ParseOptions = {}): Module {
  return parseWithListener(source, options, null);
}

/** As {@link parseModule}, with a listener for the spans of the text. */
export function parseWithListener(
  source: Uint8Array | string,
  options: ParseOptions,
  listener: SpanListener | null,
): Module {
  const { fileName = "<string>", context = new Context() } = options;
  const reader = new Reader(sourceBytes(source, fileName), fileName, context, listener);
  const { lexer } = reader;
  try {
    lexer.next();
    while (!lexer.is("<end>")) readTopLevel(reader);
    finish(reader);
  } catch (error) {
    throw placed(error, () => lexer.locate(reader.statementStart));
  }
  return reader.module;
}

const startsOfUnnamedGlobals: readonly string[] = [
  ...linkages,
  "global",
  "constant",
  "hidden",
  "protected",
  "thread_local",
  "dllimport",
  "dllexport",
];

function readTopLevel(reader: Reader): void {
  const { lexer } = reader;
  const { token } = lexer;
  reader.statementStart = lexer.start;
  reader.listener?.statement("entity", lexer.start);
  if (token === "<metadata id>" || token === "!") readNodeDefinition(reader);
  else if (token === "define" || token === "declare") readFunction(reader);
  else if (token === "<global>" || token === "<global id>") readGlobalDefinition(reader);
  else if (token === "<local>" || token === "<local id>" || token === "type") reader.types.readDefinition();
  else if (token === "<comdat>") readComdat(reader);
  else if (token === "<metadata name>") readNamedMetadata(reader);
  else if (token === "attributes") readAttributeGroup(reader);
  else if (token === "target" || token === "source_filename" || token === "module") readModuleProperty(reader);
  else if (token === "<summary id>") skipSummaryEntry(reader);
  else if (token === "uselistorder" || token === "uselistorder_bb") skipUseListOrder(reader);
  else if (token === "deplibs") skipDependentLibraries(reader);
  else if (startsOfUnnamedGlobals.includes(token)) readGlobalDefinition(reader);
  else lexer.expected("a definition or declaration");
}

function readModuleProperty({ lexer, module, origin }: Reader): void {
  if (lexer.accept("module")) {
    lexer.expect("asm");
    const line = lexer.takeString();
    module.inlineAsm += line.endsWith("\n") || (line === "" && module.inlineAsm === "") ? line : `${line}\n`;
    return;
  }
  const choices = lexer.accept("target") ? ["triple", "datalayout"] : ["source_filename"];
  const property = lexer.expectOneOf(choices, "'triple' or 'datalayout'");
  lexer.expect("=");
  if (property !== "source_filename") origin.declarationOffsets.set(property, lexer.start);
  const text = lexer.takeString();
  if (property === "triple") module.targetTriple = text;
  else if (property === "datalayout") module.dataLayout = DataLayout.parse(text);
  else module.sourceFileName = text;
}

function finish(reader: Reader): void {
  const { module, origin, attributes } = reader;
  noteKeywords(origin, reader.lexer.words.keywords);
  reader.types.finish();
  reader.agreement.finish();
  reader.globals.finish();
  attributes.finish();
  for (const [group, offset] of attributes.groupUses) {
    if (!attributes.groups.has(group)) origin.noteOmission("attribute groups that are never defined", true, offset);
  }
  for (const fn of module.functions) takeAlignmentFromAttributes(fn);
  reader.metadata.finish();
}
