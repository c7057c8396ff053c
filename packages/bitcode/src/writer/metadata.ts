import { type Attachment, type DIKind, dwarf, type Metadata } from "@wyrm/ir-core";
import { bitLength, type DIField, fieldValuesFor, invalid, placed, type RawNode } from "@wyrm/ir-core/internal";
import { BitSink } from "../bitstream/bit-sink.ts";
import type { BitstreamWriter } from "../bitstream/writer.ts";
import { MetadataCode } from "../format/codes.ts";
import {
  EXPRESSION_VERSION,
  type FieldCodec,
  pointerAuthFields,
  VERSIONED_LANGUAGE_BIT,
} from "../format/metadata-layouts.ts";
import { singleBlocks } from "./block-layouts.ts";
import { pushPair, pushWords, wordsOf } from "./integers.ts";
import type { MetadataScope } from "./metadata-table.ts";
import { planOf, referenceIn } from "./node-plans.ts";
import { legacyError } from "./refusals.ts";
import { StringPool } from "./string-pool.ts";
import type { Tables } from "./tables.ts";

type Integer = number | bigint;

/** The least multiple of 64 bits that holds an integer. A node does not keep the width that its producer chose. */
function widthOf(value: Integer, isSigned: boolean): number {
  const bits = bitLength(value < 0 ? ~BigInt(value) : BigInt(value)) + (isSigned ? 1 : 0);
  return Math.max(Math.ceil(bits / 64), 1) * 64;
}

/** Writes metadata records. */
export class MetadataWriter {
  private readonly out: BitstreamWriter;
  private readonly tables: Tables;

  constructor(out: BitstreamWriter, tables: Tables) {
    this.out = out;
    this.tables = tables;
  }

  writeKinds(): void {
    const { out } = this;
    const kinds = this.tables.metadata.kinds.items;
    if (kinds.length === 0) return;
    out.enterBlock(singleBlocks.metadataKinds);
    for (const [id, kind] of kinds.entries()) {
      out.push(id);
      out.emitText(MetadataCode.KIND, kind);
    }
    out.leaveBlock();
  }

  writeModuleBlock(): void {
    const { out } = this;
    const { module, metadata, values } = this.tables;
    if (metadata.ofModule.size === 0 && module.namedMetadata.size === 0) return;
    out.enterBlock(this.tables.blocks.metadata);
    this.writeScope(metadata.ofModule);
    for (const [name, nodes] of module.namedMetadata) {
      out.emitText(MetadataCode.NAME, name);
      for (const node of nodes) out.push(metadata.idOf(node));
      out.emit(MetadataCode.NAMED_NODE);
    }
    for (const global of module.globals) {
      if (global.attachments.length === 0 || (global.kind === "function" && !global.isDeclaration)) continue;
      if (global.kind === "alias") throw invalid("an alias cannot have metadata attached");
      out.push(values.idOf(global));
      this.pushAttachments(global.attachments);
      out.emit(MetadataCode.GLOBAL_DECL_ATTACHMENT);
    }
    out.leaveBlock();
  }

  pushAttachments(attachments: readonly Attachment[]): void {
    const { metadata } = this.tables;
    for (const { kind, node } of attachments) {
      this.out.push(metadata.kinds.idOf(kind));
      this.out.push(metadata.idOf(node));
    }
  }

  /** Writes into a metadata block that is open. */
  writeScope({ strings, values, distinctNodes, uniquedNodes }: MetadataScope): void {
    const { out, tables } = this;
    if (strings.length > 0) this.writeStrings(strings);
    for (const value of values) {
      out.push(tables.types.idOf(value.type));
      out.push(tables.values.idOf(value));
      out.emit(MetadataCode.VALUE);
    }
    for (const node of distinctNodes) this.writeNode(node);
    for (const node of uniquedNodes) this.writeNode(node);
  }

  private writeStrings(strings: readonly string[]): void {
    const pool = new StringPool();
    const lengths = new BitSink();
    for (const text of strings) lengths.variable(pool.add(text), 6);
    this.out.push(strings.length);
    this.out.push(lengths.align());
    this.out.emitBlob(MetadataCode.STRINGS, lengths.finish(), pool.bytes);
  }

