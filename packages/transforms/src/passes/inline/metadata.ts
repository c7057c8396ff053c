/** The metadata of one inlined copy of a body. */
import { type Attachment, type DINode, isNode, type Metadata, type MetadataNode, type Module } from "@wyrm/ir-core";
import { diLayout, elementsOf, type NodeValue, rawNode } from "@wyrm/ir-core/internal";
import { callLocationAt } from "../../edits/locations.ts";
import { HEAP_DOMAIN, selfReferring } from "../../edits/scopes.ts";
import type { CallSite } from "./legality.ts";

const locationFields = diLayout("DILocation").fields;

export class InlinedMetadata {
  /** The call's location. Null if the caller has no debug info, and then the copy gets none. */
  readonly site: MetadataNode | null;
  private readonly module: Module;
  private readonly copies = new Map<MetadataNode, MetadataNode>();
  private readonly scopes = new Set<MetadataNode>();
  private readonly declaredScopes = new Set<Metadata | null>();
  private inlinedAt: MetadataNode | null = null;

  constructor(call: CallSite) {
    const caller = call.function!;
    this.module = caller.module;
    this.site = caller.getMetadata("dbg") && callLocationAt(call);
  }

  /** The location, with the call at the end of its chain of `inlinedAt`. */
  mapLocation(location: MetadataNode | null): MetadataNode | null {
    if (this.site === null || location === null) return null;
    // Distinct, so that two calls from one line and column stay two frames.
    this.inlinedAt ??= this.locationLike(this.site, outerOf(this.site), true);
    const chain: MetadataNode[] = [];
    let at: MetadataNode | null = location;
    for (; at !== null && !this.copies.has(at); at = outerOf(at)) chain.push(at);
    let outer = at === null ? this.inlinedAt : this.copies.get(at)!;
    for (const link of chain.reverse()) {
      outer = this.locationLike(link, outer, link.isDistinct);
      this.copies.set(link, outer);
    }
    return outer;
  }

  private locationLike(location: MetadataNode, inlinedAt: MetadataNode | null, isDistinct: boolean): MetadataNode {
    const fields: Record<string, NodeValue> = {};
    for (const { name, index } of locationFields) fields[name] = rawNode(location).values[index] as NodeValue;
    return this.module.diNode("DILocation", { ...fields, inlinedAt }, isDistinct);
  }

  mapAttachments(attachments: readonly Attachment[]): readonly Attachment[] {
    if (attachments.every(({ kind, node }) => this.mapAttached(kind, node) === node)) return attachments;
    return attachments.flatMap(({ kind, node }) => {
      const mapped = this.mapAttached(kind, node);
      return mapped === null ? [] : [{ kind, node: mapped }];
    });
  }

  private mapAttached(kind: string, node: MetadataNode): MetadataNode | null {
    switch (kind) {
      case "alias.scope":
      case "noalias":
        return this.mapScopes(node);
      case "llvm.loop":
        return this.mapLoop(node);
      case "DIAssignID":
        return this.site && this.mapAssignment(node);
      case "memprof":
      case "callsite":
        // They describe call stacks that no longer occur.
        return null;
      default:
        return node;
    }
  }

  mapAssignment(id: MetadataNode): MetadataNode {
    return this.once(id, () => this.module.diNode("DIAssignID", {}, true));
  }

  /** A scope tells accesses apart within one call only, so each copy needs scopes of its own. */
  mapScopes(list: MetadataNode): MetadataNode {
    const renewed = (node: MetadataNode, mapRest: (element: Metadata | null) => Metadata | null): MetadataNode =>
      this.once(node, () => selfReferring(this.module, elementsOf(node).slice(1).map(mapRest)));
    const mapDomain = (node: Metadata | null): Metadata | null => (isNode(node) ? renewed(node, (name) => name) : node);
    const mapScope = (node: Metadata | null): Metadata | null => {
      if (!isNode(node) || isOfHeap(node)) return node;
      const scope = renewed(node, mapDomain);
      this.scopes.add(scope);
      return scope;
    };
    return this.once(list, () => this.module.tuple(elementsOf(list).map(mapScope)));
  }

  /** As `mapScopes`, for the operand of a declaration. */
  mapDeclaration(list: MetadataNode): MetadataNode {
    const mapped = this.mapScopes(list);
    for (const scope of elementsOf(mapped)) this.declaredScopes.add(scope);
    return mapped;
  }

  /** Those that the callee's entry began. Unless declared, they would hold across a loop around the call. */
  get undeclaredScopes(): MetadataNode[] {
    return [...this.scopes].filter((scope) => !this.declaredScopes.has(scope));
  }

  /** A loop's node may hold the locations of its start and end. */
  private mapLoop(loop: MetadataNode): MetadataNode {
    const properties = elementsOf(loop).slice(1);
    if (!properties.some((each) => isNode(each, "DILocation"))) return loop;
    const mapProperty = (each: Metadata | null): Metadata | null =>
      isNode(each, "DILocation") ? this.mapLocation(each) : each;
    return this.once(loop, () =>
      selfReferring(
        this.module,
        properties.map(mapProperty).filter((each) => each !== null),
      ),
    );
  }

  private once(node: MetadataNode, copy: () => MetadataNode): MetadataNode {
    if (!this.copies.has(node)) this.copies.set(node, copy());
    return this.copies.get(node)!;
  }
}

function isOfHeap(scope: MetadataNode): boolean {
  const domain = elementsOf(scope)[1];
  return isNode(domain) && elementsOf(domain)[0] === HEAP_DOMAIN;
}

function outerOf(location: MetadataNode): MetadataNode | null {
  return (location as DINode<"DILocation">).get("inlinedAt") as MetadataNode | null;
}
