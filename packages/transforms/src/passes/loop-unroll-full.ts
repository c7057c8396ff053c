/**
 * Replaces a short loop by a copy of each iteration, and deletes a loop that does nothing.
 *
 *   before: for (i = 0; i < 3; i++) sum += a[i] << i;      after: sum += a[0]; sum += a[1] << 1; sum += a[2] << 2;
 *
 * No predicted trip count is relied on. Iterations are copied and folded until one cannot go round again, and the
 * copies are thrown away if they grow too large first. Exits that are not decided stay in every copy.
 * Cost: bounded for each loop. A loop around one that changed waits for the next of a few rounds, each with one forest.
 */
import { blockOrder, type Loop, type LoopForest, loops } from "@wyrm/analyses";
import type { BasicBlock, Change, FunctionPass, IrFunction, PassContext } from "@wyrm/ir-core";
import { removeUnreachableBlocks } from "../edits/cfg.ts";
import { mayCopy, sizeOf } from "../edits/copier.ts";
import { closeLoops, reopenLoops } from "./lcssa.ts";
import { loopsToVisit, simplifyLoops } from "./loop-simplify.ts";
import { mayEndWithin } from "./loop-unroll-full/counters.ts";
import { deleteIfDead, isIdleLoop } from "./loop-unroll-full/dead-loops.ts";
import { hintOf, numberIn } from "./loop-unroll-full/hints.ts";
import { Unrolling } from "./loop-unroll-full/unrolling.ts";

const MAX_ROUNDS = 5;
const MAX_OPERANDS = 4000;
/** Up to this many iterations, the size limit grows by the factor that folding saves, at most `MAX_BONUS`. */
const MAX_BONUS_TRIPS = 10;
const MAX_BONUS = 4;
/** How many iterations are copied before their size is used to foresee that of the rest. */
const SAMPLE_TRIPS = 2;

interface Limits {
  readonly size: number;
  readonly trips: number;
}

const USUAL: Limits = { size: 150, trips: 64 };
const REQUESTED: Limits = { size: 4000, trips: 1024 };

/** Null if the loop is not to be unrolled. */
function limitsOf(loop: Loop): Limits | null {
  const count = numberIn(hintOf(loop, "unroll.count"));
  if (hintOf(loop, "unroll.disable") || count === 1) return null;
  if (hintOf(loop, "unroll.full") || hintOf(loop, "unroll.enable")) return REQUESTED;
  if (count !== null) return { size: REQUESTED.size, trips: Math.min(count, REQUESTED.trips) };
  if (hintOf(loop, "disable_nonforced")) return null;
  const wishes = loop.header.parent!.attributes.fn;
  return wishes.has("optsize") || wishes.has("minsize") ? { size: 0, trips: USUAL.trips } : USUAL;
}

/** Whether the loop is in simple form, promising, not huge, fit to copy, and free of cycles that are not loops. */
function isWorkable(loop: Loop, context: PassContext): boolean {
  if (loop.latches.length > 1 || loop.preheader === null) return false;
  if (trialLimitsOf(loop) === null && !isIdleLoop(loop)) return false;
  const fn = loop.header.parent!;
  const order = context.analyses.get(blockOrder, fn);
  const forest = context.analyses.get(loops, fn);
  let operands = 0;
  for (const block of loop.blocks) {
    const own = forest.loopOf(block)!;
    const isForward = (source: BasicBlock): boolean =>
      order.rankOf(source) < order.rankOf(block) || (own.header === block && own.contains(source));
    if (block.hasAddressTaken || !order.predecessorsOf(block).every(isForward)) return false;
    for (const instruction of block) {
      operands += instruction.operands.length;
      if (operands > MAX_OPERANDS || !mayCopy(instruction)) return false;
    }
  }
  return true;
}

/** The limits under which a trial is worth making; null if none is. */
function trialLimitsOf(loop: Loop): Limits | null {
  const limits = limitsOf(loop);
  return limits !== null && mayEndWithin(loop, limits.trips) ? limits : null;
}

/** How many iterations might fit, with room for the later ones to fold better than those copied so far. */
function affordableTrips({ size, tripCount }: Unrolling, limits: Limits): number {
  const plain = (1.5 * limits.size * tripCount) / (size || 1);
  return Math.max(plain, Math.min(MAX_BONUS_TRIPS, plain * MAX_BONUS));
}

function unrollIfSmall(loop: Loop, forest: LoopForest, context: PassContext): boolean {
  const limits = trialLimitsOf(loop);
  if (limits === null) return false;
  let rolledSize = 0;
  for (const block of loop.blocks) for (const instruction of block) rolledSize += sizeOf(instruction);
  const unrolling = new Unrolling(loop, forest);
  const fits = (bonus: number): boolean =>
    unrolling.size <= Math.max(rolledSize, limits.size * (unrolling.tripCount > MAX_BONUS_TRIPS ? 1 : bonus));
  let isCounted = true;
  while (isCounted && !unrolling.isComplete && unrolling.tripCount < limits.trips && fits(MAX_BONUS)) {
    isCounted = unrolling.addTrip();
    if (unrolling.tripCount === SAMPLE_TRIPS && !mayEndWithin(loop, affordableTrips(unrolling, limits))) break;
  }
  const { tripCount, isComplete, size, unfoldedSize } = unrolling;
  const subject = loop.latches[0]!.last!;
  if (isComplete && fits(Math.min(MAX_BONUS, Math.max(1, unfoldedSize / (size || 1))))) {
    context.remark(subject, () => `the loop was unrolled: ${tripCount} iterations, of size ${size} in all`);
    unrolling.commit();
    return true;
  }
  if (isCounted) context.remark(subject, () => `the loop was not unrolled: size ${size} after ${tripCount} iterations`);
  unrolling.discard();
  return false;
}

/** Removes the loops that it can, and says which change that was and whether others may now be within reach. */
function runRound(fn: IrFunction, tried: Set<BasicBlock>, context: PassContext): [Change, isOver: boolean] {
  const { analyses } = context;
  const candidates = loopsToVisit(fn, analyses).filter((loop) => !tried.has(loop.header) && isWorkable(loop, context));
  if (candidates.length === 0) return ["none", true];
  const forest = analyses.get(loops, fn);
  const phis = closeLoops(fn, analyses);
  const stale = new Set<Loop>();
  let isOver = true;
  for (const loop of candidates) {
    if (stale.has(loop)) continue;
    tried.add(loop.header);
    if (deleteIfDead(loop)) context.count("loops deleted");
    else if (unrollIfSmall(loop, forest, context)) context.count("loops unrolled");
    else continue;
    isOver &&= loop.parent === null && loop.children.length === 0;
    for (let at: Loop | null = loop; at !== null && !stale.has(at); at = at.parent) stale.add(at);
  }
  if (stale.size > 0) {
    removeUnreachableBlocks(fn);
    analyses.invalidate(fn, "cfg");
  }
  const hasNewPhis = reopenLoops(phis);
  return [stale.size > 0 ? "cfg" : hasNewPhis ? "instructions" : "none", isOver];
}

export const loopUnrollFull: FunctionPass = {
  name: "loop-unroll-full",
  unit: "function",
  run(fn, context) {
    const tried = new Set<BasicBlock>();
    let total: Change = "none";
    for (let round = 0; round < MAX_ROUNDS; round++) {
      if (simplifyLoops(fn, context)) total = "cfg";
      const [change, isOver] = runRound(fn, tried, context);
      if (total !== "cfg" && change !== "none") total = change;
      if (isOver) break;
    }
    return total;
  },
};
