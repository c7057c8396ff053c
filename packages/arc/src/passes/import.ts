/**
 * Brings what a front end or a C compiler wrote into the one form that the other passes read.
 *
 *   before: declare ptr @"\01rc.copy"(ptr)                after: declare ptr @rc.copy(ptr) nounwind memory(argmem: ...)
 *           invoke ptr @"\01rc.copy"(ptr %x) to ...              call ptr @rc.copy(ptr %x)
 *
 * Operations get their plain names and their attributes, and `rc.sig=` annotations become conventions. An operation
 * of the wrong type and a convention that cannot hold are errors. Cost: one walk of the module.
 */

import { isDiscardable } from "@wyrm/analyses";
import {
  type AnyCallInstruction,
  AttributeList,
  type Change,
  constantAggregate,
  type FunctionType,
  type IrError,
  type IrFunction,
  isCall,
  type Module,
  type ModulePass,
  type PassContext,
} from "@wyrm/ir-core";
import { callLocationAt, invokeToCall, removeUnreachableBlocks } from "@wyrm/transforms/internal";
import {
  BORROWED,
  hasConventions,
  OWNED,
  parameterConvention,
  resultConvention,
  setResultConvention,
} from "../model/conventions.ts";
import {
  allOperations,
  attributesOf,
  declare,
  functionNamed,
  type Operation,
  operationNamed,
  signatureOf,
  VERBATIM,
} from "../model/operations.ts";
import { refusal } from "../model/refusal.ts";
import { hasAnnotations, importAnnotations } from "./annotations.ts";
import { mayHaveBeenRewritten } from "./optimized.ts";

const KEPT = "llvm.compiler.used";

export const rcImport: ModulePass = { name: "rc-import", unit: "module", run };

/** Whether a module has reference-counting operations or conventions that are yet to be lowered. */
export function usesArc(module: Module): boolean {
  const isUsed = (fn: IrFunction): boolean =>
    operationNamed(fn.name) !== null && (fn.isDeclaration || fn.users.length > 0);
  return module.functions.some((fn) => isUsed(fn) || hasConventions(fn)) || hasAnnotations(module);
}

/** Whether only import would show all of a module's conventions and operations. */
export function hidesOwnership(module: Module): boolean {
  const isInvoked = (fn: IrFunction): boolean => fn.users.some((user) => "opcode" in user && user.opcode === "invoke");
  return hasAnnotations(module) || module.functions.some((fn) => operationNamed(fn.name) !== null && isInvoked(fn));
}

function run(module: Module, context: PassContext): Change {
  if (!usesArc(module)) return "none";
  for (const operation of allOperations) importDeclaration(module, operation);
  keepOwnRuntime(module);
  context.count("annotations imported", importAnnotations(module));
  for (const fn of module.functions) {
    checkConventions(fn, fn.valueType, fn);
    importCalls(fn);
  }
  return "cfg";
}

function importDeclaration(module: Module, operation: Operation): void {
  const attributes = attributesOf(operation);
  const [first, second] = [operation.symbol, VERBATIM + operation.symbol]
    .filter((symbol) => module.getGlobal(symbol) !== null)
    .map((symbol) => functionNamed(module, symbol, signatureOf(module, operation), attributes))
    .sort((a, b) => Number(a.isDeclaration) - Number(b.isDeclaration));
  if (first === undefined) return;
  second?.replaceAllUsesWith(first);
  second?.remove();
  first.name = operation.symbol;
  if (first.isDeclaration) {
    // Whatever else the front end claimed, such as `returned` or `willreturn`, is not true of the runtime.
    declare(module, operation).attributes = attributes;
  } else {
    // The module has its own runtime. Inlining that would hide the operation from the passes.
    first.attributes = first.attributes.withSet("fn", first.attributes.fn.without("alwaysinline").with("noinline"));
  }
}

/** A later pass may call any operation, so simplification must neither delete a definition nor change its signature. */
function keepOwnRuntime(module: Module): void {
  const old = module.getGlobal(KEPT);
  const kept = old?.kind === "variable" ? (old.initializer?.operands ?? []) : [];
  const atRisk = allOperations
    .flatMap(({ symbol, runtimeSymbol }) => [symbol, runtimeSymbol].flatMap((name) => module.getFunction(name) ?? []))
    .filter((fn) => !fn.isDeclaration && isDiscardable(fn) && !kept.includes(fn));
  if (atRisk.length === 0) return;
  const entries = [...kept, ...atRisk];
  const list = constantAggregate(module.context.arrayType(module.context.ptr, entries.length), entries);
  old?.remove();
  Object.assign(module.addVariable(KEPT, list.type, list), { linkage: "appending", section: "llvm.metadata" });
}

function importCalls(fn: IrFunction): void {
  let hasLostEdges = false;
  for (const call of fn.instructions()) {
    if (!isCall(call)) continue;
    if (hasConventions(call)) checkConventions(call, call.functionType, fn);
    const { callee } = call;
    if (callee.kind !== "function" || operationNamed(callee.name) === null) continue;
    if (call.calledFunction === null || call.opcode === "callbr") {
      throw invalidAt(call, fn, `@${callee.name} must be called as ${callee.valueType}, in @${fn.name}`);
    }
    call.attributes = withoutFalseClaims(call.attributes);
    call.debugLocation = callLocationAt(call);
    if (call.opcode !== "invoke") continue;
    invokeToCall(call);
    hasLostEdges = true;
  }
  if (hasLostEdges) removeUnreachableBlocks(fn);
}

/** Any of these would let an optimiser see through an operation, or delete it. */
function withoutFalseClaims(list: AttributeList): AttributeList {
  const fn = list.fn.without("willreturn", "memory", "speculatable");
  return new AttributeList(
    fn,
    list.result,
    list.parameters.map((set) => set.without("returned")),
  );
}

function checkConventions(holder: IrFunction | AnyCallInstruction, signature: FunctionType, fn: IrFunction): void {
  const what = holder === fn ? `@${fn.name}` : `a call in @${fn.name}`;
  const types = holder.kind === "function" ? signature.parameters : holder.arguments.map(({ type }) => type);
  const { ptr } = fn.module.context;
  const sets = [holder.attributes.result, ...holder.attributes.parameters];
  if (sets.some((set) => set.getString(OWNED) !== undefined && set.getString(BORROWED) !== undefined)) {
    throw invalidAt(holder, fn, `a parameter or the result of ${what} is both owned and borrowed`);
  }
  for (const [index, type] of types.entries()) {
    if (parameterConvention(holder, index) === null || type === ptr) continue;
    throw invalidAt(holder, fn, `parameter ${index} of ${what} has type ${type}, so it cannot be owned or borrowed`);
  }
  const result = resultConvention(holder);
  if (result === null) return;
  const isLent =
    result === "owned" || (result.lender >= 0 && parameterConvention(holder, result.lender) === "borrowed");
  if (isLent && signature.result === ptr) return;
  if (!mayHaveBeenRewritten(holder.kind === "function" ? holder : holder.calledFunction)) {
    const problem =
      signature.result === ptr
        ? `the borrowed result of ${what} must give the index of a borrowed parameter`
        : `the result of ${what} has type ${signature.result}, so it cannot be owned or borrowed`;
    throw invalidAt(holder, fn, problem);
  }
  // What relied on the convention no longer verifies, and is optimised by counts alone.
  setResultConvention(holder, null);
}

function invalidAt(subject: IrFunction | AnyCallInstruction, fn: IrFunction, problem: string): IrError {
  return refusal(fn.module, subject.sourceOffset, problem);
}
