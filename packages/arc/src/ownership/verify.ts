/**
 * The ownership verifier. In each function that has an ownership operation or a convention it checks that:
 *
 * 1. an owned value is consumed exactly once on every path, and neither it nor an address derived from it is used later;
 * 2. a scope is closed exactly once, after its last use and before its lender ends, and nothing borrowed is consumed;
 * 3. paths agree where they meet, a phi having taken over its inputs or else depending on them;
 * 4. nothing is left held or open where the function returns or unwinds;
 * 5. call sites have their callees' conventions, and null satisfies any;
 * 6. selects on one condition are the arms of a branch, and a `returned` argument or a shared cast keeps its value.
 *
 * Stack slots must have been promoted. Cost: linear in the instructions, times a logarithm.
 */
import { BlockOrder } from "@wyrm/analyses";
import { type AnyCallInstruction, type Diagnostic, type IrFunction, isCall, type Module } from "@wyrm/ir-core";
import { hasConventions, parameterConvention, resultConvention } from "../model/conventions.ts";
import { operationOf } from "../model/operations.ts";
import { Breach, checkFlow } from "./flow.ts";
import { OwnershipForm } from "./form.ts";
import { valueText } from "./wording.ts";

/** The first broken rule of one function. */
export interface OwnershipFault extends Diagnostic {
  readonly function: IrFunction;
}

/** Checks every function of a valid module, and gives at most one fault for each. */
export function verifyOwnership(module: Module): OwnershipFault[] {
  return module.functions.filter(usesOwnership).flatMap((fn): OwnershipFault[] => {
    const breach = breachOf(fn);
    if (breach === null) return [];
    const { sourceOffset } = breach.subject.sourceOffset >= 0 ? breach.subject : fn;
    const problem = `in ${valueText(fn)}: ${breach.problem}`;
    return [{ severity: "error", problem, at: module.origin.locate(sourceOffset), function: fn }];
  });
}

export function usesOwnership(fn: IrFunction): boolean {
  if (fn.isDeclaration) return false;
  if (hasConventions(fn)) return true;
  for (const call of fn.instructions()) {
    if (!isCall(call)) continue;
    if (operationOf(call)?.isOwnership || hasConventions(call)) return true;
    if (call.calledFunction !== null && hasConventions(call.calledFunction)) return true;
  }
  return false;
}

export function breachOf(fn: IrFunction): Breach | null {
  const order = new BlockOrder(fn);
  for (const block of order.reversePostOrder) {
    for (const call of block) {
      const problem = isCall(call) ? mismatchOf(call) : null;
      if (problem !== null) return new Breach(call, problem);
    }
  }
  return checkFlow(new OwnershipForm(fn, order), order);
}

function resultText(holder: AnyCallInstruction | IrFunction): string {
  const convention = resultConvention(holder);
  if (convention === null || convention === "owned") return convention ?? "unowned";
  return `borrowed from argument ${convention.lender}`;
}

function mismatchOf(call: AnyCallInstruction): string | null {
  const result = resultConvention(call);
  if (result !== null && result !== "owned" && parameterConvention(call, result.lender) !== "borrowed")
    return `the result is ${resultText(call)}, which must then be a borrowed argument`;
  const { callee } = call;
  if (callee.kind !== "function" || !(hasConventions(call) || hasConventions(callee))) return null;
  const differs = (what: string, here: string, there: string): string =>
    `${what} is ${here} at this call, but ${there} in ${valueText(callee)}`;
  for (const [index, argument] of call.arguments.entries()) {
    const [here, there] = [parameterConvention(call, index), parameterConvention(callee, index)];
    if (here !== there && argument.kind !== "zero")
      return differs(`argument ${index}`, here ?? "unowned", there ?? "unowned");
  }
  return resultText(call) === resultText(callee) ? null : differs("the result", resultText(call), resultText(callee));
}
