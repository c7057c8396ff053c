/** `!heap` on accesses, and `!heap.effects` on calls and functions. A false one is undefined behaviour. */
import { invalid } from "../errors.ts";
import type { IrFunction } from "../function.ts";
import type { Instruction } from "../instructions/instruction-types.ts";
import { isNode, type MetadataNode, type MetadataTuple } from "../metadata/nodes.ts";
import { type Heap, heapNodeFlaw, heapOfNode } from "./heap.ts";

export const HEAP_TAG = "heap";
export const HEAP_LISTS = "heap.effects";

/** All that a call may read and write, its callees included. An empty list means nothing. */
export interface HeapEffects {
  readonly reads: readonly Heap[];
  readonly writes: readonly Heap[];
}

/** The heap that holds the bytes of a load, a store or an atomic operation; null if it has no tag. */
export function heapOf(access: Instruction): Heap | null {
  const node = access.getMetadata(HEAP_TAG);
  return node && heapOfNode(node);
}

/** Says which heap holds the bytes of a load, a store or an atomic operation, or with null removes the tag. */
export function setHeap(access: Instruction, heap: Heap | null): void {
  if (heap !== null && !["load", "store", "cmpxchg", "atomicrmw"].includes(access.opcode)) {
    throw invalid(`${access.opcode} cannot be tagged with a heap`);
  }
  access.setMetadata(HEAP_TAG, heap?.node ?? null);
}

const effectsByNode = new WeakMap<MetadataNode, HeapEffects>();

/** The lists that a call, an invoke or a function has itself; null if it may do anything. */
export function heapEffectsOf(holder: Instruction | IrFunction): HeapEffects | null {
  const node = holder.getMetadata(HEAP_LISTS);
  if (node === null) return null;
  if (!effectsByNode.has(node)) {
    const flaw = heapListsFlaw(node);
    if (flaw !== null) throw invalid(`!${HEAP_LISTS} ${flaw}`);
    const lists = (node as MetadataTuple).elements as MetadataTuple[];
    const [reads, writes] = lists.map(({ elements }) => (elements as MetadataNode[]).map(heapOfNode));
    effectsByNode.set(node, { reads: reads!, writes: writes! });
  }
  return effectsByNode.get(node)!;
}

/** Gives a call, an invoke or a function its lists, or with null removes them. */
export function setHeapEffects(holder: Instruction | IrFunction, effects: HeapEffects | null): void {
  if (effects === null) {
    holder.setMetadata(HEAP_LISTS, null);
    return;
  }
  const isFunction = holder.kind === "function";
  const module = isFunction ? holder.module : holder.function?.module;
  if (module === undefined || (!isFunction && holder.opcode !== "call" && holder.opcode !== "invoke")) {
    throw invalid("only a function, or a call or an invoke within one, can have lists of heaps");
  }
  const listOf = (heaps: readonly Heap[]): MetadataTuple => module.tuple(outermostOf(heaps).map(({ node }) => node));
  holder.setMetadata(HEAP_LISTS, module.tuple([listOf(effects.reads), listOf(effects.writes)]));
}

/** Those that no other contains, in the order of their paths, so that equal lists are one node. */
export function outermostOf(heaps: Iterable<Heap>): Heap[] {
  const listed = new Set(heaps);
  const isCovered = ({ parent }: Heap): boolean => parent !== null && (listed.has(parent) || isCovered(parent));
  return [...listed].filter((heap) => !isCovered(heap)).sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Why a node is not a pair of lists of heaps, worded to follow an attachment's name; null if it is. */
export function heapListsFlaw(node: MetadataNode): string | null {
  const lists = node.kind === "tuple" ? node.elements : [];
  if (lists.length !== 2 || !lists.every((list) => isNode(list, "tuple"))) {
    return "must hold two lists: the heaps read, and the heaps written";
  }
  for (const heap of lists.flatMap(({ elements }) => elements)) {
    const flaw = heapNodeFlaw(heap);
    if (flaw !== null) return flaw;
  }
  return null;
}
