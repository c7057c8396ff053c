/**
 * Removes the plain repetitions that a front end leaves: expressions, conditions, loads, stores and read-only calls.
 *
 *   before: %a = load i32, ptr %p          after: %a = load i32, ptr %p
 *           %b = load i32, ptr %p                 %c = add i32 %a, %a
 *           store i32 %b, ptr %p
 *           %c = add i32 %a, %b
 *
 * Sound without alias analysis: any write, and any block with several ways in, starts a new generation of memory, and
 * what a pointer is known to hold counts only within one. Volatile and atomic accesses stay as they are. Where a
 * front end has stated facts of its own, memory SSA is worth building too, and carries a load across generations.
 * Cost: one walk of the dominator tree with hash tables, linear in instructions. The CFG is unchanged.
 */
import {
  aliases,
  alwaysContinues,
  intrinsicOf,
  isSimpleAccess,
  locationOf,
  type MemorySsa,
  mayReadMemory,
  mayWriteMemory,
  memorySsa,
} from "@wyrm/analyses";
import type {
  BasicBlock,
  FunctionPass,
  Instruction,
  IrFunction,
  LoadInstruction,
  PassContext,
  StoreInstruction,
  Value,
} from "@wyrm/ir-core";
import { erase, replaceAndErase } from "../edits/erase.ts";
import { Explanation, hasStatedFacts, writersBefore } from "../edits/explanations.ts";
import { mergeFacts } from "../edits/facts.ts";
import { keepsTypeOf } from "../edits/retyping.ts";
import { type MemoryTracker, Numbering } from "./gvn/numbering.ts";
import { ScopedTable } from "./gvn/scoped-table.ts";

export const earlyCse: FunctionPass = {
  name: "early-cse",
  unit: "function",
  run(fn, context) {
    const numbering = new Numbering(fn, context);
    numbering.run(new Generations(fn, numbering, context));
    numbering.sweep();
    return numbering.isChanged ? "instructions" : "none";
  },
};

/** These claim to write memory only so that they stay in place. */
const MARKERS: ReadonlySet<string | null> = new Set([
  "llvm.assume",
  "llvm.experimental.noalias.scope.decl",
  "llvm.pseudoprobe",
]);

type Access = LoadInstruction | StoreInstruction;

function contentOf(access: Access): Value {
  return access.opcode === "load" ? access : access.value;
}

class Generations implements MemoryTracker {
  private readonly numbering: Numbering;
  private readonly context: PassContext;
  private readonly memory: MemorySsa | null;
  /** By pointer: its latest load or store. */
  private readonly accesses: ScopedTable<Value, { readonly access: Access; readonly generation: number }>;
  /** The generation at each read-only call, and at each terminator. */
  private readonly generations = new Map<Instruction, number>();
  private generation = 0;
  private generationCount = 0;
  /** The block's latest store, if nothing since could have seen it. */
  private unseenStore: StoreInstruction | null = null;

  constructor(fn: IrFunction, numbering: Numbering, context: PassContext) {
    this.context = context;
    this.memory = hasStatedFacts(fn.module) ? context.analyses.get(memorySsa, fn) : null;
    this.numbering = numbering;
    this.accesses = new ScopedTable(numbering.tree);
  }

  enter(_block: BasicBlock, source: BasicBlock | null): void {
    this.generation = source === null ? ++this.generationCount : this.generations.get(source.terminator!)!;
    this.unseenStore = null;
  }

  isUnchangedSince(earlier: Instruction): boolean {
    return this.generations.get(earlier) === this.generation;
  }

  noteWeakening(): void {
    this.memory?.forget();
  }

  visit(instruction: Instruction): void {
    if (instruction.opcode === "load" && isSimpleAccess(instruction)) this.visitLoad(instruction);
    else if (instruction.opcode === "store" && isSimpleAccess(instruction)) this.visitStore(instruction);
    else if (!MARKERS.has(intrinsicOf(instruction))) this.visitOther(instruction);
  }

  private visitOther(instruction: Instruction): void {
    const writes = mayWriteMemory(instruction);
    const onlyReads = !writes && mayReadMemory(instruction);
    if (writes) this.generation = ++this.generationCount;
    if (writes || onlyReads || !alwaysContinues(instruction)) this.unseenStore = null;
    if (onlyReads || instruction.isTerminator) this.generations.set(instruction, this.generation);
  }

  private visitLoad(load: LoadInstruction): void {
    const earlier = this.currentAccessLike(load) ?? this.survivingAccessLike(load);
    if (earlier === null) {
      this.unseenStore = null;
      this.add(load);
      return;
    }
    if (earlier.opcode === "load") mergeFacts(earlier, load);
    replaceAndErase(load, contentOf(earlier));
    this.numbering.note("loads forwarded");
  }

  private visitStore(store: StoreInstruction): void {
    const earlier = this.currentAccessLike(store);
    if (earlier !== null && contentOf(earlier) === store.value && keepsTypeOf(earlier, store, this.context.analyses)) {
      erase(store);
      this.numbering.note("stores of the same value removed");
      return;
    }
    if (earlier !== null && earlier === this.unseenStore) {
      erase(earlier);
      this.numbering.note("overwritten stores removed");
    }
    this.generation = ++this.generationCount;
    this.unseenStore = store;
    this.add(store);
  }

  /** An access of this generation with the same pointer and type. */
  private currentAccessLike(access: Access): Access | null {
    const latest = this.accesses.top(access.pointer, access.parent!)?.item;
    const isCurrent = latest?.generation === this.generation;
    return isCurrent && contentOf(latest.access).type === contentOf(access).type ? latest.access : null;
  }

  /** An access of an earlier generation with the same pointer and type, whose bytes nothing since can have changed. */
  private survivingAccessLike(load: LoadInstruction): Access | null {
    const { memory, context } = this;
    const earlier = memory && this.accesses.top(load.pointer, load.parent!)?.item.access;
    if (!memory || !earlier?.parent || contentOf(earlier).type !== load.type) return null;
    const fn = load.function!;
    const location = locationOf(load, fn.module.dataLayout)!;
    const [then, now] = [memory.accessOf(earlier)!, memory.accessOf(load)!];
    const since = earlier.opcode === "store" ? then : memory.clobberOf(then, location);
    if (memory.clobberOf(now, location) !== since) return null;
    context.remark(load, () => {
      const explanation = new Explanation(context.analyses.get(aliases, fn), location, "writes");
      const writers = writersBefore(now.previous, earlier.opcode === "store" ? then : then.previous);
      return `removed a load of ${load.type}, whose value is known${explanation.allowedPast(writers)}`;
    });
    return earlier;
  }

  private add(access: Access): void {
    this.accesses.add(access.pointer, { access, generation: this.generation }, access.parent!);
  }
}
