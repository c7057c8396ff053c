/** `getelementptr`. Without a data layout, only one that moves nowhere can be folded. */
import type { Constant, ExpressionDetails } from "../constants/constants.ts";
import { constantExpression, constantSplat, isZero, memberOf, poisonOf, undefOf } from "../constants/create.ts";
import { fieldNumberOf } from "../instructions/result-types.ts";
import { shapedLike } from "../types/type-queries.ts";
import type { Type, VectorType } from "../types/types.ts";

export function foldAddress(type: Type, operands: readonly Constant[], details: ExpressionDetails): Constant {
  const base = operands[0]!;
  if (base.kind === "poison") return poisonOf(type);
  if (base.kind === "undef") return undefOf(type);
  const staysPut = operands.every(
    (index, i) => i === 0 || isZero(index) || index.kind === "undef" || index.kind === "poison",
  );
  const hasRange = Boolean(details.inRange) || typeof details.inRangeIndex === "number";
  if (staysPut && (!hasRange || operands.length === 1)) {
    if (base.type === type) return base;
    if (type.kind === "vector" && type.element === base.type) return constantSplat(type, base);
  }
  const shaped = type.kind === "vector" ? shapeIndices(type, details.sourceType!, operands) : operands;
  return constantExpression("getelementptr", type, shaped, details);
}

/** In a vector of addresses, LLVM keeps a field's number as a scalar and every other index as a vector. */
function shapeIndices(shape: VectorType, sourceType: Type, operands: readonly Constant[]): Constant[] {
  let container: Type | null = null;
  return operands.map((index, position) => {
    if (position === 0) return index;
    if (container?.kind === "struct") {
      container = container.fields[fieldNumberOf(index)]!;
      return memberOf(index, 0) ?? index;
    }
    container = container?.kind === "array" || container?.kind === "vector" ? container.element : sourceType;
    return index.type.kind === "vector" ? index : constantSplat(shapedLike(shape, index.type) as VectorType, index);
  });
}
