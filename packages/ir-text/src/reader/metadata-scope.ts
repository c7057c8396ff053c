import type { Attachment, MetadataNode } from "@wyrm/ir-core";
import { type NodeValue, RawNode, uniqueMetadata } from "@wyrm/ir-core/internal";
import type { Reader } from "./reader.ts";
import { Trie } from "./trie.ts";

/** Nodes by number. A node that is used before its definition is made empty, and filled in when that comes. */
export class MetadataScope {
  private readonly reader: Reader;
  private readonly numbered = new Map<number, RawNode>();
  /** By node id: whether it has been used and not yet defined. */
  private readonly isAwaited: boolean[] = [];
  private awaitedCount = 0;
  /** By node id: the list that holds it alone. Most instructions can share one of these. */
  private readonly soleAttachments: (readonly Attachment[] | null)[] = [];
  private readonly expressions = new Trie<number | bigint, RawNode>();
  /** Nodes that LLVM 3.7 allowed to be shared, and later releases do not. */
  firstNeedingDistinct: RawNode | null = null;

  constructor(reader: Reader) {
    this.reader = reader;
  }

  create(kind: MetadataNode["kind"], values: NodeValue[], offset: number): RawNode {
    const node = new RawNode(this.reader.module, kind, values, false);
    node.sourceOffset = offset;
    this.isAwaited.push(false);
    this.soleAttachments.push(null);
    return node;
  }

  use(number: number, offset: number): RawNode {
    let node = this.numbered.get(number);
    if (node === undefined) {
      node = this.create("tuple", [], offset);
      this.numbered.set(number, node);
      this.isAwaited[node.id] = true;
      this.awaitedCount++;
    }
    return node;
  }

  /** The node that a definition is to fill in. */
  define(number: number, offset: number): RawNode {
    const node = this.use(number, offset);
    if (!this.isAwaited[node.id]) this.reader.lexer.fail(`!${number} is already defined`, offset);
    this.isAwaited[node.id] = false;
    this.awaitedCount--;
    node.sourceOffset = offset;
    return node;
  }

  /** Expressions are written inline at each use, so they are shared at once. */
  expression(elements: (number | bigint)[], offset: number): RawNode {
    let entry = this.expressions;
    for (const element of elements) entry = entry.with(element);
    entry.value ??= this.create("DIExpression", elements, offset);
    return entry.value;
  }

  soleAttachment(kind: string, node: MetadataNode): readonly Attachment[] {
    const known = this.soleAttachments[node.id];
    if (known && known[0]!.kind === kind) return known;
    const list = [{ kind, node }];
    this.soleAttachments[node.id] = list;
    return list;
  }

  finish(): void {
    const { lexer, module } = this.reader;
    for (const [number, node] of this.awaitedCount === 0 ? [] : this.numbered) {
      if (this.isAwaited[node.id]) lexer.fail(`!${number} is never defined`, node.sourceOffset);
    }
    const shared = this.firstNeedingDistinct;
    if (shared !== null && module.origin.earliest > 3.7) {
      lexer.fail(`this ${shared.kind} must be marked 'distinct'`, shared.sourceOffset);
    }
    uniqueMetadata(module);
  }
}
