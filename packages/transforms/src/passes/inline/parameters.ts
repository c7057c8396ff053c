/** Keeps what a callee's parameters promise, which would otherwise go with the call. */
import { alwaysContinues, factsOf, factsOfParameter, intrinsicOf, mayWriteMemory } from "@wyrm/analyses";
import type { Analysis, Attribute, Instruction } from "@wyrm/ir-core";
import { mayUseValueAttributes, takesValueAttributes } from "@wyrm/ir-core/internal";
import { outlivesUses } from "../../edits/lifetime.ts";
import { MAX_RESTRICTIONS, type Restriction, restrictionOf } from "../../edits/restrictions.ts";
import {
  attributeFor,
  DEREFERENCEABLE,
  type FactName,
  stateAsMetadata,
  VALUE_FACTS,
} from "../../edits/value-attributes.ts";
import type { CallSite } from "./legality.ts";

/** How far before the call an argument may be defined. */
const MAX_DISTANCE = 32;
const LIFETIME_BUDGET = 200;

/** What a function's `noalias` parameters say of its body. One for a result is nearly always the caller's own slot. */
export const restrictions: Analysis<Restriction[]> = {
  compute: (fn) =>
    fn.arguments
      .filter(({ attributes }) => attributes.has("noalias") && !attributes.has("sret") && !attributes.has("byval"))
      .slice(0, MAX_RESTRICTIONS)
      .flatMap((argument) => restrictionOf(argument, fn.instructions()) ?? []),
};

/** What a call promises of the value of one argument. */
export interface Promised {
  readonly value: Instruction;
  readonly items: readonly Attribute[];
}

/** The instructions between a value and a call; null unless the call runs whenever the value is defined. */
function pathTo(call: CallSite, value: Instruction): Instruction[] | null {
  const path: Instruction[] = [];
  for (let at = value.next; at !== call; at = at.next) {
    if (at === null || !alwaysContinues(at) || path.push(at) > MAX_DISTANCE) return null;
  }
  return path;
}

/**
 * The facts that hold of arguments from their definitions on. Without `noundef`, a broken promise only makes the
 * callee's copy poison, and says nothing of the value's other uses.
 */
export function promisesOf(call: CallSite): Promised[] {
  const promises: Promised[] = [];
  for (let index = 0; index < call.argumentCount; index++) {
    const value = call.operands[index]!;
    if (value.kind !== "instruction" || value.parent !== call.parent) continue;
    if (!takesValueAttributes(value) && (value.opcode !== "call" || intrinsicOf(value) !== null)) continue;
    const facts = factsOfParameter(call, index);
    if (!facts.isNoUndef) continue;
    const names = VALUE_FACTS.filter((name) => name !== "dereferenceable_or_null" || facts.dereferenceable === 0);
    const items = names.flatMap((name) => attributeFor(name, facts, value.type) ?? []);
    // `noundef` alone is on nearly every argument, and is not worth an attachment on each.
    const path = items.length > 1 ? pathTo(call, value) : null;
    if (path === null) continue;
    // A call on the way may be what makes the memory readable.
    const isReadable = !path.some((at) => at.opcode !== "store" && mayWriteMemory(at));
    promises.push({ value, items: isReadable ? items : items.filter((item) => !isAboutMemory(item)) });
  }
  return promises;
}

function isAboutMemory({ name }: Attribute): boolean {
  return DEREFERENCEABLE.includes(name as FactName);
}

/** To be called once the call is inlined. It uses LLVM's own spellings, so a module that had no extension gets none. */
export function movePromise({ value, items }: Promised): void {
  const known = factsOf(value);
  const news = items.filter(({ name }) => attributeFor(name as FactName, known, value.type) === null);
  const isLasting = news.some(isAboutMemory) && outlivesUses(value, () => true, LIFETIME_BUDGET);
  for (const item of news) {
    if (isAboutMemory(item) && !isLasting) continue;
    const isStated = takesValueAttributes(value) && stateAsMetadata(value, item);
    const takesIt =
      value.opcode === "call" || (takesValueAttributes(value) && mayUseValueAttributes(value.function!.module));
    if (!isStated && takesIt) value.attributes = value.attributes.with("result", item);
  }
}
