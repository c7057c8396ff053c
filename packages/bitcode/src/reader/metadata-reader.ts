/** Reads the blocks of metadata and of attachment kinds, in a module or in a function. */
import {
  type Attachment,
  type Constant,
  isConstant,
  isGlobal,
  isNode,
  type Metadata,
  type MetadataNode,
  type Type,
} from "@wyrm/ir-core";
import { invalid } from "@wyrm/ir-core/internal";
import { BitCursor } from "../bitstream/bit-cursor.ts";
import type { BlockExtent, EntryPlace } from "../bitstream/reader.ts";
import { MetadataCode } from "../format/codes.ts";
import { readDebugExpression } from "./debug-expressions.ts";
import { readDebugNode } from "./debug-nodes.ts";
import type { LocalReference, MetadataEntry, MetadataTable } from "./metadata-table.ts";
import type { Source } from "./source.ts";
import { TextTable } from "./text-table.ts";
import type { ValueTable } from "./values.ts";

export class MetadataReader {
  /** Whether nodes are of the kind before 3.6, when a debug location was a plain tuple. */
  hasTypedOperands = false;
  /** Whether `llvm.dbg.declare` of an argument may have the `DW_OP_deref` that LLVM 5 made implicit. */
  hasOldDeclareExpressions = false;
  private readonly source: Source;
  private readonly table: MetadataTable;
  private readonly values: ValueTable;
  private readonly kinds = new Map<number, string>();
  private readonly sharedAttachments = new Map<MetadataNode, readonly Attachment[]>();
  /** Named metadata and attachments wait for the end of the block, when every id and kind is defined. */
  private roots: { readonly place: EntryPlace; readonly attach: () => void }[] = [];
  private isInFunction = false;
  private name: string | null = null;

  constructor(source: Source, table: MetadataTable, values: ValueTable) {
    this.source = source;
    this.table = table;
    this.values = values;
  }

  read(block: BlockExtent, isInFunction: boolean): void {
    this.isInFunction = isInFunction;
    this.readRecords(block);
    this.table.finishBlock(block.id);
    this.attachRoots();
  }

  private readRecords(block: BlockExtent): void {
    for (this.source.stream.enter(block); this.source.nextRecord(); ) this.readRecord();
  }

  private attachRoots(): void {
    for (const { place, attach } of this.roots) {
      try {
        attach();
      } catch (error) {
        throw this.source.stream.placed(error, place);
      }
    }
    this.roots = [];
  }

  kind(id: number): string {
    const kind = this.kinds.get(id);
    if (kind === undefined) throw invalid(`metadata kind ${id} is used but not defined`);
    return kind;
  }

  /** The attachments that pairs of a kind and a node stand for. */
  attachmentsOf(pairs: readonly number[]): Attachment[] {
    if (pairs.length % 2 !== 0) throw invalid("expected a node after each metadata kind");
    return Array.from({ length: pairs.length / 2 }, (_, i) => ({
      kind: this.kind(pairs[2 * i]!),
      node: this.table.node(pairs[2 * i + 1]!),
    }));
  }

  /** A list of one attachment that instructions can share. Null if the pair needs more care than that. */
  sharedAttachment(kindId: number, nodeId: number): readonly Attachment[] | null {
    const kind = this.kind(kindId);
    const node = this.table.get(nodeId);
    if (kind === "dbg" || !isNode(node)) return null;
    let list = this.sharedAttachments.get(node);
    if (list === undefined || list[0]!.kind !== kind) {
      list = [{ kind, node }];
      this.sharedAttachments.set(node, list);
    }
    return list;
  }

