/**
 * Replaces the operations by calls of the runtime, or by fast paths that call it only in the rare case.
 *
 *   before: %c = call ptr @rc.copy(ptr %x)         after: call void @__rc_nonshared_acquire(ptr %x)
 *           call void @f(ptr "rc.owned" %c)               call void @f(ptr %x)
 *
 * Only the runtime's plain operations are called, and the fast paths rely on nothing but the header's layout. There
 * are none in a module that defines the runtime, which may want to see every operation, nor in a function that asks to
 * be small. Header accesses are put in the heap "rc", and heaps are exported as alias scopes.
 * Cost: two walks of the module.
 */
import {
  type Change,
  declareHeap,
  type IrFunction,
  type Module,
  type ModulePass,
  type PassContext,
  setHeapEffects,
} from "@wyrm/ir-core";
import { passes } from "@wyrm/transforms";
import {
  allOperations,
  attributesOf,
  CONFINED,
  functionNamed,
  type Operation,
  operationOf,
} from "../model/operations.ts";
import { rcImport, usesArc } from "../passes/import.ts";
import { hasRuntime } from "../runtime/link.ts";
import { HEADER_HEAP, inlineFastPath } from "./fast-paths.ts";
import { lowerOwnership } from "./ownership.ts";

export const rcLower: ModulePass = { name: "rc-lower", unit: "module", run: (...args) => run(...args, false) };
export const rcLowerInline: ModulePass = {
  name: "rc-lower-inline",
  unit: "module",
  run: (...args) => run(...args, true),
};

const STAYS_SMALL = ["optnone", "optsize", "minsize", "naked"] as const;

function run(module: Module, context: PassContext, wantsFastPaths: boolean): Change {
  if (!usesArc(module)) return "none";
  rcImport.run(module, context);
  lowerOwnership(module);
  const mayInline = wantsFastPaths && !hasRuntime(module);
  for (const fn of module.functions) {
    lowerCalls(fn, mayInline && !STAYS_SMALL.some((name) => fn.attributes.fn.has(name)), context);
  }
  for (const operation of allOperations) redirect(module, operation);
  context.analyses.invalidate(module, "cfg");
  passes["export-heaps"].run(module, context);
  return "cfg";
}

function lowerCalls(fn: IrFunction, mayInline: boolean, context: PassContext): void {
  const { module } = fn;
  for (const call of [...fn.instructions()].reverse()) {
    const operation = operationOf(call);
    if (operation === null || call.opcode !== "call") continue;
    if (operation.name === "link" && call.getMetadata(CONFINED) !== null) {
      call.erase();
      continue;
    }
    if (operation.strong === "acquire" || operation.weak === "acquire") {
      const headers = [declareHeap(module, HEADER_HEAP)];
      setHeapEffects(call, { reads: headers, writes: headers });
    }
    context.count(mayInline && inlineFastPath(call, operation) ? "fast paths" : "runtime calls");
    call.setMetadata(CONFINED, null);
  }
}

/** Makes whatever mentions `rc.NAME` mention `__rc_NAME`, unless the module's own runtime has only the first. */
function redirect(module: Module, operation: Operation): void {
  const old = module.getFunction(operation.symbol);
  if (old === null || (!old.isDeclaration && module.getGlobal(operation.runtimeSymbol)?.isDeclaration !== false))
    return;
  if (old.users.length > 0) {
    const usual = attributesOf(operation);
    const attributes = operation.name === "alloc" ? usual.with("result", "nonnull") : usual;
    const lowered = functionNamed(module, operation.runtimeSymbol, old.valueType, attributes);
    if (lowered.isDeclaration) lowered.isDsoLocal ||= old.isDsoLocal;
    old.replaceAllUsesWith(lowered);
  }
  if (old.isDeclaration) old.remove();
}
