/**
 * Turns each call that may reach the collector into a statepoint, which relocates the managed pointers that outlive it.
 *
 *   before: %f = getelementptr i8, ptr addrspace(1) %p, i64 8     after: %t = statepoint(@g) [ "gc-live"(%p) ]
 *           call void @g()                                               %p.relocated = relocate(%t, 0, 0)
 *           %v = load i64, ptr addrspace(1) %f                           %f = getelementptr i8, %p.relocated, i64 8
 *
 * Sound if every managed pointer that is loaded, passed or returned is the start of an object, and none is kept as an
 * integer or in stack memory. Stack slots are promoted first, and one that stays is refused. A function that has
 * statepoints already is left alone.
 * Cost: linear in the function and in the ranges over which its managed pointers are live.
 */
import { intrinsicOf, underlyingObjectOf } from "@wyrm/analyses";
import { isAlloca } from "@wyrm/analyses/internal";
import {
  type GcStrategy,
  type Instruction,
  IrError,
  type IrFunction,
  type ModulePass,
  type PassContext,
} from "@wyrm/ir-core";
import { gcFaultsIn, holdsManagedPointer, type Statepoint } from "@wyrm/ir-core/internal";
import { passes } from "@wyrm/transforms";
import { removeUnreachableBlocks, replaceAndErase } from "@wyrm/transforms/internal";
import { builderAt, refuse } from "../editing.ts";
import { splitAggregates } from "./aggregates.ts";
import { Bases, defineMergedInputs } from "./bases.ts";
import { recomputeDerived } from "./recompute.ts";
import { relocateAll } from "./relocate.ts";
import { hasStatepoints, needsStatepoint } from "./safepoints.ts";
import { stripFacts } from "./strip-facts.ts";
import { prepareUnwinding } from "./unwinding.ts";
import { lowerSafepointIntrinsic, wrapInStatepoint } from "./wrap.ts";

export const rewriteStatepoints: ModulePass = {
  name: "rewrite-statepoints-for-gc",
  unit: "module",
  run(module, context) {
    const pending = module.functions.filter(
      (fn) => fn.gcStrategy?.useRS4GC && !fn.isDeclaration && !hasStatepoints(fn),
    );
    if (pending.length === 0) return "none";
    stripFacts(module, [...new Set(pending.map((fn) => fn.gcStrategy!))]);
    for (const fn of pending) for (const added of rewrite(fn, fn.gcStrategy!, context)) pending.push(added);
    return "cfg";
  },
};

const safepointsOf = (fn: IrFunction): Statepoint[] => [...fn.instructions()].filter(needsStatepoint) as Statepoint[];

/** Gives the functions that it has added. */
function rewrite(fn: IrFunction, strategy: GcStrategy, context: PassContext): IrFunction[] {
  removeUnreachableBlocks(fn);
  for (const at of fn.instructions()) {
    const name = intrinsicOf(at);
    if (name === "llvm.gcroot" || name === "llvm.experimental.guard")
      refuse(at, `${name} cannot be used with statepoints`);
    if (at.opcode === "call" && name !== null && needsStatepoint(at)) lowerSafepointIntrinsic(at);
  }
  if (safepointsOf(fn).length === 0) {
    answerBaseQueries(fn, strategy);
    return [];
  }
  promoteSlots(fn, strategy, context);
  splitAggregates(fn, strategy);
  defineMergedInputs(fn, strategy);
  answerBaseQueries(fn, strategy);
  const added = prepareUnwinding(fn, strategy);
  context.count("statepoints made", safepointsOf(fn).map(wrapInStatepoint).length);
  recomputeDerived(fn, strategy, context);
  relocateAll(fn, strategy, context);
  // A missing relocation would show only now and then, and far from here.
  const [fault] = gcFaultsIn(fn);
  if (fault !== undefined) throw new IrError("internal", fault.at, fault.problem);
  return added;
}

/** The first instruction that shows a managed pointer in stack memory. */
function findManagedSlot(fn: IrFunction, strategy: GcStrategy): Instruction | undefined {
  return [...fn.instructions()].find((at) => {
    if (at.opcode === "alloca") return at.useCount > 0 && holdsManagedPointer(at.allocatedType, strategy);
    if (at.opcode !== "store" || !holdsManagedPointer(at.value.type, strategy)) return false;
    return isAlloca(underlyingObjectOf(at.pointer));
  });
}

function promoteSlots(fn: IrFunction, strategy: GcStrategy, context: PassContext): void {
  if (findManagedSlot(fn, strategy) === undefined) return;
  context.analyses.invalidate(fn, "cfg");
  passes.sroa.run(fn, context);
  const left = findManagedSlot(fn, strategy);
  if (left !== undefined)
    refuse(
      left,
      "a managed pointer is in stack memory that cannot be promoted to a value, where no collector would find it",
    );
}

function answerBaseQueries(fn: IrFunction, strategy: GcStrategy): void {
  const queries = [...fn.instructions()].filter((at) =>
    intrinsicOf(at)?.startsWith("llvm.experimental.gc.get.pointer."),
  );
  if (queries.length === 0) return;
  const bases = new Bases(fn, strategy).of(queries.map(({ operands }) => operands[0]!));
  const answers = queries.map((query) => {
    const pointer = query.operands[0]!;
    const base = strategy.isGCManagedPointer(pointer.type) ? bases.get(pointer)! : pointer;
    if (query.type.kind === "pointer") return builderAt(query).freeze(base);
    const builder = builderAt(query);
    return builder.sub(builder.ptrtoint(pointer, query.type), builder.ptrtoint(base, query.type));
  });
  for (const [index, query] of queries.entries()) replaceAndErase(query, answers[index]!);
  // The freeze only held the place of a base that may itself have been a query.
  for (const answer of answers) {
    if (answer.opcode !== "freeze") continue;
    answer.replaceAllUsesWith(answer.value);
    answer.erase();
  }
}
