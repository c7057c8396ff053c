/** A pointer to a struct or an array leads to its first member by a `getelementptr` of zeros, as front ends write it. */
import { type Constant, constantInt, type Type } from "@wyrm/ir-core";
import { isSized } from "@wyrm/ir-core/internal";

const DEEPEST = 12;

function firstMemberOf(type: Type): Type | null {
  return type.kind === "array" ? type.element : type.kind === "struct" ? (type.fields[0] ?? null) : null;
}

/** The indices that lead from a pointer of one type to one of another; null if it takes a cast. */
export function zeroIndices(from: Type, to: Type): Constant[] | null {
  if (from.kind !== "pointer" || to.kind !== "pointer") return null;
  let member = from.pointee;
  let depth = 0;
  for (; member !== null && member !== to.pointee && depth < DEEPEST; depth++) member = firstMemberOf(member);
  if (member !== to.pointee || !isSized(from.pointee!)) return null;
  return new Array(depth + 1).fill(constantInt(from.context.i32, 0));
}

/** The pointer that lies at the very address in `pointer`, if it can stand for a value of `type`. Otherwise `type`. */
export function slotTypeAt(pointer: Type, type: Type): Type {
  if (type.kind !== "pointer" || pointer.kind !== "pointer") return type;
  let member = pointer.pointee;
  for (let depth = 0; member !== null && depth <= DEEPEST; depth++, member = firstMemberOf(member)) {
    if (member.kind === "pointer") return member.addressSpace === type.addressSpace ? member : type;
  }
  return type;
}
