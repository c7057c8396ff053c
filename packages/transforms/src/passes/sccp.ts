/**
 * Sparse conditional constant propagation, after Wegman and Zadeck (1991).
 *
 *   before: loop: %x = phi i32 [ 1, %entry ], [ %y, %loop ]      after: loop: br i1 %again, label %loop, label %end
 *                 %y = mul i32 %x, %x                                   end:  ret i32 1
 *                 br i1 %again, label %loop, label %end
 *           end:  ret i32 %y
 *
 * Sound because the solver stops only when every value agrees with its operands over the edges that can run, and all
 * its constants are then put in at once. A branch on `undef` or poison is taken to go every way.
 * Cost: a value changes at most four times and a block's exit twice, so it is linear in instructions and uses.
 */
import { isRemovable } from "@wyrm/analyses";
import type { BasicBlock, Change, FunctionPass, IrFunction, PassContext } from "@wyrm/ir-core";
import { branchTo, LostEdges, removeUnreachableBlocks } from "../edits/cfg.ts";
import { erase } from "../edits/erase.ts";
import { Solver } from "./sccp/solver.ts";

function run(fn: IrFunction, context: PassContext): Change {
  const solver = new Solver(fn);
  const targets = new Map<BasicBlock, BasicBlock>();
  let replaced = 0;
  for (const block of solver.liveBlocks) {
    for (const instruction of block) {
      const constant = solver.constantOf(instruction);
      if (constant === null) continue;
      instruction.replaceAllUsesWith(constant);
      if (isRemovable(instruction)) erase(instruction);
      replaced++;
    }
    const target = solver.soleTargetOf(block);
    if (target === null) continue;
    targets.set(block, target);
    context.remark(block.terminator!, () => "this branch always goes the same way");
  }
  if (replaced > 0) context.count("values found constant", replaced);
  if (targets.size === 0) return replaced > 0 ? "instructions" : "none";
  context.count("branches folded", targets.size);
  const lost = new LostEdges();
  for (const [block, target] of targets) branchTo(block, target, lost);
  lost.settle();
  removeUnreachableBlocks(fn);
  return "cfg";
}

export const sccp: FunctionPass = { name: "sccp", unit: "function", run };
