/**
 * Gives each loop a preheader, one latch, and exit blocks that only the loop branches to.
 *
 *   before: br i1 %c, label %loop, label %end     after: br i1 %c, label %loop.preheader, label %end
 *                                                        loop.preheader: br label %loop
 *
 * Sound because it only puts empty blocks on edges. An edge from `indirectbr` or `callbr`, or to a funclet's pad,
 * cannot take one, so a pass must still check the form that it relies on.
 * Cost: linear in edges and phi inputs, with one loop forest for the whole function.
 */
import { blockOrder, type Loop, type LoopForest, loops } from "@wyrm/analyses";
import type { AnalysisCache, BasicBlock, FunctionPass, IrFunction, PassContext, Value } from "@wyrm/ir-core";
import { removeUnreachableBlocks } from "../edits/cfg.ts";
import { groupBy } from "../lists.ts";
import { routeEdges } from "./loop-simplify/route-edges.ts";

/** A loop with more levels of loops inside it is left alone, so that no block is looked at more often than this. */
const MAX_HEIGHT = 16;

function hasCycle(fn: IrFunction, analyses: AnalysisCache): boolean {
  if (fn.entry!.next === null) return false;
  const order = analyses.get(blockOrder, fn);
  return order.reversePostOrder.some((block, rank) =>
    order.predecessorsOf(block).some((source) => order.rankOf(source) >= rank),
  );
}

/** The loops that passes work on, innermost first. */
export function loopsToVisit(fn: IrFunction, analyses: AnalysisCache): Loop[] {
  if (!hasCycle(fn, analyses)) return [];
  const heights = new Map<Loop | null, number>();
  return analyses.get(loops, fn).innermostFirst.filter((loop) => {
    const height = heights.get(loop) ?? 0;
    heights.set(loop.parent, Math.max(heights.get(loop.parent) ?? 0, height + 1));
    return height < MAX_HEIGHT;
  });
}

/** Whether a value is made outside the loop. */
export function isInvariant(value: Value, loop: Loop): boolean {
  return value.kind === "instruction" ? !loop.contains(value.parent!) : value.kind !== "metadata";
}

/** Whether it changed anything. A function that has loops also loses its unreachable blocks. `analyses` stays true. */
export function simplifyLoops(fn: IrFunction, context: PassContext): boolean {
  const { analyses } = context;
  if (!hasCycle(fn, analyses)) return false;
  const isAllReachable = analyses.get(blockOrder, fn).reversePostOrder.length === fn.blocks.length;
  const hasRemoved = !isAllReachable && removeUnreachableBlocks(fn);
  if (hasRemoved) analyses.invalidate(fn, "cfg");
  const forest = analyses.get(loops, fn);
  const { blocks } = fn;
  for (const block of blocks) {
    const loop = forest.loopOf(block);
    const targets = loop?.header === block ? [...addPreheader(loop), ...addLatch(loop, forest)] : [block];
    for (const target of targets) dedicateExits(target, block, forest);
  }
  const added = fn.blocks.length - blocks.length;
  context.count("blocks added to loops", added);
  if (added > 0) analyses.invalidate(fn, "cfg");
  return hasRemoved || added > 0;
}

function addPreheader(loop: Loop): BasicBlock[] {
  const { header } = loop;
  if (loop.preheader !== null || header.firstNonPhi!.isPad) return [];
  return routeEdges(header, [header.predecessors.filter((source) => !loop.contains(source))], "preheader");
}

function addLatch(loop: Loop, forest: LoopForest): BasicBlock[] {
  const { header, latches } = loop;
  const sources = header.predecessors.filter((source) => loop.contains(source));
  if ((sources.length === 1 && forest.loopOf(sources[0]!) === loop) || header.firstNonPhi!.isPad) return [];
  const [latch] = routeEdges(header, [sources], "latch");
  if (latch === undefined) return [];
  // Hints describe the loop only if all its latches agree. Those on an inner loop's latch are that loop's.
  const hints = new Set(
    latches.map((source) => {
      const inner = forest.loopOf(source)!;
      if (inner !== loop && source.successors.includes(inner.header)) return null;
      const node = source.last!.getMetadata("llvm.loop");
      source.last!.setMetadata("llvm.loop", null);
      return node;
    }),
  );
  if (hints.size === 1) latch.last!.setMetadata("llvm.loop", [...hints][0]!);
  return [latch];
}

/** `place` is the block itself, or for a new preheader or latch its header, which the forest knows. */
function dedicateExits(block: BasicBlock, place: BasicBlock, forest: LoopForest): void {
  if (block.useCount < 2) return;
  const sourcesByLoopLeft = groupBy(block.predecessors, (source) => {
    const loop = forest.loopOf(source);
    return loop === null || loop.contains(place) ? null : loop;
  });
  if (sourcesByLoopLeft.size < 2) return;
  const start = block.firstNonPhi!;
  if (!start.isPad) sourcesByLoopLeft.delete(null);
  else if (start.opcode !== "landingpad" || start.type.kind === "token") return;
  routeEdges(block, [...sourcesByLoopLeft.values()], "exit");
}

export const loopSimplify: FunctionPass = {
  name: "loop-simplify",
  unit: "function",
  run: (fn, context) => (simplifyLoops(fn, context) ? "cfg" : "none"),
};
