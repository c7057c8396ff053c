/** Runs the rules that use counts alone, on plain operations: callees first, so that callers know what is left. */
import { callGraph } from "@wyrm/analyses";
import { componentsOf } from "@wyrm/analyses/internal";
import { type Instruction, type IrFunction, isCall, type Module, type PassContext } from "@wyrm/ir-core";
import { hasIrregularFlow, mayChange } from "../model/eligibility.ts";
import { operationOf } from "../model/operations.ts";
import { Clones } from "./clones.ts";
import { Effects } from "./effects.ts";
import { Heap, type Objects } from "./heap.ts";
import { ReleaseHoisting } from "./hoist-releases.ts";
import { KnownCounts } from "./known-count.ts";
import { AcquireSinking } from "./pairs/acquire-release.ts";
import { cancelReleaseAcquire } from "./pairs/release-acquire.ts";
import type { Reasons } from "./reasons.ts";
import { changeOf, StrongCounts } from "./strong-counts.ts";

const MOST_ROUNDS = 3;
const MOST_GUESSES = 3;

export function applyCountRules(module: Module, context: PassContext, reasons: Reasons): void {
  const { analyses } = context;
  const heap = new Heap(module, analyses);
  const counts = new StrongCounts(heap, new Effects("lowers", module.functions, heap));
  const clones = new Clones();
  const hoisting = new ReleaseHoisting(counts, clones, analyses);
  for (const members of analyses.get(callGraph, module).cycles) {
    const cycle = new Set(members.filter((fn) => !fn.isDeclaration));
    for (let round = 0, isChanged = false; round < MOST_ROUNDS; round++) {
      const hoisted = hoisting.run(cycle);
      context.count("releases moved to callers", hoisted);
      if (round > 0 && hoisted === 0 && !isChanged) break;
      // A function that has been cloned is no longer part of the recursion.
      const callees = new Map([...cycle].map((fn) => [fn, calleesAmong(fn, cycle)]));
      for (const part of componentsOf([...cycle], (fn) => callees.get(fn)!))
        cancelPairs(part, part.length > 1 || callees.get(part[0]!)!.includes(part[0]!), counts, context);
      isChanged = [...cycle].filter((fn) => isCounting(fn) && cancelReleaseAcquire(fn, counts, analyses)).length > 0;
    }
  }
  clones.sweep();
  const known = new KnownCounts(heap, context);
  for (const fn of module.functions) if (mayChange(fn) && !hasIrregularFlow(fn)) known.run(fn);
  for (const fn of module.functions) remarkOnSurvivors(fn, counts, context, reasons);
}

function calleesAmong(caller: IrFunction, functions: ReadonlySet<IrFunction>): IrFunction[] {
  const callees = new Set([...caller.instructions()].filter(isCall).map((call) => call.calledFunction!));
  return [...callees].filter((callee) => functions.has(callee));
}

function isCounting(fn: IrFunction): boolean {
  if (mayChange(fn)) for (const at of fn.instructions()) if (changeOf(at) !== 0) return true;
  return false;
}

/**
 * A cycle is first guessed to lower nothing. If the releases that E1 then leaves bear the guess out, it holds by
 * induction on the depth of the calls.
 */
function cancelPairs(
  cycle: readonly IrFunction[],
  isRecursive: boolean,
  counts: StrongCounts,
  context: PassContext,
): void {
  const { lowers } = counts;
  const certain = cycle.reduce((all, fn) => all | lowers.ofFunction(fn), 0n);
  const assume = (objects: Objects): void => {
    for (const fn of cycle) lowers.revise(fn, objects);
    counts.forget();
  };
  let guess = isRecursive ? 0n : certain;
  for (let guesses = 1; ; guesses++) {
    assume(guess);
    const plans = cycle.map((fn) => (isCounting(fn) ? new AcquireSinking(fn, counts, context.analyses) : null));
    let lowered = 0n;
    let cancelled = 0;
    for (const [index, fn] of cycle.entries()) {
      for (const at of fn.instructions()) {
        if (!plans[index]?.cancels(at)) lowered |= lowers.of(at);
        else if (changeOf(at) < 0) cancelled++;
      }
    }
    if ((lowered & ~guess) !== 0n && guesses <= MOST_GUESSES && isRecursive) {
      guess |= guesses === MOST_GUESSES ? certain : lowered;
      continue;
    }
    for (const [index, fn] of cycle.entries()) context.analyses.invalidate(fn, plans[index]?.apply() ?? "none");
    context.count("releases paired with acquires", cancelled);
    assume(lowered);
    return;
  }
}

function remarkOnSurvivors(fn: IrFunction, counts: StrongCounts, context: PassContext, reasons: Reasons): void {
  let pairs: AcquireSinking | null = null;
  let isLeftAlone: boolean | null = null;
  const explain = (at: Instruction): string => {
    isLeftAlone ??= !mayChange(fn) || hasIrregularFlow(fn);
    if (isLeftAlone) return "functions that are optnone or coroutines, or use funclets or setjmp, are left alone";
    if (changeOf(at) === 0) return "weak counts and locks are not elided";
    pairs ??= new AcquireSinking(fn, counts, context.analyses);
    return reasons.explain(at, changeOf(at) > 0, pairs.obstacleFor(at));
  };
  for (const at of fn.instructions()) {
    const operation = operationOf(at);
    if (operation?.strong || operation?.weak || operation?.name === "weak_lock")
      context.remark(at, () => `${operation.symbol} stays: ${explain(at)}`);
  }
}
