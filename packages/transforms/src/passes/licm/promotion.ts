/**
 * Keeps a location in a register while a loop runs. Nothing else in the loop may write it.
 *
 * Its loads go if it may be read in the preheader. Its stores move to the exits too if nothing else reads it, the
 * loop is left only by those exits, and no exit gains a store that the program could tell from none: either one has
 * always run by then, or the memory is a stack slot that nothing else knows of.
 */
import { constantOffsetOf, isSafeToSpeculate, isSimpleAccess, type Location, locationOf } from "@wyrm/analyses";
import {
  type BasicBlock,
  heapOf,
  type Instruction,
  type LoadInstruction,
  type MetadataNode,
  type StoreInstruction,
  setHeap,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import { createInstruction, valueName } from "@wyrm/ir-core/internal";
import { hasLifetimeMarkers } from "../../edits/accesses.ts";
import { isPlainBytes } from "../../edits/coerce.ts";
import { replaceAndErase } from "../../edits/erase.ts";
import { Explanation, hasStatedFacts } from "../../edits/explanations.ts";
import { commonHeapOf } from "../../edits/heaps.ts";
import { mergeLocations } from "../../edits/locations.ts";
import { SsaUpdater } from "../../edits/ssa-updater.ts";
import { groupBy } from "../../lists.ts";
import { isInvariant } from "../loop-simplify.ts";
import type { LoopSummary, Tools } from "./summary.ts";

type Access = LoadInstruction | StoreInstruction;

/** Each exit costs a store for each location. */
const MAX_EXITS = 16;
const MAX_SLOT_USES = 200;
const ALIAS_METADATA = ["tbaa", "alias.scope", "noalias", "invariant.load", "heap"];

const typeOf = (access: Access): Type => (access.opcode === "load" ? access.type : access.value.type);
const isStore = (access: Access): access is StoreInstruction => access.opcode === "store";

export function promoteLocations(summary: LoopSummary, tools: Tools): boolean {
  const groups = candidatesOf(summary, tools);
  if (groups.length === 0) return false;
  const exits = summary.leavesByExits ? usableExitsOf(summary) : [];
  return groups.filter((group) => promote(group, exits, summary, tools)).length > 0;
}

/** The plain accesses of each fixed address that the loop stores to, where they agree on the type. */
function candidatesOf({ accesses, loop }: LoopSummary, { layout }: Tools): Access[][] {
  const fixed = [...accesses]
    .filter((at): at is Access => at.opcode === "load" || at.opcode === "store")
    .filter((access) => isSimpleAccess(access) && isInvariant(access.pointer, loop))
    .map((access) => ({ access, ...constantOffsetOf(access.pointer, layout) }));
  return [...groupBy(fixed, ({ base }) => base).values()]
    .flatMap((sameBase) => [...groupBy(sameBase, ({ offset }) => offset).values()])
    .map((sameAddress) => sameAddress.map(({ access }) => access))
    .filter((group) => {
      const type = typeOf(group[0]!);
      return type.kind !== "target" && group.some(isStore) && group.every((access) => typeOf(access) === type);
    });
}

/** The exit blocks if each of them can take a store, or else none. */
function usableExitsOf({ loop }: LoopSummary): BasicBlock[] {
  const exits = loop.exitBlocks;
  const isUsable = (exit: BasicBlock): boolean =>
    !exit.firstNonPhi!.isPad && exit.predecessors.every((source) => loop.contains(source));
  return exits.length <= MAX_EXITS && exits.every(isUsable) ? exits : [];
}

function promote(group: readonly Access[], exits: readonly BasicBlock[], summary: LoopSummary, tools: Tools): boolean {
  const { aliases, layout, tree, context } = tools;
  const { loop } = summary;
  const anchor =
    group.find((access) => summary.sure.has(access)) ??
    group.find((access) => access.opcode === "load" && isSafeToSpeculate(access, layout));
  if (anchor === undefined) return false;

  const members = new Set<Instruction>(group);
  const byMetadata = groupBy(group, (access) => ALIAS_METADATA.map((kind) => access.getMetadata(kind)?.id).join());
  const described = [...byMetadata.values()].map(([access]) => locationOf(access!, layout)!);
  const others = (query: "mayModify" | "mayRead", locations: readonly Location[]): boolean =>
    locations.some((location) =>
      summary.some(
        query === "mayModify" ? summary.writers : summary.accesses,
        (other) => !members.has(other) && aliases[query](other, location, loop.header),
      ),
    );
  const remarkOnObstacle = (outcome: string, verb: "reads" | "writes"): void => {
    if (!hasStatedFacts(anchor.function!.module)) return;
    context.remark(anchor, () => {
      const strangers = [...summary.accesses].filter((other) => !members.has(other));
      const reasons = described.map((each) => new Explanation(aliases, each, verb, loop.header).blockedBy(strangers));
      const reason = reasons.find(Boolean);
      return `${valueName(anchor.pointer)} ${outcome}${reason ? `: ${reason}` : ""}`;
    });
  };
  if (others("mayModify", described)) {
    remarkOnObstacle("stays in memory", "writes");
    return false;
  }

  const stores = group.filter(isStore);
  const certain = stores.find((store) => exits.every((exit) => tree.dominates(store.parent!, exit)));
  // Metadata says nothing of an access that does not run.
  const bare = [{ ...described[0]!, access: null }];
  const sinksStores =
    exits.length > 0 &&
    (certain === undefined
      ? mayStoreBack(anchor, tools) && !others("mayModify", bare) && !others("mayRead", bare)
      : !others("mayRead", described));
  if (!sinksStores) remarkOnObstacle("keeps its stores", "reads");
  if ((!sinksStores && stores.length === group.length) || !summary.spend(loop.blocks.length)) return false;

  context.count(sinksStores ? "locations promoted" : "locations promoted for loads only");
  const tag = group.every((access) => access.getMetadata("tbaa") === anchor.getMetadata("tbaa"))
    ? anchor.getMetadata("tbaa")
    : null;
  const heap = commonHeapOf(group.map(heapOf));
  context.remark(anchor, () => {
    const explanation = new Explanation(aliases, described[0]!, "writes", loop.header);
    return `kept ${valueName(anchor.pointer)} in a register${explanation.allowedPast(summary.writers)}`;
  });
  const initial = accessLike(anchor, null, summary.sure.has(anchor) ? tag : null);
  if (summary.sure.has(anchor) && stores.length < group.length) setHeap(initial, heap);
  initial.insertBefore(loop.preheader!.last!);
  const updater = new SsaUpdater(initial.type, "promoted");
  updater.define(initial.parent!, initial);
  for (const store of stores) updater.define(store.parent!, store.value);
  if (sinksStores) {
    const location = stores.map((store) => store.debugLocation).reduce(mergeLocations);
    for (const exit of exits) {
      const store = accessLike(certain ?? anchor, updater.valueAtStart(exit), certain === undefined ? null : tag);
      if (certain !== undefined) setHeap(store, heap);
      store.debugLocation = location;
      store.insertBefore(exit.firstNonPhi!);
    }
  }
  replaceLoads(group, updater);
  for (const access of group) {
    if (isStore(access) && !sinksStores) continue;
    summary.forget(access);
    if (isStore(access)) access.erase();
  }
  if (initial.useCount === 0) initial.erase();
  aliases.forget();
  return true;
}

/**
 * Whether storing what was loaded goes unnoticed. An `i1` or a struct would lose its padding, and outside its lifetime
 * a slot may share its bytes with another.
 */
function mayStoreBack(access: Access, { aliases, layout }: Tools): boolean {
  const { pointer } = access;
  if (typeOf(access).kind !== "pointer" && !isPlainBytes(typeOf(access), layout)) return false;
  const { base } = constantOffsetOf(pointer, layout);
  if (base.kind !== "instruction" || base.opcode !== "alloca" || base.parent!.previous !== null) return false;
  return base.useCount <= MAX_SLOT_USES && aliases.isPrivate(pointer) && !hasLifetimeMarkers(base);
}

/** A store of `value`, or with null a load, at the address of `model`. */
function accessLike(model: Access, value: Value | null, tag: MetadataNode | null): Instruction {
  const { pointer } = model;
  const access =
    value === null
      ? createInstruction("load", typeOf(model), [pointer])
      : createInstruction("store", pointer.type.context.void, [value, pointer]);
  access.align = model.align;
  access.sourceOffset = model.sourceOffset;
  access.setMetadata("tbaa", tag);
  return access;
}

/** Every value is found before any load goes, since a store may be of what a load gave. */
function replaceLoads(group: readonly Access[], updater: SsaUpdater): void {
  const values = new Map<Value, Value>();
  let lastStore: StoreInstruction | null = null;
  for (const access of group) {
    if (isStore(access)) {
      lastStore = access;
      continue;
    }
    const value: Value = lastStore?.parent === access.parent ? lastStore.value : updater.valueAtStart(access.parent!);
    values.set(access, values.get(value) ?? value);
  }
  for (const access of group) if (!isStore(access)) replaceAndErase(access, values.get(access)!);
}
