/**
 * Replaces `noalias` on a `load` or an `inttoptr` by an alias scope.
 *
 *   before: %q = load noalias ptr, ptr %slot        after: %q = load ptr, ptr %slot
 *           store i32 1, ptr %q                            call void @llvm.experimental.noalias.scope.decl(metadata !S)
 *           %v = load i32, ptr %p                          store i32 1, ptr %q, !alias.scope !S
 *                                                          %v = load i32, ptr %p, !noalias !S
 *
 * The attribute speaks of all that runs from the instruction to the function's end, so inlining the function or moving
 * any access could make it false. A scope names the accesses, and stays true. Inside a cycle the attribute is dropped.
 * Cost: nothing in a module without such attributes; otherwise a walk of the function for each, up to a limit.
 */
import { dominators } from "@wyrm/analyses";
import { returnsTwice } from "@wyrm/analyses/internal";
import type { FunctionPass, Instruction, IrFunction, PassContext } from "@wyrm/ir-core";
import { attributedValuesIn, valueName } from "@wyrm/ir-core/internal";
import { blocksAfter, imposeRestriction, MAX_RESTRICTIONS, restrictionOf } from "../edits/restrictions.ts";
import { selfReferring } from "../edits/scopes.ts";
import { dropValueAttributes } from "../edits/value-attributes.ts";

export const expandNoAlias: FunctionPass = {
  name: "expand-noalias",
  unit: "function",
  run: (fn, context) => (expandIn(fn, context) ? "instructions" : "none"),
};

/** The pass for one that moves, merges or removes accesses, and so must not meet the attribute. */
export function afterExpansion(pass: FunctionPass): FunctionPass {
  return {
    ...pass,
    run(fn, context) {
      const hasExpanded = expandIn(fn, context);
      const change = pass.run(fn, context);
      return change === "none" && hasExpanded ? "instructions" : change;
    },
  };
}

/** Says whether there was anything to expand, and then has invalidated the analyses. */
export function expandIn(fn: IrFunction, context: PassContext): boolean {
  const pointers = attributedValuesIn(fn).filter(({ attributes }) => attributes.result.has("noalias"));
  if (pointers.length === 0) return false;
  const domain = selfReferring(fn.module, [fn.name]);
  const isResumed = fn.attributes.fn.has("presplitcoroutine") || [...fn.instructions()].some(returnsTwice);
  for (const [index, pointer] of pointers.entries()) {
    dropValueAttributes(pointer, "noalias");
    const obstacle = isResumed ? "the function may be entered again in its middle" : obstacleTo(pointer, index);
    const restriction = obstacle === null ? restrictionOf(pointer, windowOf(pointer, context)) : null;
    const subject = `noalias on ${valueName(pointer)}`;
    if (restriction === null) {
      context.remark(pointer, () => `dropped ${subject}: ${obstacle ?? "it tells no two accesses apart for certain"}`);
      continue;
    }
    imposeRestriction(restriction, domain, pointer.next!);
    const { based, apart } = restriction;
    context.remark(pointer, () => `${subject} became a scope, with ${based.length} in it and ${apart.length} outside`);
    context.count("noalias attributes made scopes");
  }
  context.analyses.invalidate(fn, "instructions");
  return true;
}

function obstacleTo({ parent }: Instruction, index: number): string | null {
  if (index >= MAX_RESTRICTIONS) return `the function has more than ${MAX_RESTRICTIONS} such pointers`;
  return blocksAfter([parent!]).has(parent!) ? "it is inside a cycle" : null;
}

/** The instructions that it dominates. */
function* windowOf(pointer: Instruction, { analyses }: PassContext): Iterable<Instruction> {
  for (let at = pointer.next; at !== null; at = at.next) yield at;
  const tree = analyses.get(dominators, pointer.function!);
  const blocks = [...tree.children(pointer.parent!)];
  for (const block of blocks) {
    for (const child of tree.children(block)) blocks.push(child);
    yield* block;
  }
}
