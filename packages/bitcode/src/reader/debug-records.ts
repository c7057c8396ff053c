/** Reads debug locations and debug records. Each comes after the instruction that it belongs to. */
import { constantInt, DebugRecord, dwarf, isNode, type MetadataNode, type MetadataOperand } from "@wyrm/ir-core";
import { CURRENT_RELEASE, invalid, type RawInstruction } from "@wyrm/ir-core/internal";
import { FunctionCode } from "../format/codes.ts";
import { debugRecordKinds } from "../format/encodings.ts";
import type { Body } from "./body.ts";
import { fittingColumn } from "./debug-nodes.ts";

export class DebugReader {
  private readonly body: Body;
  private location: MetadataNode | null = null;
  /** The records met so far for `owner`. */
  private records: DebugRecord[] = [];
  private owner: RawInstruction | null = null;

  constructor(body: Body) {
    this.body = body;
  }

  readLocation(): void {
    this.location = this.takeLocation();
    this.repeatLocation();
  }

  repeatLocation(): void {
    this.lastInstruction().debugLocation = this.location;
  }

  readRecord(): void {
    const { body } = this;
    const { source } = body;
    const isSimple = source.record.code === FunctionCode.DEBUG_RECORD_VALUE_SIMPLE;
    const kind = isSimple ? "value" : debugRecordKinds.decode(source.record.code);
    if (kind === undefined) throw source.unknownRecord();
    const location = this.takeNode();
    const record = new DebugRecord(kind, this.takeOperands(kind, isSimple), location);
    source.expectEnd();
    record.sourceOffset = source.stream.offset;
    if (this.owner === null) source.noteClue("debug records", 19, CURRENT_RELEASE);
    const owner = this.lastInstruction();
    if (owner !== this.owner) this.flushRecords();
    this.owner = owner;
    this.records.push(body.noteHolder(record));
  }

  flushRecords(): void {
    if (this.owner === null) return;
    this.owner.debugRecords = this.records;
    this.records = [];
  }

  private takeOperands(kind: DebugRecord["kind"], isSimple: boolean): MetadataOperand[] {
    const { body } = this;
    const { source } = body;
    const variable = this.takeNode();
    if (kind === "label") return [variable];
    const expression = this.takeNode();
    const value = isSimple ? body.takeTypedValue() : body.metadataOperand(source.take());
    if (kind !== "assign") return [value, variable, expression];
    const assignment = this.takeNode();
    const addressExpression = this.takeNode();
    return [value, variable, expression, assignment, body.metadataOperand(source.take()), addressExpression];
  }

  private takeNode(): MetadataNode {
    return this.body.reader.metadata.node(this.body.source.take());
  }

  private takeLocation(): MetadataNode | null {
    const { source, reader } = this.body;
    const { metadata } = reader;
    const line = source.take();
    const column = source.take();
    const scopeReference = source.take();
    const inlinedReference = source.take();
    // Old releases wrote an unknown location this way.
    if (scopeReference === 0) return null;
    const scope = metadata.node(scopeReference - 1);
    const inlinedAt = inlinedReference === 0 ? null : metadata.node(inlinedReference - 1);
    if (reader.metadataReader.hasTypedOperands) {
      const { i32 } = source.context;
      return metadata.intern("tuple", [constantInt(i32, line), constantInt(i32, column), scope, inlinedAt]).node;
    }
    const isImplicit = source.takeOr(0) !== 0;
    const atomGroup = source.remaining > 0 ? source.record.exact(source.step()) : 0;
    const values = [line, fittingColumn(column), scope, inlinedAt, isImplicit, atomGroup, source.takeOr(0)];
    return metadata.intern("DILocation", values).node;
  }

  private lastInstruction(): RawInstruction {
    const { instructions } = this.body;
    if (instructions.length === 0) throw invalid("expected an instruction before its debug information");
    return instructions[instructions.length - 1]!;
  }
}

/** Before LLVM 5, declaring an argument that was passed by address took a `DW_OP_deref`, which is now implied. */
export function dropImplicitDereferences({ instructions, reader }: Body): void {
  const dereference = dwarf("DW_OP_deref");
  for (const { opcode, operands } of instructions) {
    if (opcode !== "call" || operands.length !== 4) continue;
    const [address, , holder, callee] = operands;
    if (callee?.kind !== "function" || callee.name !== "llvm.dbg.declare") continue;
    if (address?.kind !== "metadata" || holder?.kind !== "metadata") continue;
    const { content: expression } = holder;
    const isOfArgument = typeof address.content !== "string" && address.content.kind === "argument";
    if (isOfArgument && isNode(expression, "DIExpression") && expression.elements[0] === dereference) {
      holder.setOperand(0, reader.metadata.intern("DIExpression", expression.elements.slice(1)).node);
    }
  }
}
