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
 * Cost: a bounded number of walks. Blocks that very many edges enter only lose edges, all in one go, or are merged.
 */
import { BlockOrder } from "@wyrm/analyses";
import type { BasicBlock, FunctionPass, IrFunction, PassContext } from "@wyrm/ir-core";
import { foldTerminator, LostEdges, mergeIntoPredecessor, removeUnreachableBlocks } from "../edits/cfg.ts";
import { avoidUnreachable, cutAtUndefinedBehaviour, dropIdleUnwinding } from "./simplifycfg/dead-ends.ts";
import { bypassEmptyBlock } from "./simplifycfg/empty-blocks.ts";
import { chooseBySelect } from "./simplifycfg/selects.ts";
import { narrowSwitch } from "./simplifycfg/switches.ts";
import { threadKnownEdge } from "./simplifycfg/threading.ts";

const MAX_ROUNDS = 8;

type Rewrites<Given> = readonly { statistic: string; rewrite: (block: BasicBlock, given: Given) => boolean }[];

const cuts: Rewrites<LostEdges> = [{ statistic: "blocks cut short", rewrite: cutAtUndefinedBehaviour }];

/** These only take edges away, and look at no phi. */
const prunings: Rewrites<LostEdges> = [
  { statistic: "branches folded", rewrite: foldTerminator },
  { statistic: "switches narrowed", rewrite: narrowSwitch },
  { statistic: "unwind edges removed", rewrite: dropIdleUnwinding },
  { statistic: "edges to unreachable removed", rewrite: avoidUnreachable },
];

/** These are given the targets of the edges that close a cycle. */
const reshapings: Rewrites<ReadonlySet<BasicBlock>> = [
  { statistic: "branches turned into selects", rewrite: chooseBySelect },
  { statistic: "edges threaded", rewrite: threadKnownEdge },
  { statistic: "blocks merged", rewrite: mergeIntoPredecessor },
  { statistic: "empty blocks bypassed", rewrite: bypassEmptyBlock },
];

export const simplifycfg: FunctionPass = {
  name: "simplifycfg",
  unit: "function",
  run(fn, context) {
    let hasChanged = prune(fn, cuts, context) || removeUnreachableBlocks(fn);
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const isPruned = prune(fn, prunings, context);
      if (!reshape(fn, context) && !isPruned) break;
      hasChanged = true;
    }
    return hasChanged ? "cfg" : "none";
  },
};

function prune(fn: IrFunction, rewrites: Rewrites<LostEdges>, context: PassContext): boolean {
  const lost = new LostEdges();
  if (!applyAll(fn.blocks, rewrites, lost, context)) return false;
  lost.settle();
  removeUnreachableBlocks(fn);
  return true;
}

function reshape(fn: IrFunction, context: PassContext): boolean {
  const order = new BlockOrder(fn);
  const blocks = order.reversePostOrder;
  const headers = new Set(
    blocks.filter((block, rank) => order.predecessorsOf(block).some((source) => order.rankOf(source) >= rank)),
  );
  if (!applyAll(blocks, reshapings, headers, context)) return false;
  removeUnreachableBlocks(fn);
  return true;
}

function applyAll<Given>(
  blocks: readonly BasicBlock[],
  rewrites: Rewrites<Given>,
  given: Given,
  context: PassContext,
): boolean {
  let hasChanged = false;
  for (const block of blocks) {
    for (const { statistic, rewrite } of rewrites) {
      // A block that has just lost its last edge is left to the clean-up after this walk.
      if (block.parent === null || (block.useCount === 0 && block !== block.parent.entry)) break;
      if (!rewrite(block, given)) continue;
      context.count(statistic);
      hasChanged = true;
    }
  }
  return hasChanged;
}
