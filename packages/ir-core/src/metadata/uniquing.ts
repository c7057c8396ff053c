/** Makes equal nodes one node, as LLVM does for all that are not distinct. */
import type { Module } from "../module.ts";
import { hashText, mixHash, sameItems } from "../pool.ts";
import type { NodeValue } from "./di-table.ts";
import { type MetadataNode, RawNode } from "./nodes.ts";
import { mapMetadataRoots } from "./roots.ts";

function hashOf(kind: string, values: readonly NodeValue[]): number {
  let hash = kind.length;
  for (const value of values) {
    let part = 0;
    if (typeof value === "number") part = value | 0 || (value / 2 ** 32) | 0;
    else if (typeof value === "object")
      part = value === null ? -1 : value instanceof RawNode ? value.id : serialOf(value);
    else if (typeof value === "boolean") part = +value;
    else part = hashText(typeof value === "string" ? value : value.toString(32));
    hash = mixHash(hash, part);
  }
  return hash & 0x3fffffff;
}

function serialOf(value: object): number {
  return (value as { serial: number }).serial;
}

/** Nodes by content. An entry whose node has been edited since is merely not found again. */
export class NodeTable {
  private readonly byHash = new Map<number, RawNode>();

  /** The node with this content; if there is none, the one that `make` gives is entered. */
  intern(kind: string, values: readonly NodeValue[], make: () => RawNode): RawNode {
    for (let hash = hashOf(kind, values); ; hash++) {
      const known = this.byHash.get(hash);
      if (known === undefined) {
        const node = make();
        this.byHash.set(hash, node);
        return node;
      }
      if (known.kind === kind && !known.isDistinct && sameItems(known.values, values)) return known;
    }
  }
}

/**
 * Merges the module's equal nodes, after a reader or an upgrade has made or edited nodes without interning them.
 * A node that mentions itself becomes distinct. Nodes are visited after their operands, so one pass settles a graph
 * without cycles; a merge inside a cycle puts that node's users back on the list.
 */
export function uniqueMetadata(module: Module): void {
  const { nodes } = module;
  const table = new NodeTable();
  const mergedInto = new Map<RawNode, RawNode>();
  const survivor = (node: RawNode): RawNode => {
    let last = node;
    for (let next = mergedInto.get(last); next !== undefined; next = mergedInto.get(last)) last = next;
    return last;
  };
  const redirect = ({ values }: RawNode): void => {
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (value instanceof RawNode) values[i] = survivor(value).node;
    }
  };

  const order = operandsFirst(nodes);
  const isSettled = new Uint8Array(nodes.length);
  let users: Map<RawNode, RawNode[]> | null = null;
  const hasEarlyUser = new Uint8Array(nodes.length);
  for (const node of order) {
    if (node.isDistinct || mergedInto.has(node)) continue;
    if (mergedInto.size > 0) redirect(node);
    for (const value of node.values) {
      if (!(value instanceof RawNode)) continue;
      if (value === node) node.isDistinct = true;
      else if (isSettled[value.id] === 0) hasEarlyUser[value.id] = 1;
    }
    const isRevisit = isSettled[node.id] === 1;
    isSettled[node.id] = 1;
    const twin = node.isDistinct ? node : table.intern(node.kind, node.values, () => node);
    if (twin === node) continue;
    mergedInto.set(node, twin);
    if (isRevisit || hasEarlyUser[node.id] === 1) {
      users ??= usersOf(nodes);
      for (const user of users.get(node) ?? []) if (isSettled[user.id] === 1) order.push(user);
    }
  }
  module.nodeTable = table;
  if (mergedInto.size === 0) return;

  for (const node of nodes) redirect(node);
  mapMetadataRoots(module, (node: MetadataNode) => survivor(node as unknown as RawNode).node);
  // A merged node must not be found by a later pass over all nodes.
  for (const node of mergedInto.keys()) Object.assign(node, { kind: "tuple", values: [], isDistinct: true });
}

/** The nodes that are not distinct, each after those of its operands that do not lead back to it. */
function operandsFirst(nodes: readonly RawNode[]): RawNode[] {
  const order: RawNode[] = [];
  const nextOperand = new Int32Array(nodes.length).fill(-1);
  const stack: RawNode[] = [];
  const enter = (node: RawNode): void => {
    if (node.isDistinct || nextOperand[node.id] !== -1) return;
    nextOperand[node.id] = 0;
    stack.push(node);
  };
  for (const root of nodes) {
    for (enter(root); stack.length > 0; ) {
      const node = stack[stack.length - 1]!;
      const index = nextOperand[node.id]!++;
      if (index === node.values.length) order.push(stack.pop()!);
      else if (node.values[index] instanceof RawNode) enter(node.values[index]);
    }
  }
  return order;
}

function usersOf(nodes: readonly RawNode[]): Map<RawNode, RawNode[]> {
  const users = new Map<RawNode, RawNode[]>(nodes.map((node) => [node, []]));
  for (const node of nodes) {
    for (const value of node.values) if (value instanceof RawNode) users.get(value)?.push(node);
  }
  return users;
}
