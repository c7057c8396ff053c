/** Abstract heaps: named, nested parts of memory that a front end knows to be apart. */
import { invalid } from "../errors.ts";
import { depthAbove, limits } from "../limits.ts";
import { isNode, type MetadataNode, type MetadataTuple } from "../metadata/nodes.ts";
import type { Module } from "../module.ts";

/** The root of object headers, which overlaps no other root. */
const RESERVED_ROOT = "rc";

/** A part of memory. A module has one object for each path, so `===` compares heaps. */
export class Heap {
  readonly module: Module;
  /** The last part of its `path`. */
  readonly name: string;
  /** Null for a root. */
  readonly parent: Heap | null;
  readonly root: Heap;
  /** 1 for a root. */
  readonly depth: number;
  /** The names from the root down, joined by `/`. A `/` or `\` within a name has a `\` before it. */
  readonly path: string;
  private readonly children = new Map<string, Heap>();

  /** @internal */
  constructor(module: Module, name: string, parent: Heap | null) {
    const escaped = name.replace(/[/\\]/g, "\\$&");
    this.module = module;
    this.name = name;
    this.parent = parent;
    this.root = parent?.root ?? this;
    this.depth = parent === null ? 1 : depthAbove([parent]);
    this.path = parent === null ? escaped : `${parent.path}/${escaped}`;
  }

  /** `!{!"name"}` for a root, otherwise `!{!"name", !parent}`. */
  get node(): MetadataTuple {
    return this.module.tuple(this.parent === null ? [this.name] : [this.name, this.parent.node]);
  }

  /** The heap of this name within it. */
  child(name: string): Heap {
    if (!this.children.has(name)) this.children.set(name, new Heap(this.module, name, this));
    return this.children.get(name)!;
  }

  /** Whether it is `other` or an ancestor of it. */
  contains(other: Heap): boolean {
    let ancestor = other;
    while (ancestor.depth > this.depth) ancestor = ancestor.parent!;
    return ancestor === this;
  }

  /** Whether some byte may be in both. Different roots are different ways to divide memory, so theirs may. */
  overlaps(other: Heap): boolean {
    if (this.root === other.root) return this.contains(other) || other.contains(this);
    return this.root.name !== RESERVED_ROOT && other.root.name !== RESERVED_ROOT;
  }

  /** The smallest heap that contains both; null if their roots differ. */
  commonAncestor(other: Heap): Heap | null {
    if (this.root !== other.root) return null;
    let [a, b]: [Heap, Heap] = [this, other];
    while (a !== b) {
      if (a.depth > b.depth) a = a.parent!;
      else b = b.parent!;
    }
    return a;
  }
}

const rootsByModule = new WeakMap<Module, Map<string, Heap>>();
const heapsByNode = new WeakMap<MetadataNode, Heap>();

/** The heap with this path, such as `declareHeap(module, "gc", "cards")`. Equal paths are one heap across modules. */
export function declareHeap(module: Module, root: string, ...path: string[]): Heap {
  const roots = rootsByModule.get(module) ?? new Map<string, Heap>();
  rootsByModule.set(module, roots);
  if (!roots.has(root)) roots.set(root, new Heap(module, root, null));
  return path.reduce((heap, name) => heap.child(name), roots.get(root)!);
}

/** A list that overlaps every heap, for when only the other of a call's two lists is known. */
export function allHeaps(module: Module): Heap[] {
  return [declareHeap(module, "any"), declareHeap(module, RESERVED_ROOT)];
}

/** Why something does not name a heap, worded to follow an attachment's name; null if it does. */
export function heapNodeFlaw(heap: unknown): string | null {
  const seen = new Set<unknown>();
  for (let node = heap; ; ) {
    if (!isNode(node, "tuple") || typeof node.elements[0] !== "string" || node.elements.length > 2) {
      return "has a heap that is not a name, or a name and a parent";
    }
    if (seen.has(node)) return "has a heap that is its own ancestor";
    if (seen.add(node).size > limits.nesting) return `has a heap nested more than ${limits.nesting} levels deep`;
    if (node.elements.length === 1) break;
    node = node.elements[1];
  }
  const isDistinct = [...seen].some((node) => (node as MetadataNode).isDistinct);
  return isDistinct ? "has a distinct heap, but heaps are known by their paths" : null;
}

export function heapOfNode(node: MetadataNode): Heap {
  const known = heapsByNode.get(node);
  if (known !== undefined) return known;
  const flaw = heapNodeFlaw(node);
  if (flaw !== null) throw invalid(`an attachment ${flaw}`);
  const [name, parent] = (node as MetadataTuple).elements as [string, MetadataNode?];
  const heap = parent === undefined ? declareHeap(node.module, name) : heapOfNode(parent).child(name);
  heapsByNode.set(node, heap);
  return heap;
}
