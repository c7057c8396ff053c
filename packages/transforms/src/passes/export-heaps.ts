/**
 * Says with alias scopes what heap tags and lists say, so that LLVM itself can use them.
 *
 *   before: load i64, ptr %p, !heap !x            after: load i64, ptr %p, !heap !x, !alias.scope !{x}, !noalias !{gc}
 *           call void @poll()   ; writes gc              call void @poll(), !noalias !{x}
 *
 * Each heap is a scope, named by its path. An access is in its own heap's scope, and stays out of those of the heaps
 * that do not overlap it; a call stays out of those that overlap nothing it reads or writes. The scopes are named, not
 * distinct, since they hold across functions and LLVM's inliner would give each copy its own. That a call only reads a
 * heap is lost. Tags, lists and other scopes stay, so a second run changes nothing.
 * Cost: one walk of a module that has heaps. Only the most used heaps get scopes, which bounds each list.
 */
import { heapEffectsOfCall } from "@wyrm/analyses";
import { mayCover } from "@wyrm/analyses/internal";
import {
  type Change,
  type Heap,
  type HeapEffects,
  heapOf,
  type Instruction,
  isCall,
  type MetadataNode,
  type Module,
  type ModulePass,
  type PassContext,
} from "@wyrm/ir-core";
import { mayUseHeaps } from "@wyrm/ir-core/internal";
import { addScopes, HEAP_DOMAIN } from "../edits/scopes.ts";

const MAX_SCOPES = 512;

export const exportHeaps: ModulePass = { name: "export-heaps", unit: "module", run };

/** Instructions that say the same of memory. */
interface Group {
  readonly tag: Heap | null;
  /** What each of them touches is covered by every one of these. */
  readonly bounds: readonly (readonly Heap[])[];
  readonly members: Instruction[];
}

function run(module: Module, context: PassContext): Change {
  if (!mayUseHeaps(module)) return "none";
  const groups = groupsOf(module);
  const domain = module.tuple([HEAP_DOMAIN]);
  const scopes = new Map<Heap | null, MetadataNode>();
  const heaps = mostUsedHeaps(groups);
  for (const heap of heaps) scopes.set(heap, module.tuple([heap.path, domain]));

  let changed = 0;
  for (const { tag, bounds, members } of groups) {
    const apart = heaps.filter((heap) => bounds.some((list) => !mayCover(list, heap)));
    const avoided = module.tuple(apart.map((heap) => scopes.get(heap)!));
    const own = module.tuple(scopes.has(tag) ? [scopes.get(tag)!] : []);
    for (const member of members) {
      const { attachments } = member;
      addScopes(member, "alias.scope", own);
      addScopes(member, "noalias", avoided);
      if (member.attachments !== attachments) changed++;
    }
  }
  context.count("instructions given scopes", changed);
  return changed > 0 ? "instructions" : "none";
}

function groupsOf(module: Module): Group[] {
  const groups = new Map<Heap | string, Group>();
  const touchedBy = ({ reads, writes }: HeapEffects): Heap[] => [...reads, ...writes];
  for (const fn of module.functions) {
    for (const instruction of fn.instructions()) {
      const tag = heapOf(instruction);
      const bounds = isCall(instruction) ? heapEffectsOfCall(instruction).map(touchedBy) : tag ? [[tag]] : [];
      if (bounds.length === 0) continue;
      const key = tag ?? JSON.stringify(bounds.map((list) => list.map(({ path }) => path)));
      if (!groups.has(key)) groups.set(key, { tag, bounds, members: [] });
      groups.get(key)!.members.push(instruction);
    }
  }
  return [...groups.values()];
}

/** A heap that only lists mention comes last, since it matters only once another module is linked in. */
function mostUsedHeaps(groups: readonly Group[]): Heap[] {
  const uses = new Map<Heap, number>(groups.flatMap(({ bounds }) => bounds.flat().map((heap) => [heap, 0] as const)));
  for (const { tag, members } of groups) if (tag !== null) uses.set(tag, members.length);
  return [...uses.keys()]
    .sort((a, b) => uses.get(b)! - uses.get(a)!)
    .slice(0, MAX_SCOPES)
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}
