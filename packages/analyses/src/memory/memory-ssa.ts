/**
 * All of memory as one variable in SSA form: an instruction that may write it makes a new state, and states meet in
 * phis. After Novillo, "Memory SSA: A Unified Approach for Sparsely Representing Memory Operations" (2007).
 */
import type { Analysis, AnalysisCache, Attachment, BasicBlock, Instruction, IrFunction, Value } from "@wyrm/ir-core";
import { type BlockOrder, blockOrder } from "../block-order.ts";
import { dominators } from "../dominators.ts";
import { mayReadMemory, mayWriteMemory } from "../effects.ts";
import { type AliasAnalysis, aliases } from "./aliases.ts";
import type { Location } from "./location.ts";

/** How many states one search may look at. */
const WALK_BUDGET = 100;

/** An instruction that may write memory (`def`), or may only read it (`use`). */
export interface InstructionAccess {
  readonly kind: "def" | "use";
  readonly block: BasicBlock;
  readonly instruction: Instruction;
  /** The state that it finds. */
  readonly previous: MemoryState;
}

/** Where states meet: at the start of a cycle, or of a block whose predecessors leave different ones. */
export interface MemoryPhi {
  readonly kind: "phi";
  readonly block: BasicBlock;
  /** Whether a cycle starts at the block. */
  readonly isHeader: boolean;
  /** In the order of `BlockOrder.predecessorsOf`. */
  readonly inputs: readonly MemoryState[];
  /** The state at the end of the block's immediate dominator. */
  readonly dominating: MemoryState;
}

/** Memory as the function finds it, as phis merge it or as a `def` leaves it. */
export type MemoryState = { readonly kind: "entry"; readonly block: BasicBlock } | MemoryPhi | InstructionAccess;

/** The latest search for a pointer, which the next one need not repeat. */
interface Search {
  readonly size: number | null;
  readonly attachments: readonly Attachment[];
  readonly start: MemoryState;
  readonly clobber: MemoryState;
}

/** What lies between a phi and its immediate dominator. */
interface Region {
  /** What going through it takes from a search's budget. */
  cost: number;
  readonly defs: InstructionAccess[];
  /** The first header of a cycle in it. */
  across: BasicBlock | null;
}

/**
 * The states of memory in a function's reachable blocks. It stays true while instructions are erased and while reads
 * are added, though those have no access. A write that is added or moved needs a new one.
 */
export class MemorySsa {
  private readonly aliases: AliasAnalysis;
  private readonly order: BlockOrder;
  /** By instruction id. */
  private readonly accesses: (InstructionAccess | null)[];
  /** By rank. */
  private readonly ends: MemoryState[] = [];
  private readonly regions = new Map<MemoryPhi, Region>();
  private searches = new Map<Value, Search>();

  /** @internal */
  constructor(fn: IrFunction, analyses: AnalysisCache) {
    const order = analyses.get(blockOrder, fn);
    const tree = analyses.get(dominators, fn);
    this.aliases = analyses.get(aliases, fn);
    this.order = order;
    this.accesses = new Array<InstructionAccess | null>(fn.valueIdLimit).fill(null);
    const phis: (MemoryPhi & { inputs: MemoryState[] })[] = [];
    for (const block of order.reversePostOrder) {
      const rank = order.rankOf(block);
      const sources = order.predecessorsOf(block);
      let state: MemoryState = rank === 0 ? { kind: "entry", block } : this.stateAtEnd(sources[0]!);
      // Every cycle gets a phi, needed or not. That spares the dominance frontiers, which can be quadratic.
      const isHeader = sources.some((source) => order.rankOf(source) >= rank);
      if (isHeader || sources.some((source) => this.stateAtEnd(source) !== state)) {
        const dominating = this.stateAtEnd(tree.immediateDominator(block)!);
        phis.push({ kind: "phi", block, isHeader, inputs: [], dominating });
        state = phis.at(-1)!;
      }
      this.ends.push(this.addAccesses(block, state));
    }
    for (const phi of phis) phi.inputs = order.predecessorsOf(phi.block).map((source) => this.stateAtEnd(source));
  }

