import type { DebugRecord, IrFunction, Metadata, MetadataNode } from "@wyrm/ir-core";
import {
  invalid,
  mayUseValueAttributes,
  placed,
  rawInstruction,
  rawNode,
  takesValueAttributes,
  uniqueLocalNames,
} from "@wyrm/ir-core/internal";
import type { BitstreamWriter } from "../bitstream/writer.ts";
import { FunctionCode, MetadataCode, SOLE_RECORD, SymbolCode } from "../format/codes.ts";
import { debugRecordKinds } from "../format/encodings.ts";
import { singleBlocks } from "./block-layouts.ts";
import { ConstantWriter } from "./constants.ts";
import { InstructionWriter } from "./instructions.ts";
import { LocalTable, soleValueOf } from "./local-table.ts";
import { MetadataWriter } from "./metadata.ts";
import type { MetadataScope } from "./metadata-table.ts";
import { planOf } from "./node-plans.ts";
import type { Tables } from "./tables.ts";

/** The last operands of `#dbg_assign` as its record has them: the id, the address's expression, the address. */
const ASSIGN_ORDER = [3, 5, 4];

/** Writes the blocks of function bodies. */
export class FunctionWriter {
  private readonly out: BitstreamWriter;
  private readonly tables: Tables;
  private readonly constants: ConstantWriter;
  private readonly metadata: MetadataWriter;
  /** Of what is being written, for errors. */
  private sourceOffset = -1;

  constructor(out: BitstreamWriter, tables: Tables) {
    this.out = out;
    this.tables = tables;
    this.constants = new ConstantWriter(out, tables);
    this.metadata = new MetadataWriter(out, tables);
  }

  write(fn: IrFunction, scope: MetadataScope): void {
    this.sourceOffset = fn.sourceOffset;
    this.tables.values.enterFunction(fn.arguments.length);
    try {
      this.writeBlock(new LocalTable(this.tables, fn, scope), scope);
    } catch (error) {
      throw placed(error, () => fn.module.origin.locate(this.sourceOffset));
    }
    this.tables.values.leaveFunction();
  }

  private writeBlock(locals: LocalTable, scope: MetadataScope): void {
    const { out } = this;
    const { values } = this.tables;
    const { fn } = locals;
    out.enterBlock(this.tables.blocks.function);
    out.push(locals.blockCount);
    out.emit(FunctionCode.DECLAREBLOCKS);
    this.constants.write(values.firstLocalId, locals.assembly.items);
    this.writeMetadata(locals, scope);
    this.writeInstructions(locals);
    const users = values.blockAddresses.users.get(fn);
    if (users !== undefined && this.tables.listsBlockUsers) {
      for (const user of users) out.push(values.idOf(user));
      out.emit(FunctionCode.BLOCKADDR_USERS);
    }
    if (locals.hasNames) this.writeNames(locals);
    if (locals.attached.length + fn.attachments.length > 0) this.writeAttachments(locals);
    if (mayUseValueAttributes(fn.module)) this.writeValueAttributes(fn);
    out.leaveBlock();
  }

  /** A record is an instruction's position among all, and the id of an attribute list. */
  private writeValueAttributes(fn: IrFunction): void {
    const { out } = this;
    let isOpen = false;
    for (const [position, value] of [...fn.instructions()].entries()) {
      if (!takesValueAttributes(value) || value.attributes.isEmpty) continue;
      if (!isOpen) out.enterBlock(singleBlocks.valueAttributes);
      isOpen = true;
      out.push(position);
      out.push(this.tables.attributes.idOf(value.attributes));
      out.emit(SOLE_RECORD);
    }
    if (isOpen) out.leaveBlock();
  }

  private writeMetadata(locals: LocalTable, scope: MetadataScope): void {
    const { out } = this;
    const heldValues = locals.heldValues.items;
    const heldLists = locals.heldLists.items;
    if (scope.size + heldValues.length + heldLists.length === 0) return;
    out.enterBlock(this.tables.blocks.metadata);
    this.metadata.writeScope(scope);
    for (const value of heldValues) {
      out.push(this.tables.types.idOf(value.type));
      out.push(locals.idOf(value));
      out.emit(MetadataCode.VALUE);
    }
    for (const list of heldLists) {
      for (const value of list.values) out.push(locals.metadataIdOf(value));
      out.emit(MetadataCode.ARG_LIST);
    }
    out.leaveBlock();
  }

