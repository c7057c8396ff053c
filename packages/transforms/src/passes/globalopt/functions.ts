/** Local functions that are only ever called. */

import { isMustTail } from "@wyrm/analyses/internal";
import {
  type AnyCallInstruction,
  type Argument,
  type AttributeName,
  type Constant,
  callingConventions,
  type IrFunction,
  isCall,
  isConstant,
  type PassContext,
  scalarTypeOf,
  type Use,
} from "@wyrm/ir-core";
import { mentionTester } from "../../globals/references.ts";

/** The parameter is more than the value that the call passes. */
const SPECIAL_PASSING: readonly AttributeName[] = ["byval", "inalloca", "preallocated", "swifterror"];

export function optimizeFunction(fn: IrFunction, uses: readonly Use[], context: PassContext): boolean {
  if (uses.length === 0 || fn.attributes.fn.has("naked") || fn.attributes.fn.has("optnone")) return false;
  const calls: AnyCallInstruction[] = [];
  for (const { user, index } of uses) {
    if (!isCall(user) || index !== user.operands.length - 1 || user.calledFunction !== fn) return false;
    if (user.callingConvention !== fn.callingConvention) return false;
    calls.push(user);
  }
  let isChanged = false;
  for (const argument of fn.arguments) {
    const constant = constantPassedFor(argument, calls);
    if (constant === null || argument.useCount === 0) continue;
    argument.replaceAllUsesWith(constant);
    context.count("constant arguments");
    isChanged = true;
  }
  if (!mayChangeConvention(fn, calls)) return isChanged;
  for (const each of [fn, ...calls]) each.callingConvention = callingConventions.fastcc;
  context.count("functions made fastcc");
  return true;
}

function constantPassedFor(argument: Argument, calls: readonly AnyCallInstruction[]): Constant | null {
  const { index, attributes, parent } = argument;
  const passed = calls.map((call) => call.operands[index]!).filter((value) => value !== argument);
  const [first] = passed;
  if (!isConstant(first) || passed.some((value) => value !== first)) return null;
  if (SPECIAL_PASSING.some((name) => attributes.has(name))) return null;
  // A coroutine may go on in another thread.
  if (mentionTester((global) => global.threadLocal !== null)(first)) return null;
  // What was an access to argument memory would become one to other memory.
  const isAddress = scalarTypeOf(first.type).kind === "pointer" && first.kind !== "zero";
  return isAddress && [parent, ...calls].some((each) => each.attributes.fn.has("memory")) ? null : first;
}

function mayChangeConvention(fn: IrFunction, calls: readonly AnyCallInstruction[]): boolean {
  if (fn.callingConvention !== callingConventions.ccc || fn.valueType.isVariadic) return false;
  if (fn.attributes.parameters.some((set) => set.has("inalloca") || set.has("preallocated"))) return false;
  return (
    !calls.some(isMustTail) &&
    !fn.blocks.some(({ last }) => isMustTail(last!.previous) || isMustTail(last!.previous?.previous))
  );
}
