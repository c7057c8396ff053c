/** Whether a call can be inlined at all. */
import { isInterposable } from "@wyrm/analyses";
import { hasCallAttribute, isMustTail } from "@wyrm/analyses/internal";
import type { AttributeName, CallInstruction, InvokeInstruction, IrFunction, Type } from "@wyrm/ir-core";
import { conflictBetween } from "./attributes.ts";
import type { Summary } from "./summary.ts";

export type CallSite = CallInstruction | InvokeInstruction;

const NEVER_INLINED: readonly AttributeName[] = ["naked", "presplitcoroutine", "returns_twice"];

export function isForced(call: CallSite): boolean {
  return hasCallAttribute(call, "alwaysinline");
}

/** Why the call must stay, or null. `exceptionType` is that of the caller's landing pads. */
export function obstacleTo(
  call: CallSite,
  callee: IrFunction,
  facts: Summary,
  exceptionType: Type | null,
): string | null {
  const caller = call.function!;
  const [site, own] = [call.attributes.fn, callee.attributes.fn];
  if (site.has("noinline") || (own.has("noinline") && !site.has("alwaysinline"))) return "it is marked noinline";
  const mark = NEVER_INLINED.find((name) => hasCallAttribute(call, name));
  if (mark !== undefined) return `it is marked ${mark}`;
  if (isInterposable(callee)) return "another definition may take its place";
  if (facts.obstacle !== null) return facts.obstacle;
  if (facts.isRecursive) return "it is recursive";
  if (callee.prologue !== null) return "it has a prologue";

  if (call.bundles.length > 0) return "the call has operand bundles";
  if (isMustTail(call)) return "the call is musttail";
  if (call.callingConvention !== callee.callingConvention) return "the call uses another convention";
  if (!passesPlainly(call, callee)) return "an argument is passed in a special way";
  if (call.opcode === "invoke") {
    if (call.unwindDestination.firstNonPhi!.opcode !== "landingpad") return "the call unwinds to a funclet";
    if (facts.exceptionType?.kind === "token") return "its landing pads are tokens, which no phi can join";
    if (facts.hasThrowingIntrinsic) return "it calls an intrinsic that cannot be invoked";
  }

  if (differ(caller.personality, callee.personality) || differ(exceptionType, facts.exceptionType)) {
    return "it handles exceptions in another way";
  }
  if (differ(caller.gc || null, callee.gc || null)) return "it uses another garbage collector";
  const conflict = conflictBetween(caller, callee, isForced(call), facts.passesVectors);
  return conflict && `they differ in ${conflict}`;
}

function differ<T>(a: T | null, b: T | null): boolean {
  return a !== null && b !== null && a !== b;
}

function passesPlainly(call: CallSite, callee: IrFunction): boolean {
  return callee.arguments.every(({ index, attributes, type }) => {
    const given = call.attributes.parameter(index);
    if ([attributes, given].some((set) => set.has("inalloca") || set.has("preallocated"))) return false;
    const copied = attributes.get("byval")?.type;
    if (copied !== given.get("byval")?.type) return false;
    return !copied || (type.kind === "pointer" && type.addressSpace === callee.module.dataLayout.allocaAddressSpace);
  });
}
