/**
 * E4: a copy takes over the unit of the value that it was made from, if all that is left to that is to be destroyed.
 *
 *   before: %c = copy(%x)                             after: store(%node, %slot, %x)
 *           store(%node, %slot, %c); destroy(%x)
 *
 * Sound if the copy is still held at those destroys, which were then not the last. If it is consumed sooner, or another
 * path leads to one of them, the object may now die sooner. That is allowed only if nothing happens from there to the
 * destroy, or if the type is quiet and nothing there may use the object or what it keeps alive, even through an unowned
 * pointer. Unknown code that consumes the copy is trusted not to, unless it may have been shown the object before. The
 * other path then gets a destroy of its own.
 * Cost: two walks from each copy, within the function's allowance. It may split edges.
 */
import { BlockOrder, hasSideEffects, mayReadMemory } from "@wyrm/analyses";
import { isGep } from "@wyrm/analyses/internal";
import { type BasicBlock, type CallInstruction, type Instruction, isCall, isLocal, type Value } from "@wyrm/ir-core";
import { capturesNothing } from "../localize/calls.ts";
import { parameterConvention } from "../model/conventions.ts";
import { CONFINED, operationOf } from "../model/operations.ts";
import type { Tracked } from "../ownership/form.ts";
import { isLoan } from "../ownership/loans.ts";
import { hasRoomOnEdge, placeOnEdge } from "./edges.ts";
import { type Effects, pointersUsedBy } from "./effects.ts";
import { ESCAPED_OBJECTS, type Heap } from "./heap.ts";
import { isOperation, type OwnedFunction } from "./owned-function.ts";
import { repeatOperation } from "./pairs/counting.ts";

const MOST_LENDERS = 64;
const EXCHANGES: ReadonlySet<string> = new Set(["atomicrmw", "cmpxchg"]);
/** The kinds of type whose values may hold a pointer. */
const CARRIERS: ReadonlySet<string> = new Set(["pointer", "struct", "array", "vector"]);

/** What the rule knows of the whole module. */
export interface Surroundings {
  readonly heap: Heap;
  readonly lowers: Effects;
  readonly peeks: Effects;
}

type Edge = readonly [source: BasicBlock, target: BasicBlock];

/** The paths from a copy to the destroys of its source. */
interface Stretch {
  readonly destroys: CallInstruction[];
  /** What consumes the copy on them: an instruction, or the phi at the top of a block. */
  readonly consumers: (Instruction | BasicBlock)[];
  readonly sideEntries: Edge[];
}

/** Gives how many copies it has deleted. */
export function turnCopiesIntoMoves(owned: OwnedFunction, around: Surroundings): number {
  const { form, fn } = owned;
  const order = new BlockOrder(fn);
  const copies = order.reversePostOrder.flatMap((block) => [...block].filter((at) => isOperation(at, "copy")));
  let count = 0;
  for (const copy of copies) {
    const source = form.nameOf(copy.operands[0]!) as Tracked;
    if (form.kindOf(source) !== "owned" || owned.isPinned(source) || owned.isPinned(copy)) continue;
    const stretch = stretchOf(owned, copy, source);
    if (stretch === null || !mayDieSooner(owned, around, order, copy, source, stretch)) continue;
    const { destroys, sideEntries } = stretch;
    const isConfined = destroys.every((destroy) => destroy.getMetadata(CONFINED) !== null);
    for (const edge of sideEntries) {
      const destroy = repeatOperation(destroys[0]!, source, placeOnEdge(...edge));
      if (!isConfined) destroy.setMetadata(CONFINED, null);
    }
    for (const destroy of destroys) destroy.erase();
    copy.replaceAllUsesWith(copy.operands[0]!);
    copy.erase();
    form.forget();
    count++;
  }
  return count;
}

function stretchOf(owned: OwnedFunction, copy: Instruction, source: Tracked): Stretch | null {
  const stretch: Stretch = { destroys: [], consumers: [], sideEntries: [] };
  const entries = new Map<BasicBlock, Set<BasicBlock>>();
  const isComplete = owned.walker.forward([copy], {
    visit: (at) => {
      const ended = owned.endedBy(at);
      if (at === copy || (ended.includes(source) && !isOperation(at, "destroy"))) return "fail";
      if (ended.includes(copy)) stretch.consumers.push(at);
      if (!ended.includes(source)) return "go";
      stretch.destroys.push(at as CallInstruction);
      return "stop";
    },
    cross: (from, to) => {
      if (owned.isNullOnEdge(source, from, to)) return "stop";
      const ended = owned.endedOnEdge(from, to);
      if (ended.includes(copy)) stretch.consumers.push(to);
      entries.set(to, (entries.get(to) ?? new Set<BasicBlock>()).add(from));
      return ended.includes(source) ? "fail" : "go";
    },
  });
  if (!isComplete || stretch.destroys.length === 0) return null;
  // Only where a destroy lies ahead is the source sure to be held on every edge.
  const beforeDestroy = new Set(stretch.destroys.map((destroy) => destroy.parent!));
  for (const block of beforeDestroy) {
    const walked = entries.get(block);
    if (walked === undefined) continue;
    if (block === copy.parent || !owned.walker.spend(block.useCount)) return null;
    for (const from of new Set(block.predecessors)) {
      if (walked.has(from)) beforeDestroy.add(from);
      else if (!owned.isNullOnEdge(source, from, block)) stretch.sideEntries.push([from, block]);
    }
  }
  return stretch.sideEntries.every((edge) => hasRoomOnEdge(...edge)) ? stretch : null;
}

