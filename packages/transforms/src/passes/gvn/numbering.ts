/**
 * The walk that `early-cse` and `gvn` share. It goes down the dominator tree and replaces each instruction that
 * simplifies, or that equals an earlier one, at once. So equal values are the same object, and need no numbers.
 */
import { type BlockOrder, blockOrder, dominators, intrinsicOf, mayReadMemory } from "@wyrm/analyses";
import { isMustTail } from "@wyrm/analyses/internal";
import type { BasicBlock, DominatorTree, Instruction, IrFunction, PassContext, Value } from "@wyrm/ir-core";
import { rawInstruction } from "@wyrm/ir-core/internal";
import { erase, isDead, replaceAndErase } from "../../edits/erase.ts";
import { remarkOnFolding } from "../../edits/explanations.ts";
import { mergeFacts } from "../../edits/facts.ts";
import { simplifyInstruction } from "../../simplify/simplify.ts";
import { Equalities, truthOf } from "./equalities.ts";
import { ExpressionTable, isExpression } from "./expressions.ts";

/** How a pass keeps track of memory during the walk. */
export interface MemoryTracker {
  /** `source` is the block's predecessor, if only one edge enters it. */
  enter?(block: BasicBlock, source: BasicBlock | null): void;
  /** Sees each instruction that has stayed, and may remove it. */
  visit(instruction: Instruction): void;
  /** Whether memory is the same for the call that the walk is at as it was for an earlier one. */
  isUnchangedSince(earlier: Instruction, call: Instruction): boolean;
  /** Hears that an instruction has lost a flag. */
  noteWeakening?(): void;
}

export class Numbering {
  isChanged = false;
  readonly tree: DominatorTree;
  readonly order: BlockOrder;
  private readonly fn: IrFunction;
  private readonly context: PassContext;
  private readonly expressions: ExpressionTable;
  private readonly equalities: Equalities;

  constructor(fn: IrFunction, context: PassContext) {
    this.fn = fn;
    this.context = context;
    this.tree = context.analyses.get(dominators, fn);
    this.order = context.analyses.get(blockOrder, fn);
    this.expressions = new ExpressionTable(this.tree);
    this.equalities = new Equalities(this.tree);
  }

  run(memory: MemoryTracker): void {
    const { order, equalities } = this;
    for (const pending = [this.fn.entry!]; pending.length > 0; ) {
      const block = pending.pop()!;
      const sources = order.predecessorsOf(block);
      const source = sources.length === 1 ? sources[0]! : null;
      if (source !== null) equalities.learnFromEdge(source.terminator!, block);
      memory.enter?.(block, source);
      for (let instruction = block.first; instruction !== null; ) {
        const { next }: Instruction = instruction;
        this.visit(instruction, memory);
        instruction = next;
      }
      this.note("operands known from conditions", equalities.rewriteOutputs(block));
      // In reverse post-order, so that the inputs of a phi are settled before it is.
      for (const child of this.tree.children(block).sort((a, b) => order.rankOf(b) - order.rankOf(a))) {
        pending.push(child);
      }
    }
  }

  /** Erases what the replacements have left without users. */
  sweep(): void {
    for (const block of this.isChanged ? this.order.postOrder : []) {
      for (let instruction = block.last; instruction !== null; ) {
        const { previous }: Instruction = instruction;
        this.eraseIfDead(instruction);
        instruction = previous;
      }
    }
  }

  /** Counts a change. */
  note(statistic: string, amount = 1): void {
    if (amount === 0) return;
    this.isChanged = true;
    this.context.count(statistic, amount);
  }

  private eraseIfDead(instruction: Instruction): boolean {
    if (!isDead(instruction)) return false;
    erase(instruction);
    this.note("dead instructions removed");
    return true;
  }

  private visit(instruction: Instruction, memory: MemoryTracker): void {
    if (this.eraseIfDead(instruction)) return;
    this.note("operands known from conditions", this.equalities.rewriteOperands(instruction));
    const simpler = this.simplify(instruction);
    if (simpler !== null) {
      remarkOnFolding(instruction, simpler, this.context);
      instruction.replaceAllUsesWith(simpler);
      this.note("instructions simplified");
    }
    if (simpler !== null && isDead(instruction)) erase(instruction);
    else if (!isExpression(instruction) || !this.merge(instruction, memory)) this.keep(instruction, memory);
  }

  private keep(instruction: Instruction, memory: MemoryTracker): void {
    if (intrinsicOf(instruction) === "llvm.assume") {
      this.equalities.learn(instruction.operands[0]!, true, instruction.parent!);
    }
    memory.visit(instruction);
  }

  private simplify(instruction: Instruction): Value | null {
    if (instruction.useCount === 0 || isMustTail(instruction)) {
      return null;
    }
    const simpler = simplifyInstruction(instruction, this.fn.module.dataLayout);
    if (simpler !== null || instruction.opcode !== "icmp") return simpler;
    const inverse = this.expressions.findInverse(instruction);
    const known = inverse && this.equalities.of(inverse, instruction.parent!);
    return known?.kind === "int" ? truthOf(known, known.compact === 0) : null;
  }

  private merge(instruction: Instruction, memory: MemoryTracker): boolean {
    const readsMemory = mayReadMemory(instruction);
    const kept = this.expressions.findOrAdd(
      instruction,
      (earlier) => !readsMemory || memory.isUnchangedSince(earlier, instruction),
    );
    if (kept === null) return false;
    const known = this.equalities.of(kept, instruction.parent!);
    if (known?.kind !== "int") {
      const { flagBits } = rawInstruction(kept);
      mergeFacts(kept, instruction);
      if (rawInstruction(kept).flagBits !== flagBits) memory.noteWeakening?.();
    }
    replaceAndErase(instruction, known?.kind === "int" ? known : kept);
    this.note(instruction.opcode === "call" ? "calls merged" : "expressions merged");
    return true;
  }
}
