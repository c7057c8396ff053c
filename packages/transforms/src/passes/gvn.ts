/**
 * Global value numbering: removes what has been computed already, and loads of what is known to be in memory.
 *
 *   before: store i32 %x, ptr %p                 after: store i32 %x, ptr %p
 *           store i32 0, ptr %elsewhere                 store i32 0, ptr %elsewhere
 *           %y = load float, ptr %p                     %y = bitcast i32 %x to float
 *
 * Sound because memory SSA gives the state since which a load's bytes cannot have changed: what that state's
 * instruction wrote, or another load has read since, is still there. Volatile and atomic accesses stay as they are.
 * Cost: at most two rounds, each a walk of the dominator tree and a search of fixed budget for each load. The CFG
 * is unchanged.
 */
import {
  type AliasAnalysis,
  aliases,
  isSimpleAccess,
  type Location,
  locationOf,
  type MemorySsa,
  type MemoryState,
  memorySsa,
} from "@wyrm/analyses";
import type {
  DataLayout,
  FunctionPass,
  Instruction,
  IrFunction,
  LoadInstruction,
  PassContext,
  StoreInstruction,
  Value,
} from "@wyrm/ir-core";
import { replaceAndErase } from "../edits/erase.ts";
import { Explanation, hasStatedFacts, writersBefore } from "../edits/explanations.ts";
import { Contents } from "./gvn/contents.ts";
import { JoinSearch } from "./gvn/joins.ts";
import { type MemoryTracker, Numbering } from "./gvn/numbering.ts";

export const gvn: FunctionPass = {
  name: "gvn",
  unit: "function",
  run(fn, context) {
    const first = new Round(fn, context).run();
    if (first === "joined") {
      // The new phis may make more addresses and expressions equal.
      context.analyses.invalidate(fn, "instructions");
      new Round(fn, context).run();
    }
    return first === "none" ? "none" : "instructions";
  },
};

class Round implements MemoryTracker {
  private readonly context: PassContext;
  private readonly layout: DataLayout;
  private readonly numbering: Numbering;
  private readonly aliases: AliasAnalysis;
  private readonly memory: MemorySsa;
  private readonly contents: Contents;
  /** The loads whose value no dominating instruction has. */
  private readonly remaining: LoadInstruction[] = [];
  /** By pointer, to tell which of those a user may have expected to go. */
  private readonly firstAccesses: Map<Value, Instruction> | null;

  constructor(fn: IrFunction, context: PassContext) {
    this.context = context;
    this.layout = fn.module.dataLayout;
    this.numbering = new Numbering(fn, context);
    this.memory = context.analyses.get(memorySsa, fn);
    this.aliases = context.analyses.get(aliases, fn);
    this.firstAccesses = hasStatedFacts(fn.module) ? new Map() : null;
    this.contents = new Contents(this.aliases, this.numbering.tree, this.layout);
  }

  run(): "none" | "changed" | "joined" {
    this.numbering.run(this);
    const joined = this.remaining.filter((load) => load.useCount > 0 && this.join(load));
    this.numbering.sweep();
    return joined.length > 0 ? "joined" : this.numbering.isChanged ? "changed" : "none";
  }

  isUnchangedSince(earlier: Instruction, call: Instruction): boolean {
    const access = this.memory.accessOf(earlier);
    return access !== null && access.previous === this.memory.accessOf(call)?.previous;
  }

  noteWeakening(): void {
    this.memory.forget();
  }

  visit(load: Instruction): void {
    if (load.opcode === "store") this.noteAccess(load);
    if (load.opcode !== "load" || !isSimpleAccess(load)) return;
    const location = locationOf(load, this.layout)!;
    const access = this.memory.accessOf(load)!;
    const clobber = this.memory.clobberOf(access, location);
    const supplier = this.contents.find(load, location, clobber, load.parent!);
    if (supplier === null) {
      this.contents.addLoad(load, clobber);
      this.remaining.push(load);
      this.noteAccess(load);
      return;
    }
    const facts = (): string => this.explanationFor(location).allowedPast(writersBefore(access.previous, clobber));
    this.context.remark(load, () => `removed a load of ${load.type}, whose value is known${facts()}`);
    replaceAndErase(load, supplier());
    this.numbering.note("loads forwarded");
  }

  private join(load: LoadInstruction): boolean {
    const { memory, contents, numbering } = this;
    const location = locationOf(load, this.layout)!;
    const clobber = memory.clobberOf(memory.accessOf(load)!, location);
    const search = new JoinSearch(load, { memory, contents, tree: numbering.tree, order: numbering.order });
    const outcome = search.run(location, clobber, () => this.remarkOnJoin(load, location, clobber));
    if (outcome === "kept" && (this.firstAccesses?.get(load.pointer) ?? load) !== load)
      this.remarkOnKept(load, location);
    if (outcome !== "kept") numbering.note(outcome === "moved" ? "loads moved to one path" : "loads replaced by phis");
    return outcome !== "kept";
  }

  private noteAccess(access: LoadInstruction | StoreInstruction): void {
    if (this.firstAccesses?.has(access.pointer) === false) this.firstAccesses.set(access.pointer, access);
  }

  private explanationFor(location: Location): Explanation {
    return new Explanation(this.aliases, location, "writes");
  }

  private remarkOnJoin(load: LoadInstruction, location: Location, clobber: MemoryState): void {
    this.context.remark(load, () => {
      const writers = writersBefore(
        this.memory.accessOf(load)!.previous,
        clobber.kind === "phi" ? clobber.dominating : clobber,
      );
      return `replaced a load of ${load.type} by a phi${this.explanationFor(location).allowedPast(writers)}`;
    });
  }

  private remarkOnKept(load: LoadInstruction, location: Location): void {
    this.context.remark(load, () => {
      const reason = this.explanationFor(location).blockedBy(writersBefore(this.memory.accessOf(load)!.previous, null));
      return `kept a load of ${load.type}: ${reason ?? "its value is not at hand on every path"}`;
    });
  }
}
