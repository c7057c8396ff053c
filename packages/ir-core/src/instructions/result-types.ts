/** Result types that follow from operands, for readers, the builder and the verifier alike. */
import { invalid } from "../errors.ts";
import { extractedTypeOf, scalarTypeOf, shapedLike } from "../types/type-queries.ts";
import type { Type } from "../types/types.ts";
import type { Value } from "../values.ts";

/** The type that a `getelementptr` arrives at. `operands` are the pointer and the indices. */
export function indexedTypeOf(sourceType: Type, operands: readonly Value[]): Type {
  let type = sourceType;
  for (let i = 2; i < operands.length; i++) {
    if (type.kind === "array" || type.kind === "vector") {
      type = type.element;
    } else if (type.kind === "struct") {
      const field = type.fields[fieldNumberOf(operands[i]!)];
      if (field === undefined)
        throw invalid(`index ${i} of getelementptr must be an i32 constant naming a field of ${type}`);
      type = field;
    } else {
      throw invalid(`index ${i} of getelementptr steps into ${type}, which has no members`);
    }
  }
  return type;
}

/** The field that a struct index selects, or -1 if it is not a constant `i32` or a vector of equal ones. */
export function fieldNumberOf(index: Value): number {
  if (scalarTypeOf(index.type) !== index.type.context.i32) return -1;
  const scalar = index.kind === "splat" ? index.element : index;
  return scalar.kind === "zero" ? 0 : scalar.kind === "int" ? (scalar.compact as number) : -1;
}

/** The result of a `getelementptr`: a pointer, or a vector of them if any operand is a vector. */
export function gepResultTypeOf(sourceType: Type, operands: readonly Value[]): Type {
  let shape = operands[0]!.type;
  const pointer = scalarTypeOf(shape);
  if (pointer.kind !== "pointer") throw invalid(`getelementptr needs a pointer, not ${shape}`);
  for (let i = 1; i < operands.length; i++) {
    const { type } = operands[i]!;
    if (type.kind === "integer") continue;
    if (type.kind !== "vector" || type.element.kind !== "integer") {
      throw invalid(`index ${i} of getelementptr must be an integer, not ${type}`);
    }
    if (shape.kind === "vector" && (shape.length !== type.length || shape.isScalable !== type.isScalable)) {
      throw invalid("the vector operands of getelementptr differ in length");
    }
    shape = type;
  }
  const indexed = indexedTypeOf(sourceType, operands);
  const { context, pointee, addressSpace } = pointer;
  return shapedLike(shape, pointee === null ? pointer : context.typedPointerType(indexed, addressSpace));
}

/** The result of comparing two values of `type`. */
export function compareResultTypeOf(type: Type): Type {
  return shapedLike(type, type.context.i1);
}

/** The result of `extractelement`. */
export function elementTypeOf(vector: Type): Type {
  if (vector.kind !== "vector") throw invalid(`expected a vector, found a value of type ${vector}`);
  return vector.element;
}

/** The result of `shufflevector`. */
export function shuffleResultTypeOf(vector: Type, mask: Type): Type {
  if (mask.kind !== "vector") throw invalid(`the mask of shufflevector must be a vector, not ${mask}`);
  return shapedLike(mask, elementTypeOf(vector));
}

/** The result of `extractvalue`. */
export function pathTypeOf(aggregate: Type, path: readonly number[]): Type {
  const type = path.length === 0 ? null : extractedTypeOf(aggregate, path);
  if (type === null) throw invalid(`${aggregate} has no member at [${path.join(", ")}]`);
  return type;
}
