/** How a value of each IR type is held in machine values, and how it lies in memory. */
import type { DataLayout, Type, VectorType } from "@wyrm/ir-core";
import type { Target } from "../low/target.ts";
import { bitsOf, integerHolding, type LowType, Ty, vectorOf } from "../low/types.ts";
import { limbCountOf } from "./int.ts";
import { type Format, formats, partTypesOf } from "./real.ts";
import { unsupported } from "./unsupported.ts";

/**
 * - `integer`: as `Int` describes. A pointer is one too.
 * - `float`: as `Real` describes.
 * - `packed`: a vector in 128-bit pieces. The lanes past its end hold anything.
 * - `mask`: a vector of `i1`, held like a packed one whose lanes are all ones or zero.
 * - `lanes`: any other vector, as the parts of each element in turn.
 * - `aggregate`: the parts of each member in turn. `void` and `token` are empty ones.
 */
export type ShapeKind = "integer" | "float" | "packed" | "mask" | "lanes" | "aggregate";

/** A value of more parts than this would take gigabytes to compile. */
const MAX_PARTS = 1 << 20;

export class Shape {
  readonly type: Type;
  readonly kind: ShapeKind;
  readonly parts: readonly LowType[];
  /** The type of its one part, if the machine's own operations, loads and stores fit it exactly; otherwise `Void`. */
  native: LowType = Ty.Void;
  /** For a scalar, its width in registers. */
  bits = 0;
  /** For a scalar or vector, its width in memory. */
  memoryBits = 0;
  format: Format | null = null;
  /** For a vector or an array. */
  element: Shape | null = null;
  /** How many elements or fields it has. */
  length = 0;
  /** For a struct: each field, and where its parts start. */
  fields: readonly Shape[] = [];
  fieldStarts: readonly number[] = [];
  /** Kept by `passedTypes`. */
  passed: readonly LowType[] | null = null;

  constructor(type: Type, kind: ShapeKind, parts: readonly LowType[]) {
    this.type = type;
    this.kind = kind;
    this.parts = parts;
  }

  get isVector(): boolean {
    return this.element !== null && this.kind !== "aggregate";
  }

  /** A vector's element, or itself. */
  get scalar(): Shape {
    return this.isVector ? this.element! : this;
  }

  member(index: number): Shape {
    return this.element ?? this.fields[index]!;
  }

  /** Where a member's parts start, in an aggregate or a vector of separate lanes. */
  startOf(index: number): number {
    return this.element === null ? this.fieldStarts[index]! : index * this.element.parts.length;
  }
}

function repeated(parts: readonly LowType[], count: number, type: Type): LowType[] {
  if (parts.length * count > MAX_PARTS) unsupported(`a value as large as ${type}`);
  return Array.from({ length: parts.length * count }, (_, i) => parts[i % parts.length]!);
}

const CACHE_SIZE = 256;

/** The shapes and sizes of one module's types. */
export class Shapes {
  readonly layout: DataLayout;
  private readonly target: Target;
  private readonly shapes = new Map<Type, Shape>();
  /** In front of the map, by the low bits of a type's serial: nearly every instruction asks for a shape. */
  private readonly recent = new Array<Shape | null>(CACHE_SIZE).fill(null);
  private readonly sizes = new Map<Type, number>();

  constructor(layout: DataLayout, target: Target) {
    this.layout = layout;
    this.target = target;
  }

  of(type: Type): Shape {
    const at = type.serial & (CACHE_SIZE - 1);
    const recent = this.recent[at]!;
    if (recent !== null && recent.type === type) return recent;
    let shape = this.shapes.get(type);
    if (shape === undefined) {
      shape = this.create(type);
      this.shapes.set(type, shape);
    }
    this.recent[at] = shape;
    return shape;
  }

  /** The distance between the elements of an array. */
  sizeOf(type: Type): number {
    let size = this.sizes.get(type);
    if (size === undefined) {
      if (isScalable(type)) unsupported(`the scalable vector type ${type}`);
      size = this.layout.allocSize(type);
      this.sizes.set(type, size);
    }
    return size;
  }

