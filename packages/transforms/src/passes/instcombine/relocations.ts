/**
 * Simplifies what statepoints relocate.
 *
 *   before: %t = statepoint [ "gc-live"(%a, null, %b, %b) ]     after: %t = statepoint [ "gc-live"(%b) ]
 *           %n = relocate(%t, 1, 1)                                    %x = relocate(%t, 0, 0)
 *           %x = relocate(%t, 2, 2), %y = relocate(%t, 3, 3)           and %n is null, %y is %x
 *
 * Only null and undef stand for their own relocation, and only where the strategy says so.
 * Cost: linear in the function.
 */
import { isKnownNonZero, isRemovable } from "@wyrm/analyses";
import { isAlloca } from "@wyrm/analyses/internal";
import { type CallInstruction, constantInt, type IrFunction, type PassContext, type Value } from "@wyrm/ir-core";
import {
  bundleValuesOf,
  isStatepoint,
  pointersOf,
  relocationsOf,
  type Statepoint,
  sameItems,
} from "@wyrm/ir-core/internal";
import { erase, replaceAndErase } from "../../edits/erase.ts";

/** Whether it changed anything. */
export function simplifyRelocations(fn: IrFunction, context: PassContext): boolean {
  if (fn.gc === "") return false;
  const statepoints = [...fn.instructions()].filter(isStatepoint) as Statepoint[];
  let edits = 0;
  // A relocation may be unused once a later statepoint has dropped it, and be null once an earlier one is.
  for (const statepoint of [...statepoints, ...statepoints.toReversed()])
    edits += foldRelocations(statepoint) + compactLiveList(statepoint);
  if (edits > 0) context.count("relocations simplified", edits);
  return edits > 0;
}

function foldRelocations(statepoint: Statepoint): number {
  const { gcStrategy: strategy, module } = statepoint.function!;
  const seen = new Map<Value, { base: Value; relocation: CallInstruction }[]>();
  let edits = 0;
  for (const relocation of relocationsOf(statepoint)) {
    const [base, derived] = pointersOf(relocation, statepoint);
    const { kind } = derived;
    const isUndefined = kind === "undef" || kind === "poison";
    const isFixed = isUndefined ? strategy?.undefRelocatesToUndef : kind === "zero" && strategy?.nullRelocatesToNull;
    const namesakes = seen.get(derived) ?? [];
    const twin = namesakes.find((it) => it.base === base && isBeside(it.relocation, relocation));
    if (relocation.useCount === 0 && isRemovable(relocation)) {
      erase(relocation);
    } else if (isFixed && derived.type === relocation.type) {
      replaceAndErase(relocation, derived);
    } else if (twin !== undefined) {
      if (relocation.comesBefore(twin.relocation)) twin.relocation.insertBefore(relocation);
      twin.relocation.attributes = twin.relocation.attributes.withSet(
        "result",
        twin.relocation.attributes.result.filter((item) => relocation.attributes.result.items.includes(item)),
      );
      replaceAndErase(relocation, twin.relocation);
    } else {
      seen.set(derived, [...namesakes, { base, relocation }]);
      const isOpen =
        strategy !== null && relocation.type.kind === "pointer" && !relocation.attributes.result.has("nonnull");
      if (!isOpen || !isKnownNonZero(derived, module.dataLayout)) continue;
      relocation.attributes = relocation.attributes.with("result", "nonnull");
    }
    edits++;
  }
  return edits;
}

function isBeside(a: CallInstruction, b: CallInstruction): boolean {
  return a.parent === b.parent && a.operands[0] === b.operands[0] && a.type === b.type;
}

/** An alloca in the list is a root by itself, with no relocation. */
function compactLiveList(statepoint: Statepoint): number {
  const old = bundleValuesOf(statepoint, "gc-live");
  const relocations = relocationsOf(statepoint).map((call) => ({ call, pointers: pointersOf(call, statepoint) }));
  const named = new Set(relocations.flatMap(({ pointers }) => pointers));
  const isNeeded = (value: Value): boolean => named.has(value) || isAlloca(value);
  const values = [...new Set(old.filter(isNeeded))];
  if (sameItems(values, old)) return 0;
  const indices = new Map(values.map((value, index) => [value, constantInt(value.type.context.i32, index)]));
  for (const { call, pointers } of relocations)
    for (const [side, pointer] of pointers.entries()) call.setOperand(1 + side, indices.get(pointer)!);
  const others = statepoint.bundles.filter(({ tag }) => tag !== "gc-live");
  statepoint.bundles = values.length > 0 ? [...others, { tag: "gc-live", values }] : others;
  return 1;
}