  private writeInstructions(locals: LocalTable): void {
    const instructions = new InstructionWriter(this.out, this.tables, locals);
    let lastLocation: MetadataNode | null = null;
    for (let block = locals.fn.entry; block !== null; block = block.next) {
      for (let at = block.first; at !== null; at = at.next) {
        const instruction = rawInstruction(at);
        this.sourceOffset = instruction.sourceOffset;
        instructions.write(instruction);
        if (instruction.extras === null) continue;
        const { debugLocation, debugRecords } = instruction.extras;
        if (debugLocation !== null) {
          if (debugLocation === lastLocation) this.out.emit(FunctionCode.DEBUG_LOC_AGAIN);
          else this.writeLocation(debugLocation);
          lastLocation = debugLocation;
        }
        // Records stand before their instruction, but are written after it.
        for (let i = 0; i < debugRecords.length; i++) this.writeRecord(debugRecords[i]!, locals, instructions.nextId);
      }
    }
  }

  private writeLocation(location: MetadataNode): void {
    const { out } = this;
    const { metadata, release } = this.tables;
    if (location.kind !== "DILocation")
      throw invalid(`expected a DILocation as an instruction's !dbg, found ${location.kind}`);
    // The fields are those of the node's own record, but the scope too is a reference.
    const { values } = rawNode(location);
    for (const { field, codec } of planOf("DILocation", release).fields) {
      const value = values[field!.index];
      if (codec === "uint") out.push64(typeof value === "boolean" ? +value : (value as number | bigint));
      else out.push(metadata.referenceTo(value as Metadata | null));
    }
    out.emit(FunctionCode.DEBUG_LOC);
  }

  private writeRecord(record: DebugRecord, locals: LocalTable, nextId: number): void {
    const { out } = this;
    const { kind, operands, debugLocation } = record;
    if (debugLocation === null) throw invalid(`a #dbg_${kind} needs a location`);
    out.push(this.tables.metadata.idOf(debugLocation));
    if (kind !== "label") {
      out.push(locals.metadataIdOf(operands[1]!));
      out.push(locals.metadataIdOf(operands[2]!));
    }
    const value = soleValueOf(record);
    const distance = value === null ? 0 : nextId - locals.idOf(value);
    out.push(distance > 0 ? distance : locals.metadataIdOf(operands[0]!));
    if (kind === "assign") for (const index of ASSIGN_ORDER) out.push(locals.metadataIdOf(operands[index]!));
    out.emit(distance > 0 ? FunctionCode.DEBUG_RECORD_VALUE_SIMPLE : debugRecordKinds.encode(kind));
  }

  private writeNames(locals: LocalTable): void {
    const { out } = this;
    const { fn } = locals;
    const writeName = (code: number, id: number, name: string): void => {
      out.push(id);
      out.emitText(code, name);
    };
    uniqueLocalNames(fn);
    out.enterBlock(this.tables.blocks.names);
    for (const argument of fn.arguments) {
      if (argument.name !== "") writeName(SymbolCode.ENTRY, locals.idOf(argument), argument.name);
    }
    for (let block = fn.entry; block !== null; block = block.next) {
      if (block.name !== "") writeName(SymbolCode.BBENTRY, locals.blockIdOf(block), block.name);
      for (let at = block.first; at !== null; at = at.next) {
        if (at.name !== "" && at.type.kind !== "void") writeName(SymbolCode.ENTRY, locals.idOf(at), at.name);
      }
    }
    out.leaveBlock();
  }

  private writeAttachments({ fn, attached }: LocalTable): void {
    const { out, metadata } = this;
    out.enterBlock(this.tables.blocks.attachments);
    if (fn.attachments.length > 0) {
      metadata.pushAttachments(fn.attachments);
      out.emit(MetadataCode.ATTACHMENT);
    }
    for (const { position, instruction } of attached) {
      out.push(position);
      metadata.pushAttachments(instruction.attachments);
      out.emit(MetadataCode.ATTACHMENT);
    }
    out.leaveBlock();
  }
}