  private writeNode(node: RawNode): void {
    try {
      this.out.emit(this.pushNode(node));
    } catch (error) {
      throw placed(error, () => node.module.origin.locate(node.sourceOffset));
    }
  }

  /** Gives the record's code. */
  private pushNode(node: RawNode): number {
    const { out } = this;
    const { kind, isDistinct } = node;
    const values = fieldValuesFor(node, this.tables.release);
    if (kind === "tuple") {
      this.pushElements(node, 0);
      return isDistinct ? MetadataCode.DISTINCT_NODE : MetadataCode.NODE;
    }
    if (kind === "DIExpression") {
      out.push(+isDistinct | (EXPRESSION_VERSION << 1));
      for (const element of values) out.push64(element as Integer);
      return MetadataCode.EXPRESSION;
    }
    const { code, marks, headerFields, fields, legacyFields, fieldCount } = planOf(kind as DIKind, this.tables.release);
    for (const { name, index, fallback } of legacyFields) {
      if (values[index] !== fallback) throw legacyError(`the field '${name}' of ${kind}`);
    }
    let header = +isDistinct | marks;
    for (const { index, mask } of headerFields) if (values[index] === true) header |= mask;
    out.push(header);
    if (kind === "DIEnumerator") this.pushEnumerator(node);
    for (const { field, codec } of fields) {
      if (field === null) out.push(0);
      else this.pushField(node, field, codec, values[field.index] as Integer | boolean | null);
    }
    this.pushElements(node, fieldCount);
    return code;
  }

  private pushElements({ values }: RawNode, start: number): void {
    const { metadata } = this.tables;
    for (let i = start; i < values.length; i++) this.out.push(metadata.referenceTo(values[i] as Metadata | null));
  }

  private pushField(node: RawNode, field: DIField, codec: FieldCodec, value: Integer | boolean | null): void {
    const { out } = this;
    if (codec === "ref" || codec === "string") {
      const isLeftOut = codec === "string" && value === null;
      if (!isLeftOut) out.push(this.tables.metadata.referenceTo(referenceIn(node, field)));
    } else if (codec === "id") {
      if (value === null) throw invalid(`${node.kind} needs a '${field.name}'`);
      out.push(this.tables.metadata.idOf(referenceIn(node, field)!));
    } else if (codec === "wide") {
      const width = widthOf(value as Integer, true);
      const words = wordsOf(value as Integer, width);
      pushPair(out, words.length, width);
      pushWords(out, words);
    } else {
      out.push64(numberFor(node, typeof value === "boolean" ? +value : value, codec));
    }
  }

  private pushEnumerator(node: RawNode): void {
    const value = node.get("value") as Integer;
    const hasWidth = this.tables.release >= 11;
    const width = widthOf(value, !node.get("isUnsigned"));
    this.out.push64(hasWidth ? width : rotated(value));
    this.out.push(this.tables.metadata.referenceTo((node.get("name") as string) || null));
    if (hasWidth) pushWords(this.out, wordsOf(value, width));
  }
}

function rotated(value: Integer): bigint {
  const signed = BigInt.asIntN(64, BigInt(value));
  return signed < 0n ? ~(signed << 1n) : signed << 1n;
}

function numberFor(node: RawNode, value: Integer | null, codec: FieldCodec): Integer {
  switch (codec) {
    case "rotated":
      return rotated(value ?? 0);
    case "virtuality":
      return Number(value) & 3;
    case "DISPFlagLocalToUnit":
    case "DISPFlagDefinition":
    case "DISPFlagOptimized":
      return (Number(value) & dwarf(codec)) === 0 ? 0 : 1;
    case "plusOne":
      return value === null ? 0 : Number(value) + 1;
    case "orMax32":
      return value ?? 0xffffffff;
    case "orMax64":
      return value ?? -1;
    case "language": {
      const name = node.get("sourceLanguageName") as number;
      return name === 0 ? value! : BigInt(name) | VERSIONED_LANGUAGE_BIT;
    }
    case "pointerAuth":
      return pointerAuthFields.reduce((bits, [name, shift]) => bits | (Number(node.get(name)) << shift), 0);
    default:
      return value!;
  }
}