  private addAccesses(block: BasicBlock, start: MemoryState): MemoryState {
    let previous = start;
    for (let instruction = block.first; instruction !== null; instruction = instruction.next) {
      const isDef = mayWriteMemory(instruction);
      if (!isDef && !mayReadMemory(instruction)) continue;
      const access: InstructionAccess = { kind: isDef ? "def" : "use", block, instruction, previous };
      this.accesses[instruction.id] = access;
      if (isDef) previous = access;
    }
    return previous;
  }

  /** Null for an instruction that leaves memory alone, is unreachable or is newer than the analysis. */
  accessOf(instruction: Instruction): InstructionAccess | null {
    return this.accesses[instruction.id] ?? null;
  }

  /** The state after a reachable block's terminator. */
  stateAtEnd(block: BasicBlock): MemoryState {
    return this.ends[this.order.rankOf(block)]!;
  }

  /**
   * The state since which a location has not changed, when `access` is about to run. It dominates the access, and is
   * a `def` that may modify the location, a phi below one, the entry, or wherever the search ran out of budget,
   * which may be at an instruction that has since been erased.
   */
  clobberOf(access: InstructionAccess, location: Location): MemoryState {
    return this.clobberFrom(access.previous, location);
  }

  /** As `clobberOf`, for a point at which memory is in the state `start`. That may be the answer itself. */
  clobberFrom(start: MemoryState, location: Location): MemoryState {
    const { pointer, size } = location;
    const attachments = location.access?.attachments ?? [];
    const last = this.searches.get(pointer);
    const shortcut = last?.size === size && areSame(last.attachments, attachments) ? last : null;
    const budget = { left: WALK_BUDGET };
    let state = start;
    while (state.kind !== "entry") {
      if (state === shortcut?.start && !isErased(shortcut.clobber)) {
        state = shortcut.clobber;
        break;
      }
      if (budget.left-- <= 0) break;
      if (state.kind === "phi" ? this.mayChangeAbove(state, location, budget) : this.modifies(state, location, null)) {
        break;
      }
      state = state.kind === "phi" ? state.dominating : state.previous;
    }
    this.searches.set(pointer, { size, attachments, start, clobber: state });
    return state;
  }

  /** Drops earlier answers, here and in the alias analysis. See there for when. */
  forget(): void {
    this.searches = new Map();
    this.aliases.forget();
  }

  private modifies(access: InstructionAccess, location: Location, across: BasicBlock | null): boolean {
    return !isErased(access) && this.aliases.mayModify(access.instruction, location, across);
  }

  /** Whether a location may change on some way from a phi's immediate dominator to the phi. */
  private mayChangeAbove(phi: MemoryPhi, location: Location, budget: { left: number }): boolean {
    const { cost, defs, across } = this.regionAbove(phi);
    budget.left -= cost;
    if (budget.left < 0) return true;
    for (const def of defs) if (this.modifies(def, location, across)) return true;
    return false;
  }

  /** The same for every location, so it is found once. It is left unfinished when no search could afford it. */
  private regionAbove(phi: MemoryPhi): Region {
    const known = this.regions.get(phi);
    if (known !== undefined) return known;
    const { order } = this;
    const region: Region = { cost: 0, defs: [], across: null };
    this.regions.set(phi, region);
    const states = new Set<MemoryState>([phi.dominating, phi]);
    for (const state of states) {
      if (state === phi.dominating || state.kind === "entry") continue;
      region.cost += state.kind === "phi" ? state.inputs.length : 1;
      if (region.cost > WALK_BUDGET) break;
      if (state.kind !== "phi") {
        region.defs.push(state);
        states.add(state.previous);
        continue;
      }
      for (const input of state.inputs) states.add(input);
      if (state.isHeader && (region.across === null || order.rankOf(state.block) < order.rankOf(region.across))) {
        region.across = state.block;
      }
    }
    return region;
  }
}

function isErased(state: MemoryState): boolean {
  return state.kind === "def" && state.instruction.parent === null;
}

function areSame(a: readonly Attachment[], b: readonly Attachment[]): boolean {
  return (
    a.length === b.length && a.every(({ kind, node }, index) => kind === b[index]!.kind && node === b[index]!.node)
  );
}

/** Gives a function's {@link MemorySsa}. */
export const memorySsa: Analysis<MemorySsa> = { compute: (fn, analyses) => new MemorySsa(fn, analyses) };
