/** `select` and `phi`. */
import { isWellDefined } from "@wyrm/analyses";
import { type Instruction, type PhiInstruction, poisonOf, scalarTypeOf, type Value } from "@wyrm/ir-core";
import { isUndefined } from "@wyrm/ir-core/internal";
import { isAllOnes, isZeroInt, madeBy } from "./patterns.ts";

export function simplifySelect(condition: Value, ifTrue: Value, ifFalse: Value): Value | null {
  if (isAllOnes(condition) || ifTrue === ifFalse) return ifTrue;
  if (isZeroInt(condition) || isUndefined(condition)) return ifFalse;
  if (mayStandFor(ifTrue, ifFalse)) return ifTrue;
  if (mayStandFor(ifFalse, ifTrue)) return ifFalse;
  if (condition.type === ifTrue.type) {
    const followsTrue = ifTrue === condition || isAllOnes(ifTrue);
    if (followsTrue && (ifFalse === condition || isZeroInt(ifFalse))) return condition;
    if (ifTrue === condition && isAllOnes(ifFalse)) return ifFalse;
    if (ifFalse === condition && isZeroInt(ifTrue)) return ifTrue;
  }
  // Equal pointers may belong to different objects, so only integers can take each other's place.
  const compare = madeBy(condition, "icmp");
  if (compare === null || scalarTypeOf(ifTrue.type).kind !== "integer") return null;
  const { left, right, predicate } = compare;
  if (!(left === ifTrue && right === ifFalse) && !(left === ifFalse && right === ifTrue)) return null;
  return predicate === "eq" ? ifFalse : predicate === "ne" ? ifTrue : null;
}

/** Poison may become anything, and `undef` anything but poison. */
function mayStandFor(value: Value, other: Value): boolean {
  return other.kind === "poison" || (other.kind === "undef" && isWellDefined(value));
}

/** Whether a definition is sure to be available throughout the block of a phi. */
export type Dominance = (definition: Instruction, phi: PhiInstruction) => boolean;

const isInEntry: Dominance = ({ parent, isTerminator }) => !isTerminator && parent === parent?.parent?.entry;

/** The one value that a phi takes, apart from itself, `undef` and poison. */
export function simplifyPhi(phi: PhiInstruction, operands: readonly Value[], dominates = isInEntry): Value | null {
  let common: Value | null = null;
  let gap: Value | null = null;
  for (let index = 0; index < operands.length; index += 2) {
    const input = operands[index]!;
    if (input === phi || input === common) continue;
    if (input.kind === "undef") gap = input;
    else if (input.kind === "poison") gap ??= input;
    else if (common === null) common = input;
    else return null;
  }
  if (common === null) return gap ?? poisonOf(phi.type);
  // What arrives on every edge dominates the block. A value of the block itself is from the last time round.
  if (common.kind === "instruction" && (common.parent === phi.parent || (gap !== null && !dominates(common, phi)))) {
    return null;
  }
  return gap === null || mayStandFor(common, gap) ? common : null;
}
