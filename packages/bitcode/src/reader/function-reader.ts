/** Reads the block of one function: its constants, metadata, instructions, names and attachments. */
import { type Attachment, type IrFunction, isLocal, isNode } from "@wyrm/ir-core";
import { invalid, type RawInstruction, takesValueAttributes } from "@wyrm/ir-core/internal";
import type { BlockExtent } from "../bitstream/reader.ts";
import { Block, FunctionCode, MetadataCode, SOLE_RECORD, SymbolCode } from "../format/codes.ts";
import { Body } from "./body.ts";
import { readBundle } from "./call-instructions.ts";
import { DebugReader, dropImplicitDereferences } from "./debug-records.ts";
import { checkedName } from "./globals.ts";
import { readInstruction } from "./instructions.ts";
import type { ModuleReader } from "./module-reader.ts";
import { entryOf } from "./source.ts";

export function readBody(reader: ModuleReader, fn: IrFunction, block: BlockExtent): void {
  const values = reader.values.list;
  const { entries } = reader.metadata;
  const valueCount = values.length;
  const metadataCount = entries.length;
  for (const argument of fn.arguments) values.push(argument);
  const body = new Body(reader, fn);
  readRecords(body, block);
  body.resolveForwardValues();
  if (reader.metadataReader.hasOldDeclareExpressions) dropImplicitDereferences(body);
  values.length = valueCount;
  entries.length = metadataCount;
}

function readRecords(body: Body, extent: BlockExtent): void {
  const { source, values, instructions } = body;
  const { stream, record, context } = source;
  const debug = new DebugReader(body);
  let blockIndex = 0;
  stream.enter(extent);
  for (let entry = source.next(); entry !== "end"; entry = source.next()) {
    if (entry === "block") {
      readInnerBlock(body, stream.block);
      continue;
    }
    const instruction = readInstruction(body, record.code);
    if (instruction === null) {
      readOtherRecord(body, debug, extent);
      continue;
    }
    source.expectEnd();
    if (blockIndex >= body.blocks.length) throw invalid("found an instruction after the end of the last block");
    if (body.bundles.length > 0) throw invalid("expected a call after an operand bundle");
    instruction.sourceOffset = stream.offset;
    instruction.link(body.blocks[blockIndex]!, null);
    body.noteUser(instruction);
    instructions.push(instruction);
    if (instruction.type !== context.void) values.push(instruction.instruction);
    if (instruction.info.isTerminator) blockIndex++;
  }
  debug.flushRecords();
  if (blockIndex === 0 || blockIndex < body.blocks.length || body.bundles.length > 0) {
    const place = { offset: stream.offset, blockId: extent.id, code: -1 };
    throw stream.error(`the function ends before block ${blockIndex} has a terminator`, "invalid", place);
  }
}

function readOtherRecord(body: Body, debug: DebugReader, extent: BlockExtent): void {
  const { source } = body;
  switch (source.record.code) {
    case FunctionCode.DEBUG_LOC:
      debug.readLocation();
      break;
    case FunctionCode.DEBUG_LOC_AGAIN:
      debug.repeatLocation();
      break;
    case FunctionCode.DECLAREBLOCKS: {
      const count = source.take();
      // Each needs a record for its terminator.
      const most = Math.floor(((extent.end - extent.start) * 8) / Math.max(extent.abbreviationWidth, 3));
      if (count > most) throw invalid(`expected at most the ${most} blocks that fit in the body, found ${count}`);
      if (body.blocks.length > 0) throw invalid("the function declares its blocks twice");
      body.blocks = body.reader.blockAddresses.declare(body.fn, count);
      break;
    }
    case FunctionCode.OPERAND_BUNDLE:
      readBundle(body);
      break;
    case FunctionCode.BLOCKADDR_USERS:
      break;
    default:
      debug.readRecord();
  }
}

function readInnerBlock(body: Body, block: BlockExtent): void {
  const { reader } = body;
  if (block.id === Block.CONSTANTS) reader.constants.read(block);
  else if (block.id === Block.METADATA) reader.metadataReader.read(block, true);
  else if (block.id === Block.VALUE_SYMTAB) readNames(body, block);
  else if (block.id === Block.METADATA_ATTACHMENT) readAttachments(body, block);
  else if (block.id === Block.VALUE_ATTRIBUTES) readValueAttributes(body, block);
  else reader.skipBlock(block);
}

function readValueAttributes({ source, reader, instructions }: Body, block: BlockExtent): void {
  for (source.stream.enter(block); source.nextRecord(); source.expectEnd()) {
    if (source.record.code !== SOLE_RECORD) throw source.unknownRecord();
    const { instruction } = entryOf(instructions, source.take(), "instruction");
    if (!takesValueAttributes(instruction)) {
      throw invalid(`expected a load or an inttoptr to give attributes to, found ${instruction.opcode}`);
    }
    instruction.attributes = reader.attributes.list(source.take(), 0);
  }
}

function readNames(body: Body, block: BlockExtent): void {
  const { source } = body;
  for (source.stream.enter(block); source.nextRecord(); ) {
    const { code } = source.record;
    if (code !== SymbolCode.ENTRY && code !== SymbolCode.BBENTRY) throw source.unknownRecord();
    const value = code === SymbolCode.ENTRY ? body.reader.values.get(source.take()) : body.takeBlock();
    if (!isLocal(value)) throw invalid("expected an argument or an instruction to give a name to");
    value.name = checkedName(source.takeText());
  }
}

function readAttachments(body: Body, block: BlockExtent): void {
  const { source, fn, reader } = body;
  for (source.stream.enter(block); source.nextRecord(); ) {
    if (source.record.code !== MetadataCode.ATTACHMENT) throw source.unknownRecord();
    if (source.remaining % 2 === 0) fn.attachments = reader.metadataReader.attachmentsOf(source.takeRest());
    else attach(body, entryOf(body.instructions, source.take(), "instruction"));
  }
}

function attach({ source, reader }: Body, instruction: RawInstruction): void {
  const { metadata, metadataReader } = reader;
  // Most instructions that have any attachment have one, and the same as many others.
  if (source.remaining === 2) {
    const shared = metadataReader.sharedAttachment(source.record.low[1]!, source.record.low[2]!);
    if (shared !== null) {
      instruction.attachments = shared;
      return;
    }
  }
  const attachments: Attachment[] = [];
  while (source.remaining > 0) {
    const kind = metadataReader.kind(source.take());
    const node = metadata.get(source.take());
    if (!isNode(node)) {
      // Until 3.6 a node that held a function's value could be attached, which nothing can stand for now.
      if (typeof node === "string" || node.kind !== "local") throw invalid(`expected a node to attach as !${kind}`);
      source.noteOmission("function-local metadata attachments", true);
    } else if (kind === "dbg") instruction.debugLocation = node;
    else attachments.push({ kind, node });
  }
  instruction.attachments = attachments;
}
