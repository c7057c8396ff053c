/**
 * Gives a function the lists of heaps that its body reads and writes, for its callers to use.
 *
 *   before: define void @mark(ptr %card) {              after: define void @mark(ptr %card) !heap.effects !{!{}, !{cards}}
 *             store i8 1, ptr %card, !heap !cards
 *
 * Only a definition that is sure to be the one that runs is read, and functions that call each other get the same
 * lists. A tagged access counts even if it is to the function's own stack, since LLVM may inline it under the exported
 * lists. Any other access outside that stack, a call without lists, and whatever may synchronise, count as every heap.
 * Lists that are there already only ever narrow.
 * Cost: nothing in a module without heaps; otherwise one walk of each function.
 */
import { hasExactDefinition, mayReadMemory, mayWriteMemory } from "@wyrm/analyses";
import {
  ANY_EFFECT,
  ANY_READ,
  ANY_WRITE,
  effectsOfCall,
  effectsOn,
  hasArgumentAttribute,
  isAlloca,
  type MemoryEffects,
  objectsOf,
  returnsTwice,
} from "@wyrm/analyses/internal";
import {
  type AnyCallInstruction,
  allHeaps,
  type Change,
  type CyclePass,
  type Heap,
  type HeapEffects,
  heapEffectsOf,
  heapOf,
  type Instruction,
  type IrFunction,
  isCall,
  type PassContext,
  scalarTypeOf,
  setHeapEffects,
  type Value,
} from "@wyrm/ir-core";
import { HEAP_LISTS, mayUseHeaps, outermostOf } from "@wyrm/ir-core/internal";
import { describeInstruction, describeList } from "../edits/explanations.ts";
import { bestEffectsOf, coversEverything, narrowerOf } from "../edits/heaps.ts";

/** A longer list has its deepest heaps replaced by their parents. */
const MAX_LIST = 32;
const ARGUMENTS = effectsOn("argmem");
const ACCESSIBLE = ANY_EFFECT & ~effectsOn("inaccessiblemem");

export const inferHeaps: CyclePass = { name: "infer-heaps", unit: "cycle", run };

function run(functions: readonly IrFunction[], context: PassContext): Change {
  if (!mayUseHeaps(functions[0]!.module)) return "none";
  // A coroutine gains allocations when it is split.
  const members = new Set(
    functions.filter((fn) => hasExactDefinition(fn) && !fn.attributes.fn.has("presplitcoroutine")),
  );
  const found = effectsOfCycle(members, context);
  if (found === null) return "none";
  let change: Change = "none";
  for (const fn of members) {
    const node = fn.getMetadata(HEAP_LISTS);
    const effects = narrowerOf(heapEffectsOf(fn) ?? found, found);
    setHeapEffects(fn, effects);
    if (fn.getMetadata(HEAP_LISTS) === node) continue;
    context.remark(fn, () => `it reads ${describeList(effects.reads)}; it writes ${describeList(effects.writes)}`);
    context.count("lists of heaps inferred");
    change = "instructions";
  }
  return change;
}

/** Null if they may do anything. */
function effectsOfCycle(members: ReadonlySet<IrFunction>, context: PassContext): HeapEffects | null {
  const [reads, writes] = [new Set<Heap>(), new Set<Heap>()];
  let untracked: MemoryEffects = 0;
  let everything: Heap[] = [];
  for (const fn of members) {
    everything = allHeaps(fn.module);
    for (const instruction of fn.instructions()) {
      if (isInnerCall(instruction, members)) continue;
      const effects = effectsOf(instruction);
      if (typeof effects === "number") {
        untracked |= effects;
      } else {
        for (const heap of effects.reads) reads.add(heap);
        for (const heap of effects.writes) writes.add(heap);
        untracked |=
          (coversEverything(effects.reads) ? ANY_READ : 0) | (coversEverything(effects.writes) ? ANY_WRITE : 0);
      }
      if (untracked !== ANY_EFFECT) continue;
      context.remark(instruction, () => `inferred no lists: ${describeInstruction(instruction)} may touch any heap`);
      return null;
    }
  }
  return {
    reads: untracked & ANY_READ ? everything : shortened(reads),
    writes: untracked & ANY_WRITE ? everything : shortened(writes),
  };
}

function isInnerCall(call: Instruction, members: ReadonlySet<IrFunction | null>): boolean {
  if (!isCall(call) || !members.has(call.calledFunction) || call.bundles.length > 0) return false;
  return !call.arguments.some((_, index) => hasArgumentAttribute(call, index, "byval"));
}

/** The heaps that an instruction touches; or whether it reads, writes or does both to memory of unknown heaps. */
function effectsOf(instruction: Instruction): HeapEffects | MemoryEffects {
  if (isCall(instruction)) return bestEffectsOf(instruction) ?? effectsWithoutLists(instruction);
  const { opcode } = instruction;
  if (opcode !== "load" && opcode !== "store" && opcode !== "cmpxchg" && opcode !== "atomicrmw") {
    return mayReadMemory(instruction) || mayWriteMemory(instruction) ? ANY_EFFECT : 0;
  }
  const orderings = [instruction.ordering, opcode === "cmpxchg" ? instruction.failureOrdering : null];
  if (orderings.some((each) => each !== null && each !== "unordered" && each !== "monotonic")) return ANY_EFFECT;
  const [isRead, isWrite] = [mayReadMemory(instruction), mayWriteMemory(instruction)];
  const heap = heapOf(instruction);
  if (heap !== null) return { reads: isRead ? [heap] : [], writes: isWrite ? [heap] : [] };
  return isUnseen(instruction.pointer) ? 0 : (isRead ? ANY_READ : 0) | (isWrite ? ANY_WRITE : 0);
}

function effectsWithoutLists(call: AnyCallInstruction): MemoryEffects {
  const callee = call.calledFunction;
  if (callee === null || !callee.isDeclaration || returnsTwice(call)) return ANY_EFFECT;
  let effects = effectsOfCall(call) & ACCESSIBLE;
  const isOwn = (value: Value): boolean => scalarTypeOf(value.type).kind !== "pointer" || isUnseen(value);
  if (callee.isIntrinsic && call.arguments.every(isOwn)) effects &= ~ARGUMENTS;
  // Whatever its attributes say, a body that is linked in later may have tagged accesses to its own stack.
  return (effects & ANY_READ || !callee.isIntrinsic ? ANY_READ : 0) | (effects & ANY_WRITE ? ANY_WRITE : 0);
}

/** Whether a pointer is into memory that callers cannot reach, or that never changes. */
function isUnseen(pointer: Value): boolean {
  const isOwn = (object: Value): boolean =>
    isAlloca(object) ||
    (object.kind === "argument" && object.attributes.has("byval")) ||
    (object.kind === "variable" && object.isConstant);
  return objectsOf(pointer)?.every(isOwn) ?? false;
}

function shortened(heaps: Iterable<Heap>): Heap[] {
  let list = outermostOf(heaps);
  for (let depth = list.reduce((deepest, heap) => Math.max(deepest, heap.depth), 1); depth > 1; depth--) {
    if (list.length > MAX_LIST) list = outermostOf(list.map((heap) => (heap.depth === depth ? heap.parent! : heap)));
  }
  return list;
}
