/**
 * Lets a call write its result where it was going to be copied.
 *
 *   before: call void @make(ptr %temp)        after: call void @make(ptr %result)
 *           memcpy(%result, %temp, 16)
 *
 * The destination is then written earlier, and the callee finds its old bytes where it found undefined ones. That is
 * sound if the callee does not keep the address, and nothing can look at the destination from the call to the copy.
 */
import {
  type AliasAnalysis,
  alwaysContinues,
  constantOffsetOf,
  destinationOf,
  dominators,
  factsOf,
  knownAlignOf,
  type Location,
  mayBeCaptured,
  sourceOf,
} from "@wyrm/analyses";
import {
  ANY_READ,
  effectsOn,
  hasArgumentAttribute,
  hasCallAttribute,
  isAlloca,
  objectSizeOf,
  statedEffectsOf,
} from "@wyrm/analyses/internal";
import type { AllocaInstruction, AnalysisCache, CallInstruction, Instruction, Value } from "@wyrm/ir-core";
import { mayUseHeaps } from "@wyrm/ir-core/internal";
import { isLifetimeMarker } from "../../edits/accesses.ts";
import { beginsLifeOf, type WriteFinder } from "../../edits/write-finder.ts";

/** A temporary with more uses is taken to have other purposes. */
const MAX_USES = 16;
/** What they say of the temporary need not hold of the destination. */
const ALIAS_METADATA = ["tbaa", "tbaa.struct", "alias.scope", "noalias", "invariant.group", "llvm.access.group"];

/** `call` is the last write to the source of `copy`. True if it was changed, and then `copy` must be erased. */
export function fillInPlace(
  call: CallInstruction,
  copy: CallInstruction,
  aliases: AliasAnalysis,
  finder: WriteFinder,
  analyses: AnalysisCache,
): boolean {
  const fn = copy.function!;
  // The callee may tag its stores with the temporary's heap, which need not be the destination's.
  if (mayUseHeaps(fn.module)) return false;
  const layout = fn.module.dataLayout;
  const { pointer: temporary, size } = sourceOf(copy)!;
  const destination = { ...destinationOf(copy)!, access: null };
  const { pointer } = destination;
  if (call.parent !== copy.parent || !isAlloca(temporary) || pointer.type !== temporary.type) return false;
  if (size === null || size !== objectSizeOf(temporary, layout) || !servesOnly(temporary, call, copy)) return false;
  // In a loop it might still hold what the call wrote last time.
  const whole = { pointer: temporary, size, access: null };
  if (!beginsLifeOf(temporary, finder.lastWrite(call, whole, temporary))) return false;

  const { base, offset } = constantOffsetOf(pointer, layout);
  if (offset < 0n || Number(offset) + size > writableBytesOf(base)) return false;
  if (!isHiddenUntil(copy, call, destination, base, aliases)) return false;
  if (isNeverRead(base) && aliases.mayRead(call, whole)) return false;
  const align = temporary.align || layout.preferredAlign(temporary.allocatedType);
  const isAligned = knownAlignOf(pointer, layout) >= align;
  if (!isAligned && !(isAlloca(base) && Number(offset) % align === 0)) return false;
  const isAvailable = (value: Value): boolean =>
    analyses.get(dominators, fn).dominatesUse(value, { user: call, index: 0 });
  if (!isAvailable(pointer)) {
    if (pointer.kind !== "instruction" || pointer.opcode !== "getelementptr") return false;
    if (!pointer.operands.every(isAvailable)) return false;
    pointer.insertBefore(call);
  }

  if (!isAligned && isAlloca(base)) base.align = Math.max(base.align, align);
  for (const { user, index } of temporary.uses) if (user === call) call.setOperand(index, pointer);
  for (const kind of ALIAS_METADATA) call.setMetadata(kind, null);
  return true;
}

function servesOnly(temporary: AllocaInstruction, call: CallInstruction, copy: CallInstruction): boolean {
  if (temporary.useCount > MAX_USES || temporary.isInAlloca || temporary.isSwiftError) return false;
  if (call.calledFunction?.isIntrinsic || mayBeCaptured(temporary)) return false;
  return temporary.uses.every(({ user, index }) =>
    user === call
      ? index < call.argumentCount && !hasArgumentAttribute(call, index, "byval")
      : user === copy || isLifetimeMarker(user),
  );
}

/** How many bytes of an object may be written at any time, with no other thread having a claim to them. */
function writableBytesOf(object: Value): number {
  if (isAlloca(object)) return objectSizeOf(object, object.function!.module.dataLayout) ?? 0;
  if (object.kind !== "argument") return 0;
  const { attributes } = object;
  const isWritable = attributes.has("byval") || (attributes.has("noalias") && attributes.has("writable"));
  return isWritable ? factsOf(object).dereferenceable : 0;
}

/** Whether it is an argument that the function has promised its callers not to read. */
function isNeverRead(object: Value): boolean {
  if (object.kind !== "argument" || object.attributes.has("byval")) return false;
  return object.attributes.has("writeonly") || (statedEffectsOf(object.parent) & effectsOn("argmem") & ANY_READ) === 0;
}

/** Whether nothing from `call` up to `copy` can look at the destination or change it. */
function isHiddenUntil(
  copy: Instruction,
  call: CallInstruction,
  destination: Location,
  base: Value,
  aliases: AliasAnalysis,
): boolean {
  // Another thread might be reading it until the callee synchronises.
  if (!hasCallAttribute(call, "nosync") && !aliases.isPrivate(base, call)) return false;
  const isOwn = base.kind !== "argument" || base.attributes.has("byval") || base.attributes.has("dead_on_unwind");
  for (let at: Instruction = call; at !== copy; at = at.next!) {
    if (aliases.mayRead(at, destination) || aliases.mayModify(at, destination)) return false;
    if (!isOwn && !alwaysContinues(at)) return false;
  }
  return true;
}