function mayDieSooner(
  owned: OwnedFunction,
  { heap, lowers, peeks }: Surroundings,
  order: BlockOrder,
  copy: Instruction,
  source: Tracked,
  { destroys, consumers, sideEntries }: Stretch,
): boolean {
  const starts = [...consumers, ...sideEntries.map(([, target]) => target)];
  if (starts.length === 0) return true;
  const isQuiet = heap.isQuiet(source);
  const atRisk = lowers.of(destroys[0]!);
  const allocated = new Set<Value>();
  const isSafe = (pointer: Value): boolean => {
    const support = owned.form.supportOf(pointer).values;
    if (dependsOn(owned, support, source) || dependsOn(owned, support, copy)) return false;
    if (owned.form.supportOf(withoutOffset(pointer)).isLendable || allocated.has(heap.baseOf(pointer))) return true;
    return (heap.objectsOf(pointer) & atRisk) === 0n;
  };
  const isIndifferent = (at: Instruction): boolean => {
    if (!isQuiet) return !hasSideEffects(at) && !mayReadMemory(at);
    if (operationOf(at)?.name === "alloc") allocated.add(at);
    const operands = pointersUsedBy(at).filter((pointer) => !isOwnSlot(heap, at, pointer));
    const consumed = owned.form.endedOperands(at).map((index) => at.operands[index]!);
    const isHandedOver = (pointer: Value): boolean =>
      owned.form.nameOf(pointer) === copy &&
      consumed.includes(pointer) &&
      operands.indexOf(pointer) === operands.lastIndexOf(pointer);
    return (peeks.of(at) & atRisk) === 0n && operands.every((pointer) => isHandedOver(pointer) || isSafe(pointer));
  };
  if (!consumers.every((consumer) => consumer.kind === "block" || isIndifferent(consumer))) return false;
  // Unknown code, or a thread that is waited for, may hold an unowned pointer to what has escaped.
  const letsOthersIn = (at: Instruction): boolean =>
    (lowers.of(at) & atRisk & ESCAPED_OBJECTS) !== 0n && !(isOperation(at, "destroy") && heap.isQuiet(at.operands[0]!));
  const isClear = owned.walker.forward(starts, {
    visit: (at) =>
      owned.endedBy(at).includes(source) ? "stop" : isIndifferent(at) && !letsOthersIn(at) ? "go" : "fail",
    cross: (from, to) => {
      if (owned.isNullOnEdge(source, from, to)) return "stop";
      // A loop may never end, and the drop then never run.
      return isQuiet || (order.rankOf(from) >= 0 && order.rankOf(to) > order.rankOf(from)) ? "go" : "fail";
    },
  });
  const goesOutside = consumers.some((consumer) => consumer.kind !== "block" && letsOthersIn(consumer));
  return isClear && !(goesOutside && isKnownOutside(owned, heap.baseOf(source)));
}

function withoutOffset(pointer: Value): Value {
  let base = pointer;
  while (isGep(base)) base = base.operands[0]!;
  return base;
}

/** The slot of an operation that also takes its owner needs no check of its own. */
function isOwnSlot(heap: Heap, at: Instruction, pointer: Value): boolean {
  const name = operationOf(at)?.name;
  const [owner, slot] = at.operands;
  return (name === "store" || name === "load_borrow") && pointer === slot && heap.baseOf(slot) === heap.baseOf(owner!);
}

function dependsOn({ form }: OwnedFunction, values: readonly Tracked[], lender: Value): boolean {
  const needed = new Set(values);
  for (const value of needed) {
    if (value === lender || needed.size > MOST_LENDERS) return true;
    if (form.kindOf(value) !== "owned") for (const each of form.lendersOf(value)) needed.add(each);
  }
  return false;
}

/** Whether the function hands out a pointer, without a unit, to an object or to what is read from it. */
function isKnownOutside(owned: OwnedFunction, root: Value): boolean {
  const pointers = new Set([root]);
  for (const pointer of pointers) {
    if (!isLocal(pointer) || !owned.walker.spend(pointers.size + pointer.useCount)) return true;
    for (const { user, index } of pointer.uses) {
      const isForeign = isCall(user) && operationOf(user) === null && !isLoan(user);
      const isWritten = user.opcode === "store" ? index === 0 : EXCHANGES.has(user.opcode) && index > 0;
      if (user.opcode === "ptrtoint" || isWritten) return true;
      if (!isForeign && CARRIERS.has(user.type.kind)) pointers.add(user);
      if (isForeign && parameterConvention(user, index) !== "owned" && !capturesNothing(user, index)) return true;
    }
  }
  return false;
}
