/** What a call's own attributes and its callee's say together. */
import {
  type AnyCallInstruction,
  type AttributeName,
  type Instruction,
  type IrFunction,
  isCall,
  type MemoryLocation,
  type Value,
} from "@wyrm/ir-core";
import { findIntrinsic, memoryLocations } from "@wyrm/ir-core/internal";

const intrinsicNames = new WeakMap<IrFunction, string | null>();

/** The name without type suffixes, such as `llvm.memcpy`, if the value is a call of a target-independent intrinsic. */
export function intrinsicOf(value: Value): string | null {
  if (value.kind !== "instruction" || value.opcode !== "call") return null;
  const fn = value.calledFunction;
  if (fn === null) return null;
  let name = intrinsicNames.get(fn);
  if (name === undefined) {
    name = fn.isIntrinsic ? (findIntrinsic(fn.name)?.name ?? null) : null;
    intrinsicNames.set(fn, name);
  }
  return name;
}

/** Whether the call or its callee has a function attribute. */
export function hasCallAttribute(call: AnyCallInstruction, name: AttributeName): boolean {
  return call.attributes.fn.has(name) || (call.calledFunction?.attributes.fn.has(name) ?? false);
}

/** Whether the call or its callee has an attribute on one argument. */
export function hasArgumentAttribute(call: AnyCallInstruction, index: number, name: AttributeName): boolean {
  return (
    call.attributes.parameter(index).has(name) || (call.calledFunction?.attributes.parameter(index).has(name) ?? false)
  );
}

/** Two bits for each `MemoryLocation`, as in the `memory` attribute: the lower for reading, the upper for writing. */
export type MemoryEffects = number;

export const ANY_EFFECT: MemoryEffects = 4 ** memoryLocations.length - 1;
export const ANY_READ: MemoryEffects = ANY_EFFECT / 3;
export const ANY_WRITE: MemoryEffects = ANY_READ * 2;

/** Reading and writing one kind of memory. */
export function effectsOn(location: MemoryLocation): MemoryEffects {
  return 3 << (2 * memoryLocations.indexOf(location));
}

/** Bundles that pass facts to the code generator, and give the callee no way to reach memory. */
const INERT_BUNDLES: ReadonlySet<string> = new Set(["ptrauth", "kcfi", "convergencectrl"]);

/** What a call's bundles let it do beyond what its callee does. */
export function effectsOfBundles(call: AnyCallInstruction): MemoryEffects {
  let effects = 0;
  for (const { tag } of call.bundles) {
    if (INERT_BUNDLES.has(tag) || intrinsicOf(call) === "llvm.assume") continue;
    effects |= tag === "deopt" || tag === "funclet" ? ANY_READ : ANY_EFFECT;
  }
  return effects;
}

/** What the `memory` attribute of a function, or of a call itself, allows. */
export function statedEffectsOf({ attributes }: AnyCallInstruction | IrFunction): MemoryEffects {
  return Number(attributes.fn.get("memory")?.value ?? ANY_EFFECT);
}

const ARGUMENT_READ: MemoryEffects = effectsOn("argmem") & ANY_READ;

/** What a call may do to memory, the copying of `byval` arguments included. */
export function effectsOfCall(call: AnyCallInstruction): MemoryEffects {
  const callee = call.calledFunction;
  let effects =
    (callee === null ? ANY_EFFECT : statedEffectsOf(callee) | effectsOfBundles(call)) & statedEffectsOf(call);
  if (call.callee.kind === "asm" && call.callee.hasSideEffects) effects |= effectsOn("inaccessiblemem");
  for (let index = 0; (effects & ARGUMENT_READ) === 0 && index < call.argumentCount; index++) {
    if (hasArgumentAttribute(call, index, "byval")) effects |= ARGUMENT_READ;
  }
  return effects;
}

/** Whether control may come back to just after it along no edge, as it does to a `setjmp`. */
export function returnsTwice(instruction: Instruction): boolean {
  if (!isCall(instruction)) return false;
  return hasCallAttribute(instruction, "returns_twice") || intrinsicOf(instruction) === "llvm.eh.sjlj.setjmp";
}

/** Whether it is a call that must stay just before its `ret`. */
export function isMustTail(instruction: Instruction | null | undefined): boolean {
  return instruction?.opcode === "call" && instruction.tailKind === "musttail";
}
