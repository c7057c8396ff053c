/** Puts the runtime in a module. */
import { type AttributeSet, type DataLayout, type IrFunction, Module } from "@wyrm/ir-core";
import { clearInferredAttributes } from "@wyrm/transforms/internal";
import { allOperations, declare, type Operation } from "../model/operations.ts";
import { Checks } from "./checking.ts";
import { Counting } from "./counting.ts";
import { canRecycle, Recycler } from "./recycling.ts";
import { libraryStorage } from "./storage.ts";
import { type Sanitizer, sanitizers, Workshop } from "./workshop.ts";

/** Which build of the runtime to make. All the modules of a program must have the same. */
export interface RuntimeOptions {
  /** Count operations, report leaks at exit, and trap on dead objects and on unmarked objects in a second thread. */
  readonly checking?: boolean;
  /** Check, and also print a line whenever an object dies. */
  readonly logDrops?: boolean;
  /** With false, storage goes straight back to `free`. Otherwise, on 64-bit Linux, each thread keeps some for reuse. */
  readonly recycling?: boolean;
  /** The attributes for the runtime's functions. The default is those that the module's functions have. */
  readonly sanitizers?: readonly ("sanitize_address" | "sanitize_thread")[];
}

function definedIn(module: Module, symbol: string): boolean {
  return module.getGlobal(symbol)?.isDeclaration === false;
}

/** Whether the module defines operations, be it as this runtime or as another. */
export function hasRuntime(module: Module): boolean {
  return allOperations.some((each) => definedIn(module, each.symbol) || definedIn(module, each.runtimeSymbol));
}

function sanitizersOf({ functions }: Module): Sanitizer[] {
  const sets: AttributeSet[] = functions.filter((fn) => !fn.isDeclaration).map((fn) => fn.attributes.fn);
  return sanitizers.filter((name) => sets.some((set) => set.has(name)));
}

/**
 * Defines every operation in a module, as `__rc_NAME` and as `rc.NAME`. The definitions are `weak_odr`, so any number
 * of a program's modules may have them. Gives false, and does nothing, if the module defines operations already.
 */
export function linkRuntime(module: Module, options: RuntimeOptions = {}): boolean {
  if (hasRuntime(module)) return false;
  const shop = new Workshop(module, options.sanitizers ?? sanitizersOf(module));
  const { logDrops = false, checking = false, recycling = true } = options;
  const checks = checking || logDrops ? new Checks(shop, libraryStorage(shop), logDrops) : null;
  const storage = checks ?? (recycling && canRecycle(shop) ? new Recycler(shop) : libraryStorage(shop));
  const counting = new Counting(shop, storage, checks);
  const defined = allOperations.flatMap((operation) => define(shop, operation, counting, checks));
  if (checks === null) return true;
  checks.exportReports();
  // The tallies are memory that the module can now see.
  clearInferredAttributes(defined);
  return true;
}

function define(shop: Workshop, operation: Operation, counting: Counting, checks: Checks | null): IrFunction[] {
  const signature = [operation.result, ...operation.parameters] as const;
  const lowered = shop.export(operation.runtimeSymbol, signature, (e, ...operands) => {
    checks?.enter(e, operation, operands);
    counting.bodies[operation.name](e, ...operands);
    if (operation.forwards) e.ret(operands[0]);
  });
  // Callers have been told that the result is new memory, which they would see through if it were recycled in place.
  if (operation.name === "alloc")
    lowered.attributes = lowered.attributes.with("fn", "noinline").with("result", "noalias", "nonnull");
  const unlowered = shop.export(declare(shop.module, operation).name, signature, (e) => {
    const call = e.call(lowered, e.function.arguments, { tailKind: "tail" });
    if (operation.result === "ptr") e.ret(call);
  });
  // Passes know an operation by its call, so that must stay.
  unlowered.attributes = unlowered.attributes.with("fn", "noinline");
  return [lowered, unlowered];
}

/** The runtime as a module of its own, for a target. */
export function runtimeModule(
  target: { readonly targetTriple: string; readonly dataLayout: DataLayout },
  options: RuntimeOptions = {},
): Module {
  const module = new Module("rc-runtime");
  module.targetTriple = target.targetTriple;
  module.dataLayout = target.dataLayout;
  linkRuntime(module, options);
  return module;
}
