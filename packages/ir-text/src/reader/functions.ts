/** The headers of functions. */
import type { IrFunction, Type } from "@wyrm/ir-core";
import type { WrittenSet } from "./attribute-cache.ts";
import { readAttributes, readCallingConvention, readFunctionAttributes } from "./attributes.ts";
import { type Parameter, readBody } from "./bodies.ts";
import { clues } from "./clues.ts";
import { readTypedConstant } from "./constants.ts";
import { applyPrefix, type GlobalPrefix, readGlobalPrefix, readObjectProperty } from "./global-properties.ts";
import { type Key, keyAt } from "./lookahead.ts";
import { readGlobalAttachments } from "./metadata.ts";
import type { Reader } from "./reader.ts";
import { readAddressSpace, readResultType, readType } from "./types.ts";

interface HeaderStart {
  readonly attachments: IrFunction["attachments"];
  readonly prefix: GlobalPrefix;
  readonly convention: number;
  readonly resultAttributes: WrittenSet;
  readonly result: Type;
}

/** What stands between `declare` or `define` and the function's name. */
export function readHeaderStart(reader: Reader): HeaderStart {
  return {
    attachments: readGlobalAttachments(reader),
    prefix: readGlobalPrefix(reader),
    convention: readCallingConvention(reader),
    resultAttributes: readAttributes(reader),
    result: readResultType(reader),
  };
}

/** `declare ...` or `define ... { ... }`. */
export function readFunction(reader: Reader): void {
  const { lexer, globals, attributes } = reader;
  const isDefinition = lexer.is("define");
  lexer.next();
  const { attachments, prefix, convention, resultAttributes, result } = readHeaderStart(reader);
  const nameStart = lexer.start;
  if (prefix.threadLocal !== null) lexer.fail("a function cannot be thread_local", reader.statementStart);
  if (prefix.unnamedAddress !== null)
    lexer.fail(`${prefix.unnamedAddress} belongs after the parameters`, reader.statementStart);
  if (!lexer.is("<global>") && !lexer.is("<global id>")) lexer.expected("the function's name");
  const key = globals.keyOfDefinition(keyAt(lexer), nameStart);
  lexer.next();
  const { parameters, isVariadic } = readParameters(reader);
  prefix.unnamedAddress = lexer.acceptOneOf(["unnamed_addr", "local_unnamed_addr"]);
  const addressSpace = readAddressSpace(reader, reader.module.dataLayout.programAddressSpace);
  const types = parameters.map(({ type }) => type);
  const fn = globals.define(
    key,
    "function",
    reader.types.functionType(result, types, isVariadic),
    addressSpace,
    nameStart,
  );
  applyPrefix(prefix, fn);
  fn.callingConvention = convention;
  let written = attributes.emptyList.with(resultAttributes);
  for (const parameter of parameters) written = written.with(parameter.attributes);
  fn.attributes = attributes.listOf(written.with(readFunctionAttributes(reader)));
  while (readObjectProperty(reader, fn) || readFunctionProperty(reader, fn));
  if (isDefinition) {
    fn.attachments = [...attachments, ...readGlobalAttachments(reader)];
    readBody(reader, fn, key, parameters);
  } else {
    fn.attachments = attachments;
    checkNamesDiffer(reader, parameters);
  }
}

/** `align` is read as an attribute, since it may stand among them or in a group, but it belongs to the function. */
export function takeAlignmentFromAttributes(fn: IrFunction): void {
  const align = fn.attributes.fn.get("align");
  if (align === undefined) return;
  fn.align = Number(align.value);
  fn.attributes = fn.attributes.withSet("fn", fn.attributes.fn.without("align"));
}

function readParameters(reader: Reader): { parameters: Parameter[]; isVariadic: boolean } {
  const { lexer } = reader;
  const parameters: Parameter[] = [];
  let isVariadic = false;
  lexer.expect("(");
  while (!isVariadic && !lexer.is(")")) {
    if (parameters.length > 0 && !lexer.accept(",")) lexer.expected("',' or ')'");
    isVariadic = lexer.accept("...");
    if (isVariadic) break;
    const type = readType(reader);
    const attributes = readAttributes(reader);
    const offset = lexer.start;
    const key = lexer.is("<local>") || lexer.is("<local id>") ? keyAt(lexer) : null;
    if (key !== null) lexer.next();
    parameters.push({ type, attributes, key, offset });
  }
  lexer.expect(")");
  return { parameters, isVariadic };
}

function checkNamesDiffer({ lexer }: Reader, parameters: readonly Parameter[]): void {
  const seen = new Set<Key>();
  for (const { key, offset } of parameters) {
    if (key === null) continue;
    if (seen.has(key)) lexer.fail("two parameters have this name", offset);
    seen.add(key);
  }
}

function readFunctionProperty(reader: Reader, fn: IrFunction): boolean {
  const { lexer } = reader;
  if (lexer.is("personality")) reader.note(clues.functionPersonality);
  const property = lexer.acceptOneOf(["gc", "prefix", "prologue", "personality"]);
  if (property === "gc") fn.gc = lexer.takeString();
  else if (property !== null) fn[property] = readTypedConstant(reader);
  return property !== null;
}
