/** The answers that lie at the end of a chain of debug-info nodes. Each link is followed once, and cycles end. */
import { type DINode, isNode, type MetadataNode } from "../metadata/nodes.ts";
import type { Module } from "../module.ts";
import { integerIn } from "./metadata-queries.ts";
import { withRoomFor } from "./verdicts.ts";

class ChainEnds {
  private readonly module: Module;
  /** What a node leads on to, or undefined if it is an end. */
  private readonly next: (node: MetadataNode) => unknown;
  /** By node id: the id of the chain's end plus one, -1 if it has none, or 0 if that is not yet known. */
  private ends: Int32Array;
  private readonly trail: number[] = [];

  constructor(module: Module, next: (node: MetadataNode) => unknown) {
    this.module = module;
    this.next = next;
    this.ends = new Int32Array(module.metadataIdLimit);
  }

  grow(): void {
    this.ends = withRoomFor(this.ends, this.module.metadataIdLimit);
  }

  endOf(start: unknown): MetadataNode | null {
    const { ends, trail, module } = this;
    let end = -1;
    for (let at = start; isNode(at) && at.module === module; ) {
      if (ends[at.id] !== 0) {
        end = ends[at.id]!;
        break;
      }
      ends[at.id] = -1;
      trail.push(at.id);
      const next = this.next(at);
      if (next === undefined) end = at.id + 1;
      at = next;
    }
    while (trail.length > 0) ends[trail.pop()!] = end;
    return end < 0 ? null : module.nodes[end - 1]!.node;
  }
}

export class DebugChains {
  private readonly scopes: ChainEnds;
  private readonly types: ChainEnds;

  constructor(module: Module) {
    this.scopes = new ChainEnds(module, outerScope);
    this.types = new ChainEnds(module, (type) =>
      type.kind === "DIDerivedType" && statedSize(type) === 0 ? type.get("baseType") : undefined,
    );
  }

  grow(): void {
    this.scopes.grow();
    this.types.grow();
  }

  /** The subprogram that a local scope is in. For a location, the one that it has been inlined into. */
  subprogramOf(scope: unknown): DINode<"DISubprogram"> | null {
    const end = this.scopes.endOf(scope);
    return end?.kind === "DISubprogram" ? end : null;
  }

  /** In bits, looking through typedefs and qualifiers; 0 if it is not known. */
  sizeOf(type: unknown): number {
    const end = this.types.endOf(type);
    return end === null ? 0 : statedSize(end);
  }
}

function outerScope(node: MetadataNode): unknown {
  if (node.kind === "DILocation") return node.get("inlinedAt") ?? node.get("scope");
  if (node.kind === "DILexicalBlock") return node.get("scope");
  return node.kind === "DILexicalBlockFile" ? node.get("scope") : undefined;
}

function statedSize(type: MetadataNode): number {
  if (!type.kind.endsWith("Type") || type.kind === "DISubroutineType") return 0;
  const size = (type as DINode<"DIBasicType">).get("size");
  return typeof size === "number" || typeof size === "bigint" ? Number(size) : (integerIn(size) ?? 0);
}
