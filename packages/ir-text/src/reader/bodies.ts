/** The bodies of functions: blocks, the names of results, attachments and debug records. */
import { type BasicBlock, DebugRecord, type IrFunction, type MetadataOperand, type Type } from "@wyrm/ir-core";
import type { RawInstruction } from "@wyrm/ir-core/internal";
import type { WrittenSet } from "./attribute-cache.ts";
import { clues } from "./clues.ts";
import { readInstruction } from "./instructions.ts";
import { LocalScope } from "./local-scope.ts";
import { type Key, keyAt } from "./lookahead.ts";
import { readMetadataOperand, readNode } from "./metadata.ts";
import type { Reader } from "./reader.ts";
import { skipUseListOrder } from "./skipped.ts";

/** A parameter as a header writes it. */
export interface Parameter {
  readonly type: Type;
  readonly attributes: WrittenSet;
  readonly key: Key | null;
  readonly offset: number;
}

export function readBody(reader: Reader, fn: IrFunction, key: Key, parameters: readonly Parameter[]): void {
  const { lexer } = reader;
  const close = lexer.is("begin") ? "end" : "}";
  reader.listener?.statement("brace", lexer.start);
  if (!lexer.accept("begin")) lexer.expect("{");
  if (lexer.is(close)) lexer.fail("a function's body needs at least one block");
  const locals = new LocalScope(reader, fn, key);
  reader.locals = locals;
  for (const [index, parameter] of parameters.entries())
    locals.define(parameter.key, fn.arguments[index]!, parameter.offset);
  do {
    const isLabelled = lexer.is("<label>") || lexer.is("<label id>");
    const block = locals.defineBlock(isLabelled ? keyAt(lexer) : null, lexer.start);
    if (lexer.is("<label id>") && block.name === "") reader.note(clues.numberedLabels);
    if (isLabelled) {
      reader.listener?.statement("label", lexer.start);
      lexer.next();
    }
    readBlockContents(reader, locals, block);
  } while (!lexer.is(close) && !lexer.is("uselistorder"));
  while (lexer.is("uselistorder")) {
    reader.listener?.statement("instruction", lexer.start);
    skipUseListOrder(reader);
  }
  reader.listener?.statement("brace", lexer.start);
  locals.finish();
  reader.locals = null;
  lexer.expect(close);
}

function readBlockContents(reader: Reader, locals: LocalScope, block: BasicBlock): void {
  const { lexer } = reader;
  const voidType = reader.context.void;
  for (;;) {
    const records = lexer.token === "#" ? readDebugRecords(reader) : null;
    const { token, start } = lexer;
    reader.statementStart = start;
    reader.listener?.statement("instruction", start);
    let key: Key | null = null;
    if (token === "<local id>" || token === "<local>") {
      key = keyAt(lexer);
      lexer.next();
      lexer.expect("=");
    } else if (token === "}" || token === "<label>" || token === "<label id>") {
      lexer.expected("an instruction, as the block has no terminator yet");
    }
    const instruction = readInstruction(reader);
    instruction.sourceOffset = start;
    if (lexer.token === ",") readAttachments(reader, instruction);
    instruction.link(block, null);
    if (records !== null) instruction.debugRecords = records;
    locals.noteUser(instruction);
    if (instruction.type !== voidType) locals.define(key, instruction.instruction, start);
    else if (key !== null) lexer.fail(`this ${instruction.opcode} has no result, so it cannot have a name`, start);
    if (instruction.info.isTerminator) return;
  }
}

function readAttachments(reader: Reader, instruction: RawInstruction): void {
  const { lexer } = reader;
  while (lexer.accept(",")) {
    const kind = lexer.word.text;
    if (!lexer.accept("<metadata name>")) lexer.expected("metadata, such as '!dbg'");
    const node = readNode(reader);
    if (kind === "dbg" || instruction.attachments.length > 0) instruction.setMetadata(kind, node);
    else instruction.attachments = reader.metadata.soleAttachment(kind, node);
  }
}

/** For each kind, which operands may be values (`v`) and which must be nodes (`n`). */
const recordShapes = { value: "vnn", declare: "vnn", declare_value: "vnn", assign: "vnnnvn", label: "n" } as const;
const recordKeywords = Object.keys(recordShapes).map((kind) => `dbg_${kind}`);

function readDebugRecords(reader: Reader): DebugRecord[] {
  const { lexer } = reader;
  const records: DebugRecord[] = [];
  reader.note(clues.debugRecords);
  while (lexer.is("#")) {
    reader.statementStart = lexer.start;
    reader.listener?.statement("instruction", lexer.start);
    lexer.next();
    const kind = lexer
      .expectOneOf(recordKeywords, "a debug record, such as 'dbg_value'")
      .slice(4) as DebugRecord["kind"];
    const operands: MetadataOperand[] = [];
    lexer.expect("(");
    for (const shape of recordShapes[kind]) {
      operands.push(shape === "v" ? readMetadataOperand(reader) : readNode(reader));
      lexer.expect(",");
    }
    const record = new DebugRecord(kind, operands, readNode(reader));
    record.sourceOffset = reader.statementStart;
    records.push(record);
    lexer.expect(")");
  }
  return records;
}