  private readRecord(): void {
    const { source, table } = this;
    const { code } = source.record;
    switch (code) {
      case MetadataCode.STRINGS:
        this.readStrings();
        break;
      case MetadataCode.STRING_OLD:
        table.define(source.takeText());
        break;
      case MetadataCode.VALUE:
        table.define(this.valueOf(source.takeType(), source.take()));
        break;
      case MetadataCode.NODE:
      case MetadataCode.DISTINCT_NODE: {
        const elements = source.takeRest().map((reference) => table.optional(reference));
        table.defineNode("tuple", elements, code === MetadataCode.DISTINCT_NODE);
        break;
      }
      case MetadataCode.OLD_NODE:
        this.readTypedNode();
        break;
      case MetadataCode.OLD_FN_NODE:
        this.readLocalNode();
        break;
      case MetadataCode.ARG_LIST:
        table.define({ kind: "list", items: source.takeRest().map((id) => asListItem(table.get(id))) });
        break;
      case MetadataCode.EXPRESSION:
        if (readDebugExpression(source, table) < 2) this.hasOldDeclareExpressions = true;
        break;
      case MetadataCode.NAME:
        this.name = source.takeText();
        break;
      case MetadataCode.NAMED_NODE:
        this.readNamed();
        break;
      case MetadataCode.GLOBAL_DECL_ATTACHMENT:
        this.readGlobalAttachments();
        break;
      case MetadataCode.KIND:
        this.kinds.set(source.take(), source.takeText());
        break;
      case MetadataCode.INDEX_OFFSET:
      case MetadataCode.INDEX:
        break;
      default:
        readDebugNode(source, table);
    }
  }

  /** The blob holds the length of each string as a small bitstream, and then their characters. */
  private readStrings(): void {
    const { source } = this;
    const { blob } = source.record;
    const count = source.take();
    const start = source.take();
    if (blob === null || start > blob.length || count * 6 > start * 8) {
      throw invalid(`expected a blob with the lengths of ${count} strings in its first ${start} bytes`);
    }
    const lengths = new BitCursor(blob.subarray(0, start));
    const characters = new TextTable(blob.subarray(start));
    for (let i = 0, offset = 0; i < count; i++) {
      const length = lengths.variableNumber(6);
      this.table.define(characters.get(offset, length));
      offset += length;
    }
  }

  private valueOf(type: Type, id: number): Constant | LocalReference {
    const { values } = this;
    const isLocal = this.isInFunction && (type.kind === "label" || !isConstant(values.list[id]));
    return isLocal ? { kind: "local", id, type } : values.expectType(values.constant(id), type);
  }

  private readTypedNode(): void {
    const { source, table, values } = this;
    if (!this.hasTypedOperands) source.noteClue("metadata with typed operands", 2.9, 3.5);
    this.hasTypedOperands = true;
    const elements: (Metadata | null)[] = [];
    while (source.remaining > 0) {
      const type = source.takeType();
      const id = source.take();
      if (type.kind === "void") elements.push(null);
      else elements.push(type.kind === "metadata" ? table.operand(id) : values.expectType(values.constant(id), type));
    }
    table.defineNode("tuple", elements, false);
  }

  /** Until 3.6 a node could mention a function's values. Only a node of just one value has a counterpart now. */
  private readLocalNode(): void {
    const { source, table } = this;
    const type = source.remaining === 2 ? source.takeType() : null;
    if (type !== null && type.kind !== "void" && type.kind !== "metadata") {
      table.define(this.valueOf(type, source.take()));
    } else {
      if (type?.kind !== "void") source.noteOmission("function-local metadata that is not a single value", true);
      table.defineNode("tuple", [], false);
    }
  }

  private readNamed(): void {
    const { source, table, name } = this;
    if (name === null) throw invalid("expected a name before named metadata");
    const ids = source.takeRest();
    this.name = null;
    this.later(() => {
      const { namedMetadata } = source.module;
      const nodes = namedMetadata.get(name) ?? [];
      for (const id of ids) nodes.push(table.node(id));
      namedMetadata.set(name, nodes);
    });
  }

  private readGlobalAttachments(): void {
    const global = this.values.get(this.source.take());
    if (!isGlobal(global)) throw invalid("expected a global to attach metadata to");
    const pairs = this.source.takeRest();
    this.later(() => {
      global.attachments = this.attachmentsOf(pairs);
    });
  }

  private later(attach: () => void): void {
    this.roots.push({ place: this.source.stream.place, attach });
  }
}

function asListItem(entry: MetadataEntry): Constant | LocalReference {
  if (isConstant(entry) || (typeof entry !== "string" && entry.kind === "local")) return entry;
  throw invalid("expected a value in an argument list, found other metadata");
}
