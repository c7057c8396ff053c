/** `and`, `or` and `xor`. */
import type { BinaryInstruction, Value } from "@wyrm/ir-core";
import {
  commonOperandOf,
  hasOneUse,
  invertedIn,
  is,
  isExtension,
  isInteger,
  unextended,
  withConstant,
} from "../../simplify/patterns.ts";
import { floatInverseOf, inverseOf } from "./predicates.ts";
import type { Family, Rewriter } from "./rewriter.ts";

/** Folds a `not` into what it inverts. */
function absorbNot(not: BinaryInstruction, edit: Rewriter): Value | null {
  const value = invertedIn(not);
  if (value === null || !hasOneUse(value)) return null;
  if (is(value, "icmp")) return edit.icmp(inverseOf(value.predicate), value.left, value.right);
  if (is(value, "fcmp")) return edit.fcmp(floatInverseOf(value.predicate), value.left, value.right, value.flags);
  if (is(value, "sub") && value.left.kind === "int") return edit.binary("add", value.right, ~value.left.signed);
  const sum = withConstant(value, "add");
  return sum && edit.binary("sub", ~sum.right.signed, sum.left);
}

/** `~a & ~b` is `~(a | b)`. */
function applyDeMorgan({ opcode, left, right }: BinaryInstruction, edit: Rewriter): Value | null {
  const [a, b] = [invertedIn(left), invertedIn(right)];
  if (a === null || b === null || !hasOneUse(left) || !hasOneUse(right)) return null;
  return edit.not(edit.binary(opcode === "and" ? "or" : "and", a, b));
}

/** `(x & a) | (x & b)` is `x & (a | b)`. */
function factorOut({ opcode, left, right }: BinaryInstruction, edit: Rewriter): Value | null {
  const inner = opcode === "and" ? "or" : "and";
  const common = is(left, inner) && is(right, inner) ? commonOperandOf(left, right) : null;
  if (common === null) return null;
  const [x, a, b] = common;
  const pays = (a.kind === "int" && b.kind === "int") || (hasOneUse(left) && hasOneUse(right));
  return pays ? edit.binary(inner, x, edit.binary(opcode, a, b)) : null;
}

/** `zext a & zext b` is `zext (a & b)`, which turns C's arithmetic on truth values into `i1`. */
function beforeExtension({ opcode, left, right, type }: BinaryInstruction, edit: Rewriter): Value | null {
  if (!isExtension(left) || !(hasOneUse(left) || hasOneUse(right))) return null;
  const narrow = left.value.type;
  const isMask = opcode === "and" && left.opcode === "zext" && right.kind === "int";
  const other = isMask ? edit.cast("trunc", right, narrow) : unextended(right, left.opcode, narrow);
  return other && edit.cast(left.opcode, edit.binary(opcode, left.value, other), type);
}

export const logic: Family = {
  statistic: "bitwise operations rewritten",
  accepts: isInteger,
  rules: {
    and: [applyDeMorgan, factorOut, beforeExtension],
    or: [applyDeMorgan, factorOut, beforeExtension],
    xor: [absorbNot, factorOut, beforeExtension],
  },
};
