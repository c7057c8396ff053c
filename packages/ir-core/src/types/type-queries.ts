import type { Type } from "./types.ts";

/** A vector's element type, or the type itself. */
export function scalarTypeOf(type: Type): Type {
  return type.kind === "vector" ? type.element : type;
}

/** `scalar` in the shape of `shape`: a vector of the same length if `shape` is a vector. */
export function shapedLike(shape: Type, scalar: Type): Type {
  return shape.kind === "vector" ? shape.context.vectorType(scalar, shape.length, shape.isScalable) : scalar;
}

/** Whether both are scalars, or vectors with the same number of elements. */
export function haveOneShape(a: Type, b: Type): boolean {
  if (a.kind !== "vector" || b.kind !== "vector") return a.kind !== "vector" && b.kind !== "vector";
  return a.length === b.length && a.isScalable === b.isScalable;
}

/** The type of a struct's field or of an array's or vector's element; null if there is none at `index`. */
export function memberTypeOf(type: Type, index: number): Type | null {
  if (type.kind === "struct") return type.fields[index] ?? null;
  return (type.kind === "array" || type.kind === "vector") && index < type.length ? type.element : null;
}

/** The type that `extractvalue` finds at `indices`; null if they do not fit. */
export function extractedTypeOf(aggregate: Type, indices: readonly number[]): Type | null {
  let type: Type | null = aggregate;
  for (const index of indices) type = type === null || type.kind === "vector" ? null : memberTypeOf(type, index);
  return type;
}

/** The types directly inside a type, the fields of a named struct included. */
export function partsOf(type: Type): readonly Type[] {
  switch (type.kind) {
    case "pointer":
      return type.pointee === null ? [] : [type.pointee];
    case "array":
    case "vector":
      return [type.element];
    case "struct":
      return type.fields;
    case "function":
      return [type.result, ...type.parameters];
    case "target":
      return type.typeParameters;
    default:
      return [];
  }
}

/** The same type with `map` applied to each type directly inside. An identified struct stays as it is. */
export function mapParts(type: Type, map: (part: Type) => Type): Type {
  const { context } = type;
  const each = (parts: readonly Type[]): Type[] => parts.map((part) => map(part));
  switch (type.kind) {
    case "pointer":
      return type.pointee === null ? type : context.typedPointerType(map(type.pointee), type.addressSpace);
    case "array":
      return context.arrayType(map(type.element), type.exactLength);
    case "vector":
      return shapedLike(type, map(type.element));
    case "struct":
      return type.isLiteral ? context.structType(each(type.fields), type.isPacked) : type;
    case "function":
      return context.functionType(map(type.result), each(type.parameters), type.isVariadic);
    case "target":
      return context.targetType(type.name, each(type.typeParameters), type.integerParameters);
    default:
      return type;
  }
}

/** Whether a type, spelled out, is short enough to read. Named structs count as one part. */
export function isSmallType(type: Type): boolean {
  return type.depth <= 16 && type.partCount <= 512;
}

/** What tells a type from others with the same parts. */
export function headOf(type: Type): string {
  switch (type.kind) {
    case "pointer":
      return `pointer ${type.addressSpace}`;
    case "array":
      return `array ${type.exactLength}`;
    case "vector":
      return `vector ${type.length} ${type.isScalable}`;
    case "struct":
      return `struct ${type.isPacked}`;
    case "function":
      return `function ${type.isVariadic}`;
    default:
      return `#${type.serial}`;
  }
}
