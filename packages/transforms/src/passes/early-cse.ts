/**
 * Removes the plain repetitions that a front end leaves: expressions, conditions, loads, stores and read-only calls.
 *
 *   before: %a = load i32, ptr %p          after: %a = load i32, ptr %p
 *           %b = load i32, ptr %p                 %c = add i32 %a, %a
 *           store i32 %b, ptr %p
 *           %c = add i32 %a, %b
 *
 * Sound without alias analysis: any write, and any block with several ways in, starts a new generation of memory, and
 * what a pointer is known to hold counts only within one. Volatile and atomic accesses stay as they are.
 * Cost: one walk of the dominator tree with hash tables, linear in instructions. The CFG is unchanged.
 */
import { alwaysContinues, intrinsicOf, isSimpleAccess, mayReadMemory, mayWriteMemory } from "@wyrm/analyses";
import type { BasicBlock, FunctionPass, Instruction, LoadInstruction, StoreInstruction, Value } from "@wyrm/ir-core";
import { erase, replaceAndErase } from "../edits/erase.ts";
import { mergeFacts } from "../edits/facts.ts";
import { type MemoryTracker, Numbering } from "./gvn/numbering.ts";
import { ScopedTable } from "./gvn/scoped-table.ts";

export const earlyCse: FunctionPass = {
  name: "early-cse",
  unit: "function",
  run(fn, context) {
    const numbering = new Numbering(fn, context);
    numbering.run(new Generations(numbering));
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
  /** By pointer: its latest load or store. */
  private readonly accesses: ScopedTable<Value, { readonly access: Access; readonly generation: number }>;
  /** The generation at each read-only call, and at each terminator. */
  private readonly generations = new Map<Instruction, number>();
  private generation = 0;
  private generationCount = 0;
  /** The block's latest store, if nothing since could have seen it. */
  private unseenStore: StoreInstruction | null = null;

  constructor(numbering: Numbering) {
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
    const earlier = this.currentAccessLike(load);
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
    if (earlier !== null && contentOf(earlier) === store.value) {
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

  private add(access: Access): void {
    this.accesses.add(access.pointer, { access, generation: this.generation }, access.parent!);
  }
}
