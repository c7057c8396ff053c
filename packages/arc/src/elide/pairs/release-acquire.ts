/**
 * E2: deletes a release together with the acquires of its root that are sure to follow it.
 *
 *   before: release(%p)                after: %n = load i64, ptr %q
 *           %n = load i64, ptr %q
 *           acquire(%p)
 *
 * Sound because acquiring a dead object is undefined: if the acquire is sure to run, the release was not the last, nor
 * was any between them. So all between must finish, with no loop, no unwinding and no hook that might end the program.
 * No other path may lead to those acquires. A lock is not an acquire.
 * Cost: a bounded walk from each release. The CFG is unchanged.
 */
import { blockOrder } from "@wyrm/analyses";
import type { AnalysisCache, BasicBlock, Instruction, IrFunction } from "@wyrm/ir-core";
import { type Counting, eraseOperation } from "./counting.ts";

const MOST_STEPS = 64;

export function cancelReleaseAcquire(fn: IrFunction, counting: Counting, analyses: AnalysisCache): boolean {
  const order = analyses.get(blockOrder, fn);
  const releases = order.reversePostOrder.flatMap((block) => [...block].filter((at) => counting.changeOf(at) < 0));
  let isChanged = false;
  for (const release of releases.reverse()) {
    const acquires = acquiresAfter(release, counting, (block) => order.predecessorsOf(block).length);
    if (acquires === null) continue;
    for (const operation of [release, ...acquires]) eraseOperation(operation);
    isChanged = true;
  }
  return isChanged;
}

/** A block is entered once all its edges have been reached, which rules out both loops and other ways in. */
function acquiresAfter(
  release: Instruction,
  counting: Counting,
  edgesInto: (block: BasicBlock) => number,
): Instruction[] | null {
  const root = counting.rootOf(release.operands[0]!);
  const acquires: Instruction[] = [];
  const missing = new Map<BasicBlock, number>();
  const pending = [release.next!];
  for (const at of pending) {
    if (pending.length > MOST_STEPS || at === release || at === root) return null;
    if (counting.changeOf(at) > 0 && counting.rootOf(at.operands[0]!) === root) acquires.push(at);
    else if (!counting.finishes(at)) return null;
    else if (at.next !== null) pending.push(at.next);
    else {
      for (const target of at.successors) {
        missing.set(target, (missing.get(target) ?? edgesInto(target)) - 1);
        if (missing.get(target) === 0) pending.push(target.first!);
      }
    }
  }
  return acquires.length > 0 && [...missing.values()].every((count) => count === 0) ? acquires : null;
}
