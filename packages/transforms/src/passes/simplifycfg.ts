/**
 * Removes blocks and edges that are not needed, and turns small choices into `select`.
 *
 *   before:       br i1 %c, label %then, label %join        after: %n = add i32 %x, 1
 *           then: %n = add i32 %x, 1                               %v = select i1 %c, i32 %n, i32 %x
 *                 br label %join
 *           join: %v = phi i32 [ %n, %then ], [ %x, %entry ]
 *
 * Each rewrite keeps the instructions with effects that run on every path, and their order; paths that end in undefined
 * behaviour may be cut short. Headers of cycles are left in place, so that loops keep their nesting.
 * Cost: a bounded number of walks. Blocks that very many edges enter are only ever merged or removed.
 */
import { BlockOrder } from "@wyrm/analyses";
import type { BasicBlock, FunctionPass, IrFunction, PassContext } from "@wyrm/ir-core";
import { foldTerminator, mergeIntoPredecessor, removeUnreachableBlocks } from "../edits/cfg.ts";
import { avoidUnreachable, cutAtUndefinedBehaviour, dropIdleUnwinding } from "./simplifycfg/dead-ends.ts";
import { bypassEmptyBlock } from "./simplifycfg/empty-blocks.ts";
import { chooseBySelect } from "./simplifycfg/selects.ts";
import { narrowSwitch } from "./simplifycfg/switches.ts";
import { threadKnownEdge } from "./simplifycfg/threading.ts";

const MAX_ROUNDS = 8;

/** `headers` are the targets of edges that close a cycle. */
type Rewrite = (block: BasicBlock, headers: ReadonlySet<BasicBlock>) => boolean;

const rewrites: readonly (readonly [statistic: string, rewrite: Rewrite])[] = [
  ["branches folded", foldTerminator],
  ["switches narrowed", narrowSwitch],
  ["unwind edges removed", dropIdleUnwinding],
  ["edges to unreachable removed", avoidUnreachable],
  ["branches turned into selects", chooseBySelect],
  ["edges threaded", threadKnownEdge],
  ["blocks merged", mergeIntoPredecessor],
  ["empty blocks bypassed", bypassEmptyBlock],
];

export const simplifycfg: FunctionPass = {
  name: "simplifycfg",
  unit: "function",
  run(fn, context) {
    let hasChanged = false;
    for (const block of fn.blocks) hasChanged = cutAtUndefinedBehaviour(block) || hasChanged;
    hasChanged = removeUnreachableBlocks(fn) || hasChanged;
    for (let round = 0; round < MAX_ROUNDS && simplifyBlocks(fn, context); round++) {
      hasChanged = true;
      removeUnreachableBlocks(fn);
    }
    return hasChanged ? "cfg" : "none";
  },
};

function simplifyBlocks(fn: IrFunction, context: PassContext): boolean {
  const order = new BlockOrder(fn);
  const blocks = order.reversePostOrder;
  const headers = new Set(
    blocks.filter((block, rank) => order.predecessorsOf(block).some((source) => order.rankOf(source) >= rank)),
  );
  let hasChanged = false;
  for (const block of blocks) {
    // A block that has just lost its last edge is left to the clean-up after this round.
    for (const [statistic, rewrite] of rewrites) {
      if (block.parent === null || (block.useCount === 0 && block !== fn.entry)) break;
      if (!rewrite(block, headers)) continue;
      context.count(statistic);
      hasChanged = true;
    }
  }
  return hasChanged;
}
