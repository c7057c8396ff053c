/** The `memory` attribute. */

import { intrinsicOf, mayReadMemory, mayWriteMemory } from "@wyrm/analyses";
import {
  ANY_EFFECT,
  ANY_READ,
  ANY_WRITE,
  effectsOfCall,
  effectsOn,
  hasArgumentAttribute,
  isAlloca,
  isIdentifiedObject,
  isMustTail,
  isVolatile,
  type MemoryEffects,
  objectsOf,
  statedEffectsOf,
} from "@wyrm/analyses/internal";
import { type AnyCallInstruction, attribute, type Instruction, isCall, scalarTypeOf, type Value } from "@wyrm/ir-core";
import { dependsOnPlacement } from "@wyrm/ir-core/internal";
import { SCOPE_DECLARATION } from "../../edits/scopes.ts";
import { type Cycle, isOrdered, memberCalledBy } from "./cycle.ts";

const ARGUMENTS = effectsOn("argmem");
const OTHERS = effectsOn("other") | effectsOn("errnomem");
const INACCESSIBLE = effectsOn("inaccessiblemem");

/** Reading, writing or both, of any memory, as `effects` has them for some. */
function kindsIn(effects: MemoryEffects): MemoryEffects {
  return (effects & ANY_READ ? ANY_READ : 0) | (effects & ANY_WRITE ? ANY_WRITE : 0);
}

/** What an access through a pointer is to the function's callers. */
function effectsThrough(pointer: Value, kinds: MemoryEffects): MemoryEffects {
  const objects = objectsOf(pointer);
  let places = objects === null ? ARGUMENTS | OTHERS : 0;
  for (const object of objects ?? []) {
    if (isAlloca(object) || (object.kind === "variable" && object.isConstant && kinds === ANY_READ)) continue;
    if (object.kind === "argument") places |= ARGUMENTS;
    else places |= isIdentifiedObject(object) ? OTHERS : ARGUMENTS | OTHERS;
  }
  return places & kinds;
}

/** The ways, of those in `kinds`, in which a call may access memory through one argument. */
export function kindsThroughArgument(call: AnyCallInstruction, index: number, kinds: MemoryEffects): MemoryEffects {
  if (hasArgumentAttribute(call, index, "byval")) return ANY_READ;
  if (hasArgumentAttribute(call, index, "readnone")) return 0;
  const reads = hasArgumentAttribute(call, index, "writeonly") ? 0 : ANY_READ;
  const writes = hasArgumentAttribute(call, index, "readonly") ? 0 : ANY_WRITE;
  return kindsIn(kinds) & (reads | writes);
}

/** What a call does through its arguments, if its callee has these effects. */
function effectsThroughArguments(call: AnyCallInstruction, effects: MemoryEffects): MemoryEffects {
  // What is other memory to the callee may be an argument of this function that has escaped.
  let result = kindsIn(effects & OTHERS) & ARGUMENTS;
  // A variadic `musttail` call hands on arguments that it does not name.
  if (isMustTail(call) && call.functionType.isVariadic) {
    result |= kindsIn(effects & ARGUMENTS) & (ARGUMENTS | OTHERS);
  }
  for (let index = 0; index < call.argumentCount; index++) {
    const argument = call.operands[index]!;
    if (scalarTypeOf(argument.type).kind !== "pointer") continue;
    const kinds = kindsThroughArgument(call, index, effects & ARGUMENTS);
    if (kinds !== 0) result |= effectsThrough(argument, kinds);
  }
  return result;
}

function effectsOf(instruction: Instruction): MemoryEffects {
  if (isOrdered(instruction)) return ANY_EFFECT;
  // Where an object lies is state that any allocation may change.
  if (!isCall(instruction) && dependsOnPlacement(instruction)) return ANY_READ;
  // It claims to write only so that it stays where it is.
  if (intrinsicOf(instruction) === SCOPE_DECLARATION) return 0;
  if (isCall(instruction)) {
    const effects = effectsOfCall(instruction);
    const own = (effects & ~ARGUMENTS) | (isVolatile(instruction) ? INACCESSIBLE : 0);
    return own | effectsThroughArguments(instruction, effects);
  }
  if (instruction.opcode !== "load" && instruction.opcode !== "store") {
    return mayReadMemory(instruction) || mayWriteMemory(instruction) ? ANY_EFFECT : 0;
  }
  if (instruction.isVolatile) return INACCESSIBLE | effectsThrough(instruction.pointer, ANY_EFFECT);
  return effectsThrough(instruction.pointer, instruction.opcode === "load" ? ANY_READ : ANY_WRITE);
}

function effectsOfCycle(cycle: Cycle): MemoryEffects {
  let effects = 0;
  const innerCalls: AnyCallInstruction[] = [];
  for (const [fn, body] of cycle.bodies) {
    // The call destroys such arguments.
    if (fn.attributes.parameters.some((set) => set.has("inalloca") || set.has("preallocated"))) effects |= ARGUMENTS;
    for (const instruction of body) {
      if (isCall(instruction) && memberCalledBy(instruction, cycle) !== null) innerCalls.push(instruction);
      else effects |= effectsOf(instruction);
      if (effects === ANY_EFFECT) return effects;
    }
  }
  for (let known = -1; known !== effects; ) {
    known = effects;
    for (const call of innerCalls) effects |= effectsThroughArguments(call, known);
  }
  return effects;
}

export function inferMemory(cycle: Cycle): void {
  const found = effectsOfCycle(cycle);
  for (const fn of cycle.bodies.keys()) {
    const effects = found & statedEffectsOf(fn);
    if (effects === statedEffectsOf(fn)) continue;
    cycle.add(fn, "fn", attribute("memory", effects));
    if ((effects & ARGUMENTS & ANY_WRITE) !== 0) continue;
    for (const [index, set] of fn.attributes.parameters.entries()) {
      if (set.has("writable")) fn.attributes = fn.attributes.withSet(index, set.without("writable"));
    }
  }
}
