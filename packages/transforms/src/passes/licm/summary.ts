/** What one loop does to memory, what in it is sure to run, and alias queries about it within a budget. */
import {
  type AliasAnalysis,
  alwaysContinues,
  type BlockOrder,
  intrinsicOf,
  type Location,
  type Loop,
  mayReadMemory,
  mayWriteMemory,
} from "@wyrm/analyses";
import { claimsConstantMemory } from "@wyrm/analyses/internal";
import type { DataLayout, DominatorTree, Instruction, PassContext } from "@wyrm/ir-core";
import { mayMapMemory } from "../../edits/accesses.ts";
import { SCOPE_DECLARATION } from "../../edits/scopes.ts";

const BASE_BUDGET = 500;
const BUDGET_PER_INSTRUCTION = 16;

/** What serves all the loops of a function. */
export interface Tools {
  readonly aliases: AliasAnalysis;
  readonly tree: DominatorTree;
  readonly layout: DataLayout;
  readonly context: PassContext;
}

export class LoopSummary {
  readonly loop: Loop;
  /** What may read or write memory, in reverse post-order. Those that leave the loop are taken out. */
  readonly accesses = new Set<Instruction>();
  readonly writers = new Set<Instruction>();
  /** What runs at least once whenever the loop is entered, and so could not fault in the preheader either. */
  readonly sure: ReadonlySet<Instruction>;
  /** Whether control can leave the loop only by its exit edges. */
  readonly leavesByExits: boolean = true;
  readonly declaresScopes: boolean = false;
  private budget = BASE_BUDGET;

  constructor(loop: Loop, order: BlockOrder) {
    this.loop = loop;
    this.sure = sureInstructionsOf(loop, order);
    for (const block of loop.blocks) {
      for (let at = block.first; at !== null; at = at.next) {
        this.budget += BUDGET_PER_INSTRUCTION;
        this.leavesByExits &&= alwaysContinues(at);
        const intrinsic = intrinsicOf(at);
        this.declaresScopes ||= intrinsic === SCOPE_DECLARATION;
        // These two claim to write only so that they stay where they are.
        if (intrinsic === SCOPE_DECLARATION || intrinsic === "llvm.assume") continue;
        if (mayWriteMemory(at)) this.writers.add(at);
        if (this.writers.has(at) || mayReadMemory(at)) this.accesses.add(at);
      }
    }
  }

  /** Takes from the budget, and says whether there was enough. */
  spend(amount: number): boolean {
    this.budget -= amount;
    return this.budget >= 0;
  }

  /** Whether any of some instructions passes a test, or the budget runs out first. */
  some(instructions: Iterable<Instruction>, test: (instruction: Instruction) => boolean): boolean {
    for (const instruction of instructions) if (!this.spend(1) || test(instruction)) return true;
    return false;
  }

  /** Whether any iteration may change a location. */
  mayModify(location: Location, aliases: AliasAnalysis): boolean {
    const { header } = this.loop;
    return !aliases.isConstant(location) && this.some(this.writers, (at) => aliases.mayModify(at, location, header));
  }

  forget(instruction: Instruction): void {
    this.accesses.delete(instruction);
    this.writers.delete(instruction);
  }
}

/**
 * A block is sure to run if every edge that has left the earlier blocks leads to it. An exit, or an edge that closes
 * an inner cycle, which might never end, is open for good.
 */
function sureInstructionsOf(loop: Loop, order: BlockOrder): Set<Instruction> {
  const sure = new Set<Instruction>();
  let openEdges = 1;
  let mayHaveMapped = false;
  for (const block of loop.blocks) {
    openEdges -= order.predecessorsOf(block).filter((source) => order.rankOf(source) < order.rankOf(block)).length;
    for (let at = block.first; at !== null; at = at.next) {
      if (openEdges === 0 && !(mayHaveMapped && at.opcode === "load" && claimsConstantMemory(at))) sure.add(at);
      mayHaveMapped ||= mayMapMemory(at);
      if (!alwaysContinues(at)) return sure;
    }
    openEdges += block.successors.length;
  }
  return sure;
}
