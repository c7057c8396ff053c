/** Which pointers a condition shows to be null. */
import { type BasicBlock, isConstant, isZero, type Value } from "@wyrm/ir-core";

const MOST_PARTS = 16;

/** A condition with its negations taken off, and the outcome of it that `outcome` stands for. */
export function withoutNegation(condition: Value, outcome: boolean): [Value, boolean] {
  if (condition.kind !== "instruction" || condition.opcode !== "xor") return [condition, outcome];
  const { left, right } = condition;
  return right.kind === "int" ? [left, outcome === isZero(right)] : [condition, outcome];
}

/** Whether a value is `null`, or `undef` or `poison`, which may be taken for it. */
export function isNull(value: Value): boolean {
  return isConstant(value) && (value.kind === "undef" || value.kind === "poison" || isZero(value));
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
