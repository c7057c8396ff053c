/**
 * Removes all that is not shown to be needed: values that only feed each other, and branches that decide nothing.
 *
 *   before: br i1 %c, label %then, label %join        after: br label %join
 *         then:
 *           %unused = add i32 %x, 1
 *           br label %join
 *
 * By Cytron and others, "Efficiently Computing Static Single Assignment Form and the Control Dependence Graph" (1991).
 * What has an effect is needed, and so are its operands and the branches that decide whether it runs. Any other branch
 * goes straight to its post-dominator. Never ending is an effect, unless `mustprogress` or `willreturn` rules it out.
 * Cost: linear. A branch that controls a very long chain of blocks is simply kept.
 */
import { blockOrder, dominators, isRemovable, type PostDominatorTree, postDominators } from "@wyrm/analyses";
import {
  type AnalysisCache,
  type BasicBlock,
  type Change,
  type FunctionPass,
  type Instruction,
  type IrFunction,
  type PassContext,
  poisonOf,
} from "@wyrm/ir-core";
import { createInstruction, elementsOf } from "@wyrm/ir-core/internal";
import { isChoice, removeUnreachableBlocks, replaceTerminator } from "../edits/cfg.ts";
import { salvageDebugUses } from "../edits/salvage.ts";

/** How far up the post-dominator tree one edge is followed. */
const MAX_CONTROLLED = 100;

export const adce: FunctionPass = { name: "adce", unit: "function", run };

function run(fn: IrFunction, context: PassContext): Change {
  const { analyses } = context;
  const lostBlocks = analyses.get(blockOrder, fn).reversePostOrder.length < fn.blocks.length;
  let change: Change = lostBlocks && removeUnreachableBlocks(fn) ? "cfg" : "none";
  analyses.invalidate(fn, change);

  const needs = new Needs(fn, analyses);
  const deadBranches: BasicBlock[] = [];
  // Users go first, so that debug records can be rewritten step by step.
  for (const block of analyses.get(blockOrder, fn).postOrder) {
    const terminator = block.terminator!;
    if (!needs.has(terminator) && isChoice(terminator)) deadBranches.push(block);
    for (let at = terminator.previous; at !== null; ) {
      const { previous } = at;
      if (!needs.has(at)) {
        salvageDebugUses(at);
        if (at.useCount > 0) at.replaceAllUsesWith(poisonOf(at.type));
        at.erase();
        context.count("instructions removed");
        if (change === "none") change = "instructions";
      }
      at = previous;
    }
  }
  if (deadBranches.length === 0) return change;

  const tree = analyses.get(postDominators, fn);
  for (const block of deadBranches) {
    const branch = createInstruction("br", fn.type.context.void, [tree.immediatePostDominator(block)!]);
    replaceTerminator(block, branch);
    branch.setMetadata("llvm.loop", null);
  }
  context.count("branches removed", deadBranches.length);
  removeUnreachableBlocks(fn);
  return "cfg";
}

function promisesProgress(terminator: Instruction): boolean {
  return elementsOf(terminator.getMetadata("llvm.loop")).some(
    (hint) => elementsOf(hint)[0] === "llvm.loop.mustprogress",
  );
}

/** The instructions that must stay. A block is needed once it matters whether it runs. */
class Needs {
  private readonly instructions: Uint8Array;
  private readonly blocks: Uint8Array;
  /** By block id: the branches that decide whether it runs. */
  private readonly controllers: (Instruction[] | undefined)[];
  private readonly pending: Instruction[] = [];

  constructor(fn: IrFunction, analyses: AnalysisCache) {
    this.instructions = new Uint8Array(fn.valueIdLimit);
    this.blocks = new Uint8Array(fn.blockIdLimit);
    this.controllers = new Array(fn.blockIdLimit).fill(undefined);
    for (const block of fn.blocks) {
      for (let at = block.first; at !== null; at = at.next) {
        if (at.opcode !== "br" && at.opcode !== "switch" && !isRemovable(at)) this.add(at);
      }
    }
    if (fn.blocks.some((block) => isChoice(block.terminator!))) {
      const tree = analyses.get(postDominators, fn);
      for (const exit of tree.exits) this.add(exit.terminator!);
      for (const block of fn.blocks) if (isChoice(block.terminator!)) this.noteControl(block, tree);
      this.keepLoops(fn, analyses);
    }
    this.propagate();
  }

  has({ id }: Instruction): boolean {
    return this.instructions[id] === 1;
  }

  private add(instruction: Instruction): void {
    if (this.has(instruction)) return;
    this.instructions[instruction.id] = 1;
    this.pending.push(instruction);
  }

  private addBlock({ id }: BasicBlock): void {
    if (this.blocks[id] === 1) return;
    this.blocks[id] = 1;
    for (const branch of this.controllers[id] ?? []) this.add(branch);
  }

  private noteControl(block: BasicBlock, tree: PostDominatorTree): void {
    const branch = block.terminator!;
    const join = tree.immediatePostDominator(block);
    if (join === null) this.add(branch);
    for (const successor of branch.successors) {
      for (let at = successor, steps = 0; at !== join && !this.has(branch); at = tree.immediatePostDominator(at)!) {
        if (++steps > MAX_CONTROLLED) this.add(branch);
        this.controllers[at.id] ??= [];
        this.controllers[at.id]!.push(branch);
      }
    }
  }

  /** Every cycle, irreducible or not, has an edge that goes backwards in the order. */
  private keepLoops(fn: IrFunction, analyses: AnalysisCache): void {
    if (fn.attributes.fn.has("mustprogress") || fn.attributes.fn.has("willreturn")) return;
    const order = analyses.get(blockOrder, fn);
    for (const block of order.reversePostOrder) {
      const terminator = block.terminator!;
      const [header, other] = terminator.successors.filter((target) => order.rankOf(target) <= order.rankOf(block));
      if (header === undefined) continue;
      const isPromised = other === undefined && promisesProgress(terminator);
      if (!isPromised || !analyses.get(dominators, fn).dominates(header, block)) this.add(terminator);
    }
  }

  private propagate(): void {
    for (let at = this.pending.pop(); at !== undefined; at = this.pending.pop()) {
      this.addBlock(at.parent!);
      for (const operand of at.operands) {
        if (operand.kind === "instruction") this.add(operand);
        // Which edge a phi is entered by is decided on the way to each predecessor and at its end.
        else if (operand.kind === "block" && at.opcode === "phi") this.add(operand.terminator!);
      }
    }
  }
}
