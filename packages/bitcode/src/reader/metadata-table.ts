/**
 * Metadata by id. A node that is mentioned before its record is made at once, empty, and filled in later, so its
 * identity never changes and nodes can be interned as they are read. LLVM writes no two equal nodes, so this is
 * nearly always enough; where it is not, `needsUniquing` asks for a pass over the whole module.
 */
import { type Constant, isNode, type Metadata, type MetadataNode, type Type } from "@wyrm/ir-core";
import { internNode, invalid, type NodeValue, RawNode } from "@wyrm/ir-core/internal";
import type { EntryPlace } from "../bitstream/reader.ts";
import { entryOf, type Source } from "./source.ts";

/** A value of the current function. Its metadata is read before its instructions. */
export interface LocalReference {
  readonly kind: "local";
  readonly id: number;
  readonly type: Type;
}

/** A `DIArgList`, whose values may not exist yet. */
interface ListReference {
  readonly kind: "list";
  readonly items: readonly (Constant | LocalReference)[];
}

export type MetadataEntry = Metadata | LocalReference | ListReference;

export class MetadataTable {
  readonly entries: MetadataEntry[] = [];
  needsUniquing = false;
  private readonly source: Source;
  private readonly awaited = new Map<number, RawNode>();
  /** What turned out to be a string or a constant after it had been awaited. */
  private readonly replacements = new Map<RawNode, Metadata>();
  private blockNodes: RawNode[] = [];

  constructor(source: Source) {
    this.source = source;
  }

  /** What an id that is already defined stands for. */
  get(id: number): MetadataEntry {
    return entryOf(this.entries, id, "metadata");
  }

  node(id: number): MetadataNode {
    const entry = this.get(id);
    if (isNode(entry)) return entry;
    throw invalid(`expected metadata ${id} to be a node`);
  }

  /** An operand of a node, which may be defined later in the block. */
  operand(id: number): Metadata {
    if (id < this.entries.length) return asOperand(this.entries[id]!);
    let node = this.awaited.get(id);
    if (node === undefined) {
      node = this.create("tuple", [], true);
      this.awaited.set(id, node);
    }
    return node.node;
  }

  /** As `operand`, for an id plus one, or 0 for null. */
  optional(reference: number): Metadata | null {
    return reference === 0 ? null : this.operand(reference - 1);
  }

  /** Gives the next id to something other than a node. */
  define(entry: MetadataEntry): void {
    const awaited = this.claimAwaited();
    if (awaited !== undefined) this.replacements.set(awaited, asOperand(entry));
    this.entries.push(entry);
  }

  /** Gives the next id to a node. */
  defineNode(kind: MetadataNode["kind"], values: NodeValue[], isDistinct: boolean): void {
    let node = this.claimAwaited();
    if (node === undefined) {
      node = isDistinct ? this.create(kind, values, true) : this.intern(kind, values);
    } else {
      const filled = node;
      filled.kind = kind;
      filled.values = values;
      filled.isDistinct = isDistinct || values.includes(filled.node);
      filled.sourceOffset = this.source.stream.offset;
      if (!filled.isDistinct && internNode(filled.module, kind, values, () => filled) !== filled) {
        this.needsUniquing = true;
      }
    }
    this.blockNodes.push(node);
    this.entries.push(node.node);
  }

  /** The one node with this content. It takes `values` as its own. */
  intern(kind: MetadataNode["kind"], values: NodeValue[]): RawNode {
    return internNode(this.source.module, kind, values, () => this.create(kind, values, false));
  }

  /** Settles the forward references of a block that has ended. */
  finishBlock(blockId: number): void {
    const { replacements } = this;
    for (const [id, { sourceOffset: offset }] of this.awaited) {
      const place: EntryPlace = { offset, blockId, code: -1 };
      throw this.source.stream.error(`metadata ${id} is used but never defined`, "invalid", place);
    }
    if (replacements.size > 0) {
      for (const node of this.blockNodes) {
        node.values = node.values.map((value) =>
          value instanceof RawNode ? (replacements.get(value) ?? value) : value,
        );
      }
      replacements.clear();
      this.needsUniquing = true;
    }
    this.blockNodes = [];
  }

  private claimAwaited(): RawNode | undefined {
    if (this.awaited.size === 0) return undefined;
    const node = this.awaited.get(this.entries.length);
    this.awaited.delete(this.entries.length);
    return node;
  }

  private create(kind: MetadataNode["kind"], values: NodeValue[], isDistinct: boolean): RawNode {
    const node = new RawNode(this.source.module, kind, values, isDistinct);
    node.sourceOffset = this.source.stream.offset;
    return node;
  }
}

function asOperand(entry: MetadataEntry): Metadata {
  if (typeof entry === "string" || (entry.kind !== "local" && entry.kind !== "list")) return entry;
  throw invalid("a metadata node cannot mention the values of a function");
}
