/**
 * Brings intrinsics up to date, `llvm.dbg.*` and the exception intrinsics of 2.9 aside.
 *
 * A new declaration often has the name of an old one, so every stale declaration first leaves the module. Then its
 * calls are changed, mostly in place, and find or make the declaration that they need. The cost is linear in the
 * calls of stale intrinsics: nothing else is walked.
 */
import type { IrFunction } from "@wyrm/ir-core";
import { findIntrinsic, isTargetIntrinsic } from "@wyrm/ir-core/internal";
import type { Rule, Upgrade } from "../rule.ts";
import { assumedBundles, pointerMaskWidth } from "./adjustments.ts";
import { argumentChanges } from "./arguments.ts";
import { coroutineChanges, markPresplitCoroutines, presplitRule } from "./coroutines.ts";
import {
  attributesRule,
  currentSignature,
  needsRedeclaring,
  redeclare,
  refreshAttributes,
  renameBySpelling,
  updateMetadata,
} from "./declarations.ts";
import { type Adjustment, forEachCall, type Rewrite } from "./editing.ts";
import { elementTypeRule } from "./element-types.ts";
import { frameChanges } from "./frames.ts";
import { instructionChanges } from "./instructions.ts";
import { isOldLifetimeMarker, lifetimeRule, upgradeLifetimes } from "./lifetime.ts";
import { manglingRule, overloadRules } from "./mangling.ts";
import { memoryChanges } from "./memory.ts";
import { namedResultRule } from "./named-results.ts";
import { objcRule, upgradeObjcRuntime } from "./objc.ts";
import { renames } from "./renames.ts";
import { statepointBundles, statepointTokenChanges } from "./statepoints.ts";
import { targetChanges } from "./targets.ts";
import { bitSetTests, upgradeBitSets } from "./type-tests.ts";
import { vectorChanges } from "./vectors.ts";

export { notePointeesOfIntrinsics } from "./element-types.ts";

/** They run in this order. */
const rewrites: readonly Rewrite[] = [
  ...renames,
  ...argumentChanges,
  ...memoryChanges,
  ...vectorChanges,
  ...instructionChanges,
  ...frameChanges,
  ...coroutineChanges,
  ...statepointTokenChanges,
  ...targetChanges,
  bitSetTests,
];

const adjustments: readonly Adjustment[] = [statepointBundles, pointerMaskWidth, assumedBundles];

export const intrinsicRules: readonly Rule[] = [
  ...new Set([...rewrites, ...adjustments].map(({ rule }) => rule)),
  ...overloadRules,
  ...[manglingRule, elementTypeRule, namedResultRule, lifetimeRule, presplitRule, objcRule, attributesRule],
];

/** It must run after pointers have become opaque. Afterwards `callsTo` no longer holds. */
export function upgradeIntrinsics(upgrade: Upgrade): void {
  const { module } = upgrade;
  markPresplitCoroutines(upgrade);
  // What is defined, or called with another signature, is left for the verifier to report.
  const declarations = module.functions.filter(
    (fn) => fn.isIntrinsic && fn.isDeclaration && upgrade.callsTo(fn).every((call) => call.calledFunction === fn),
  );

  /** Each declaration that leaves the module, with the one that takes all its calls if there is one. */
  const successors = new Map<IrFunction, IrFunction | null>();
  const markers: IrFunction[] = [];
  const rewritten: [IrFunction, Rewrite][] = [];
  const misnamed: IrFunction[] = [];
  /** Those whose rule is left out. Their names must still lose their pointees. */
  const leftOld = new Set<IrFunction>();
  for (const fn of declarations) {
    const rewrite = rewriteFor(fn, upgrade);
    const rule = rewrite?.rule ?? (isOldLifetimeMarker(fn) ? lifetimeRule : null);
    if (rule !== null && !upgrade.applies(rule)) {
      leftOld.add(fn);
      continue;
    }
    if (rewrite !== undefined) rewritten.push([fn, rewrite]);
    else if (rule !== null) markers.push(fn);
    else if (needsRedeclaring(fn)) misnamed.push(fn);
    else continue;
    fn.remove();
    successors.set(fn, null);
  }

  for (const fn of misnamed) successors.set(fn, redeclare(upgrade, fn));
  upgradeLifetimes(upgrade, markers);
  rewritten.sort(([, a], [, b]) => rewrites.indexOf(a) - rewrites.indexOf(b));
  for (const [fn, { rule, names, rewrite }] of rewritten) {
    const match = names.exec(shortName(fn))!;
    if (upgrade.callsTo(fn).length === 0) upgrade.applied(rule, fn.sourceOffset);
    forEachCall(upgrade, fn, (call) => {
      rewrite(call, upgrade, match);
      upgrade.applied(rule, call.sourceOffset);
    });
  }

  for (const fn of declarations) {
    if (successors.get(fn) !== null) adjustCalls(upgrade, fn);
    if (!fn.isInModule) continue;
    if (upgrade.applies(attributesRule)) refreshAttributes(upgrade, fn);
    const holder = isTargetIntrinsic(fn.name) || leftOld.has(fn) ? renameBySpelling(upgrade, fn) : fn;
    if (holder !== fn) successors.set(fn, holder);
  }
  if (successors.size > 0) updateMetadata(upgrade, successors);
  upgradeBitSets(upgrade);
  upgradeObjcRuntime(upgrade);
}

function shortName(fn: IrFunction): string {
  return fn.name.slice("llvm.".length);
}

function rewriteFor(fn: IrFunction, { likeLlvm }: Upgrade): Rewrite | undefined {
  const name = shortName(fn);
  return rewrites.find(
    ({ names, isOld, isUnknownToLlvm }) =>
      names.test(name) && isOld?.(fn.valueType) !== false && !(likeLlvm && isUnknownToLlvm),
  );
}

function adjustCalls(upgrade: Upgrade, fn: IrFunction): void {
  const name = findIntrinsic(fn.name)?.name;
  const adjustment = adjustments.find((candidate) => candidate.name === name);
  if (adjustment === undefined || !upgrade.applies(adjustment.rule) || currentSignature(fn) === null) return;
  forEachCall(upgrade, fn, (call) => {
    if (adjustment.adjust(call, upgrade)) upgrade.applied(adjustment.rule, call.sourceOffset);
  });
}
