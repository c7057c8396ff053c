/** Writes a module as `llvm-dis` does, in one walk that numbers metadata and attribute groups on its way. */
import { bytesOfText, type Comdat, IrError, type IrFunction, type Module, type Release } from "@wyrm/ir-core";
import {
  CURRENT_RELEASE,
  loadBodies,
  quoteName,
  quoteString,
  rawNode,
  refuseExtensions,
  refuseForeign,
} from "@wyrm/ir-core/internal";
import { GlobalWriter } from "./globals.ts";
import { OperandWriter } from "./operands.ts";
import { NEWLINE, Output } from "./output.ts";
import { usedStructs } from "./used-structs.ts";

/** The longest string that V8 can hold. */
const MAX_STRING_LENGTH = 2 ** 29 - 24;

/** Options of {@link printModule} and {@link writeModule}. */
export interface PrintOptions {
  /** Write attributes on `load` and `inttoptr`, which LLVM cannot read. Without it they are an `IrError`. */
  readonly extensions?: boolean;
  /**
   * The LLVM release to write for, from 7 to 22, which is the default. What the module holds is spelled as that release
   * spells it, and what the release does not have is an `IrError`. `@wyrm/downgrade` makes a module fit.
   */
  readonly release?: Release;
}

/** The module as IR text. For a large module, `writeModule` is faster and has no limit on size. */
export function printModule(module: Module, options?: PrintOptions): string {
  return textOf((sink) => writeModule(module, sink, options));
}

/** One function as IR text, for people to read. Metadata and attribute groups are numbered afresh, and not defined. */
export function printFunction(fn: IrFunction): string {
  const { module } = fn;
  loadWhole(module);
  return textOf((sink) => {
    const out = new Output(sink);
    new GlobalWriter(new OperandWriter(out, module, CURRENT_RELEASE), module).writeFunction(fn);
    out.flush();
  });
}

function textOf(write: (sink: (chunk: Uint8Array) => void) => void): string {
  const decoder = new TextDecoder();
  let text = "";
  write((chunk) => {
    if (text.length + chunk.length > MAX_STRING_LENGTH) {
      throw new IrError("unsupported", null, "the module's text is too long for one string; use writeModule");
    }
    text += decoder.decode(chunk, { stream: true });
  });
  return text;
}

/**
 * Hands the module's text to `sink` in chunks of about 64 KB, which are the sink's to keep. The module need not be
 * valid or current. Local values that share a name are renamed, in the module too, with a numeric suffix.
 */
export function writeModule(module: Module, sink: (chunk: Uint8Array) => void, options?: PrintOptions): void {
  loadWhole(module);
  const release = options?.release ?? CURRENT_RELEASE;
  if (!options?.extensions) refuseExtensions(module);
  refuseForeign(module, release);
  const out = new Output(sink);
  const structs = usedStructs(module);
  const values = new OperandWriter(out, module, release);
  const { types, attributes, metadata } = values;
  const globals = new GlobalWriter(values, module);
  const { variables, aliases, ifuncs, functions } = module;

  writeHeader(out, module);
  types.define(structs);
  for (const { name, selection } of usedComdats(module)) {
    const word = selection === "nodeduplicate" && release < 13 ? "noduplicates" : selection;
    out.text(`\n$${quoteName(name)} = comdat ${word}\n`);
  }
  if (variables.length > 0) out.byte(NEWLINE);
  for (const variable of variables) globals.writeVariable(variable);
  for (const section of [aliases, ifuncs]) {
    if (section.length > 0) out.byte(NEWLINE);
    for (const global of section) globals.writeIndirect(global);
  }

  // These are printed later, but numbered before anything in a function's body.
  for (const nodes of module.namedMetadata.values()) for (const node of nodes) metadata.number(rawNode(node));
  for (const fn of functions) attributes.reserve(fn.attributes.fn);

  for (const fn of functions) {
    out.byte(NEWLINE);
    globals.writeFunction(fn);
  }
  attributes.writeGroups();
  metadata.writeNamed();
  metadata.writeNumbered();
  out.flush();
}

/** What a lazy reader has put off must be there before any table is sized by the number of nodes. */
function loadWhole(module: Module): void {
  void module.namedMetadata;
  loadBodies(module);
}

function writeHeader(out: Output, { name, sourceFileName, dataLayout, targetTriple, inlineAsm }: Module): void {
  if (name !== "" && !/[\r\n]/.test(name)) for (const byte of bytesOfText(`; ModuleID = '${name}'\n`)) out.byte(byte);
  if (sourceFileName !== "") out.text(`source_filename = ${quoteString(sourceFileName)}\n`);
  if (dataLayout.text !== "") out.text(`target datalayout = ${quoteString(dataLayout.text)}\n`);
  if (targetTriple !== "") out.text(`target triple = ${quoteString(targetTriple)}\n`);
  if (inlineAsm === "") return;
  out.byte(NEWLINE);
  for (const line of inlineAsm.replace(/\n$/, "").split("\n")) out.text(`module asm ${quoteString(line)}\n`);
}

function usedComdats({ functions, variables }: Module): Set<Comdat> {
  const comdats = new Set<Comdat>();
  for (const globals of [functions, variables]) for (const { comdat } of globals) if (comdat) comdats.add(comdat);
  return comdats;
}
