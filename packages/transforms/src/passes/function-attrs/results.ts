/** `nonnull` and `noalias` on results. */
import { factsOf, isKnownNonZero, mayBeCaptured } from "@wyrm/analyses";
import { objectsOf } from "@wyrm/analyses/internal";
import { isCall, type Value } from "@wyrm/ir-core";
import type { Cycle } from "./cycle.ts";

/** A function with more `ret` instructions is left alone. */
const MAX_RETURNS = 32;

/** Whether a pointer is null, or into memory that a callee allocated and that escapes only by being returned. */
function isFresh(pointer: Value): boolean {
  if (pointer.kind === "zero") return true;
  const isOwn = (object: Value): boolean =>
    isCall(object) &&
    factsOf(object).isNoAlias &&
    !mayBeCaptured(object, { returnCaptures: false, addressCaptures: false });
  const objects = objectsOf(pointer) ?? [];
  return objects.some(isOwn) && objects.every((object) => object.kind === "zero" || isOwn(object));
}

export function inferResults(cycle: Cycle): void {
  for (const [fn, body] of cycle.bodies) {
    if (fn.valueType.result.kind !== "pointer") continue;
    const results = body.filter(({ opcode }) => opcode === "ret").map(({ operands }) => operands[0]!);
    if (results.length === 0 || results.length > MAX_RETURNS) continue;
    if (results.every((result) => isKnownNonZero(result, fn.module.dataLayout))) cycle.add(fn, "result", "nonnull");
    if (results.every(isFresh)) cycle.add(fn, "result", "noalias");
  }
}