  /** Where a member of an aggregate lies in memory. */
  offsetOf({ type }: Shape, index: number): number {
    if (type.kind === "array") return index * this.sizeOf(type.element);
    return type.kind === "struct" ? this.layout.structLayout(type).offsets[index]! : 0;
  }

  private create(type: Type): Shape {
    const { target } = this;
    switch (type.kind) {
      case "integer":
        return integerShape(type, type.bits, type.bits);
      case "pointer": {
        const { addressSpace } = type;
        const [bits, memoryBits] = [bitsOf(target.pointerType), this.layout.pointerBits(addressSpace)];
        if (target.specialAddressSpaces.includes(addressSpace)) unsupported(`address space ${addressSpace}`);
        if (memoryBits > bits) unsupported(`a pointer of ${memoryBits} bits, in address space ${addressSpace},`);
        return integerShape(type, bits, memoryBits);
      }
      case "float": {
        if (type.format === "ppc_fp128" || (type.format === "x86_fp80" && !target.hasF80)) break;
        const format = formats[type.format];
        const shape = new Shape(type, "float", partTypesOf(format, target));
        shape.format = format;
        shape.bits = shape.memoryBits = format.bits;
        if (format.bits > 16 && format.bits < 128) shape.native = format.type;
        return shape;
      }
      case "vector":
        return this.vectorShape(type);
      case "array": {
        const element = this.of(type.element);
        const shape = new Shape(type, "aggregate", repeated(element.parts, type.length, type));
        shape.element = element;
        shape.length = shape.parts.length === 0 ? 0 : type.length;
        return shape;
      }
      case "struct":
        return this.structShape(type, type.fields);
      case "void":
      case "token":
        return this.structShape(type, []);
    }
    return unsupported(`the type ${type}`);
  }

  private structShape(type: Type, fieldTypes: readonly Type[]): Shape {
    const fields = fieldTypes.map((field) => this.of(field));
    let count = 0;
    const starts = fields.map(({ parts }) => {
      count += parts.length;
      return count - parts.length;
    });
    if (count > MAX_PARTS) unsupported(`a value as large as ${type}`);
    const shape = new Shape(
      type,
      "aggregate",
      fields.flatMap(({ parts }) => parts),
    );
    shape.fields = fields;
    shape.fieldStarts = starts;
    shape.length = fields.length;
    return shape;
  }

  private vectorShape(type: VectorType): Shape {
    if (type.isScalable) unsupported(`the scalable vector type ${type}`);
    const element = this.of(type.element);
    const { length } = type;
    const isMask = element.bits === 1;
    const lane = isMask ? integerHolding(128 / 2 ** Math.ceil(Math.log2(length))) : element.native;
    const shape =
      this.target.hasVectors && length > 1 && lane !== Ty.Void && lane !== Ty.F80
        ? new Shape(
            type,
            isMask ? "mask" : "packed",
            repeated([vectorOf(lane)], Math.ceil((length * bitsOf(lane)) / 128), type),
          )
        : new Shape(type, "lanes", repeated(element.parts, length, type));
    shape.element = element;
    shape.length = length;
    shape.memoryBits = length * element.memoryBits;
    return shape;
  }
}

function integerShape(type: Type, bits: number, memoryBits: number): Shape {
  const part = integerHolding(bits);
  const shape = new Shape(type, "integer", repeated([part], limbCountOf(bits), type));
  shape.bits = bits;
  shape.memoryBits = memoryBits;
  if (bits === bitsOf(part) && bits === memoryBits) shape.native = part;
  return shape;
}

/** A struct with a scalable vector in it has nothing else. */
function isScalable(type: Type): boolean {
  let inner: Type | undefined = type;
  while (inner?.kind === "array" || inner?.kind === "struct")
    inner = inner.kind === "array" ? inner.element : inner.fields[0];
  return inner?.kind === "vector" && inner.isScalable;
}
