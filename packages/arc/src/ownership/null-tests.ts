/** Which pointers are known to be null. */
import { hasExactDefinition, intrinsicOf } from "@wyrm/analyses";
import {
  type Argument,
  type BasicBlock,
  type GlobalUser,
  type Instruction,
  isCall,
  isConstant,
  isZero,
  type Value,
} from "@wyrm/ir-core";
import { operationOf } from "../model/operations.ts";

const MOST_PARTS = 16;

/** The integer that another is nonzero with (true) or against (false), as in the steps from C's `!` to a branch. */
function sourceOfTruth(value: Value): [Value, boolean] | null {
  if (value.kind !== "instruction") return null;
  const [first, second] = value.operands as [Value, Value];
  switch (value.opcode) {
    case "xor":
      return isBit(value) && second.kind === "int" ? [first, isZero(second)] : null;
    case "icmp":
      return second.kind === "int" && isZero(second) && ["eq", "ne"].includes(value.predicate)
        ? [first, value.predicate === "ne"]
        : null;
    case "trunc":
      return first.kind === "instruction" && first.opcode === "zext" && isBit(first.value) ? [first, true] : null;
    default:
      return ["zext", "sext", "freeze"].includes(value.opcode) || intrinsicOf(value) === "llvm.expect"
        ? [first, true]
        : null;
  }
}

function isBit({ type }: Value): boolean {
  return type.kind === "integer" && type.bits === 1;
}

/** A condition with its negations and conversions taken off, and the outcome of it that `outcome` stands for. */
export function withoutNegation(condition: Value, outcome: boolean): [Value, boolean] {
  let result: [Value, boolean] = [condition, outcome];
  for (let steps = 0, source = sourceOfTruth(condition); source !== null && steps < MOST_PARTS; steps++) {
    result = [source[0], result[1] === source[1]];
    source = sourceOfTruth(source[0]);
  }
  return result;
}

/** Whether a value is `null`, or `undef` or `poison`, which may be taken for it. */
export function isNull(value: Value): boolean {
  return isConstant(value) && (value.kind === "undef" || value.kind === "poison" || isZero(value));
}

/**
 * Whether a value is an unused parameter that every caller gives null, or the unused result of a function that returns
 * only null. An optimiser that sees as much puts null in all its uses, its consumers included.
 */
export function isFoldedNull(value: Argument | Instruction): boolean {
  if (value.useCount > 0) return false;
  if (value.kind === "argument") {
    const { parent: fn, index } = value;
    const passesNull = (user: GlobalUser): boolean =>
      "opcode" in user &&
      isCall(user) &&
      user.calledFunction === fn &&
      !user.arguments.includes(fn) &&
      isNull(user.operands[index]!);
    return fn.hasLocalLinkage && fn.users.length > 0 && fn.users.every(passesNull);
  }
  const callee = isCall(value) ? value.calledFunction : null;
  if (callee === null || !hasExactDefinition(callee) || operationOf(value) !== null) return false;
  return callee.blocks.every(({ terminator }) => terminator!.opcode !== "ret" || isNull(terminator!.operands[0]!));
}

/** The pointers that must be null if `condition` has this outcome. */
export function nullsIf(condition: Value, outcome: boolean): Value[] {
  const nulls: Value[] = [];
  const parts = [withoutNegation(condition, outcome)];
  for (const [part, truth] of parts) {
    if (part.kind !== "instruction" || parts.length > MOST_PARTS) continue;
    const both = (a: Value, b: Value): void => void parts.push(withoutNegation(a, truth), withoutNegation(b, truth));
    if (part.opcode === "icmp") {
      if (part.predicate !== (truth ? "eq" : "ne") || part.left.type.kind !== "pointer") continue;
      if (part.right.kind === "zero") nulls.push(part.left);
      else if (part.left.kind === "zero") nulls.push(part.right);
    } else if (part.opcode === (truth ? "and" : "or")) {
      both(part.operands[0]!, part.operands[1]!);
    } else if (part.opcode === "select") {
      const [shortCut, rest] = truth ? [part.ifFalse, part.ifTrue] : [part.ifTrue, part.ifFalse];
      if (shortCut.kind === "int" && isZero(shortCut) === truth) both(part.condition, rest);
    }
  }
  return nulls;
}

/** The condition that decides for the edge between two blocks, and its outcome there. */
export function conditionOfEdge({ terminator }: BasicBlock, target: BasicBlock): [Value, boolean] | null {
  if (terminator?.opcode !== "br" || terminator.condition === null) return null;
  const [, ifTrue, ifFalse] = terminator.operands;
  return ifTrue === ifFalse ? null : withoutNegation(terminator.condition, target === ifTrue);
}

/** The pointers that the branch between two blocks shows to be null. */
export function nullsOnEdge(source: BasicBlock, target: BasicBlock): Value[] {
  const test = conditionOfEdge(source, target);
  return test === null ? [] : nullsIf(...test);
}
