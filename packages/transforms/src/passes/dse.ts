/**
 * Removes a `store`, `memset`, `memcpy` or `memmove` that nothing can notice.
 *
 *   before: store i32 1, ptr %p        after: store i32 2, ptr %p
 *           store i32 2, ptr %p
 *
 * A write goes if on every path its bytes are overwritten or die before they may be read, or if they are there already.
 * Memory that outlives the function counts as read by whatever may throw, not return, loop or synchronise with another
 * thread. Volatile and atomic writes stay.
 * Cost: one search of bounded length for each write. The CFG is unchanged.
 */
import { aliases, blockOrder, isSimpleAccess, type Location } from "@wyrm/analyses";
import { returnsTwice } from "@wyrm/analyses/internal";
import {
  type AllocaInstruction,
  type AnalysisCache,
  type Change,
  type FunctionPass,
  type Instruction,
  type IrFunction,
  isCall,
  type PassContext,
} from "@wyrm/ir-core";
import { finalUsesOf, isLifetimeMarker } from "../edits/accesses.ts";
import { eraseWithOperands } from "../edits/erase.ts";
import { Explanation, hasStatedFacts } from "../edits/explanations.ts";
import { keepsTypeOf } from "../edits/retyping.ts";
import { WriteFinder } from "../edits/write-finder.ts";
import { Observers, plainWriteOf } from "./dse/observers.ts";

export const dse: FunctionPass = { name: "dse", unit: "function", run };

function run(fn: IrFunction, context: PassContext): Change {
  // The frame of a coroutine outlives its `ret`.
  if (fn.attributes.fn.has("presplitcoroutine")) return "none";
  const { analyses } = context;
  const layout = fn.module.dataLayout;
  const order = analyses.get(blockOrder, fn);
  const writes: [Instruction, Location][] = [];
  const slots: AllocaInstruction[] = [];
  for (const block of order.postOrder) {
    for (let at = block.last; at !== null; at = at.previous) {
      // The second return follows no edge.
      if (returnsTwice(at)) return "none";
      if (at.opcode === "alloca") slots.push(at);
      const location = plainWriteOf(at, layout);
      if (location !== null) writes.push([at, location]);
    }
  }
  if (writes.length === 0) return "none";

  let change: Change = "none";
  const remove = (instruction: Instruction, statistic: string): void => {
    eraseWithOperands(instruction);
    context.count(statistic);
    change = "instructions";
  };
  const observers = new Observers(fn, analyses);
  const finder = new WriteFinder(analyses.get(aliases, fn), order);
  // Later writes go first, since removing a copy may leave its source unread.
  for (const [write, location] of writes) {
    if (location.size === 0 || restoresLoad(write, location, finder, analyses))
      remove(write, "writes of what was there removed");
    else if (!isSeen(write, location, observers, context)) remove(write, "unseen writes removed");
  }
  for (const slot of slots) {
    if (slot.parent === null) continue;
    const uses = finalUsesOf(slot);
    const isUnread = uses.every(({ user, index }) => {
      const isDestination = index === (user.opcode === "store" ? 1 : 0);
      return isDestination && (isLifetimeMarker(user) || plainWriteOf(user, layout) !== null);
    });
    if (isUnread) for (const { user } of uses) remove(user, "uses of unread slots removed");
  }
  return change;
}

function isSeen(write: Instruction, location: Location, observers: Observers, context: PassContext): boolean {
  const fn = write.function!;
  if (!hasStatedFacts(fn.module)) return observers.maySee(write, location, null);
  const asked: Instruction[] = [];
  const maySee = observers.maySee(write, location, asked);
  const explanation = new Explanation(context.analyses.get(aliases, fn), location, "reads");
  const last = asked.at(-1);
  if (!maySee) {
    context.remark(write, () => `removed a write that nothing reads${explanation.allowedPast(asked)}`);
  } else if (last !== undefined && isCall(last)) {
    const otherwise = "it may outlive the function, or the search gave up";
    context.remark(write, () => `kept a write: ${explanation.blockedBy([last]) ?? otherwise}`);
  }
  return maySee;
}

/** Whether it stores what was loaded from the same place, which has not changed since. */
function restoresLoad(store: Instruction, location: Location, finder: WriteFinder, analyses: AnalysisCache): boolean {
  if (store.opcode !== "store") return false;
  const load = store.value;
  if (load.kind !== "instruction" || load.opcode !== "load" || !isSimpleAccess(load)) return false;
  if (load.pointer !== store.pointer || !keepsTypeOf(load, store, analyses)) return false;
  // A write of another type in between would be undone by this store, so its `!tbaa` proves nothing.
  return finder.isUnchanged({ ...location, access: null }, load, store);
}
