/**
 * A slot stands for one pointer whose pointee is to be found: a value, a parameter, a result or a field. All the
 * elements of an array or a vector share one. A slot is bound to a shape, which is a type with opaque pointers, and to
 * the inner slots of the pointers in that type. So `i32**` is a slot bound to `ptr` and to a slot bound to `i32`.
 */
import type { Context, StructType, Type } from "@wyrm/ir-core";

/** The slot of every pointer that must be `i8*`. */
export const BYTES = 0;

/** How a slot came by its shape. */
export const UNBOUND = 0;
/** By a vote. */
export const CHOSEN = 1;
/** By a definition or an attribute, whose meaning depends on it. */
export const FIXED = 2;
/** It is `i8*` because it serves any type, and so says nothing about the pointers that meet it. */
export const GENERIC = 3;

/** Whether a type is a pointer, or an array or vector of them. The pointers in a struct have the struct's slots. */
export function hasSlot(type: Type): boolean {
  let element = type;
  while (element.kind === "array" || element.kind === "vector") element = element.element;
  return element.kind === "pointer";
}

/** What inference knows of a type. */
export class Shape {
  readonly type: Type;
  /** How many inner slots it takes. A function has one for its result, then one for each parameter. */
  readonly width: number;
  /** The slot of a struct's first field, which those of the others follow; -1 until it is needed. */
  fieldSlots = -1;
  /** The member at its start; undefined until it is needed. */
  first: Shape | null | undefined = undefined;

  constructor(type: Type) {
    this.type = type;
    if (type.kind !== "function") this.width = hasSlot(type) ? 1 : 0;
    else this.width = hasSlot(type.result) || type.parameters.some(hasSlot) ? 1 + type.parameters.length : 0;
  }
}

/** A copy of an array that has twice the room. */
export function doubled(array: Int32Array): Int32Array {
  const larger = new Int32Array(array.length * 2);
  larger.set(array);
  return larger;
}

export class Slots {
  readonly byte: Shape;
  /** By slot: its shape, or null. */
  readonly shapes: (Shape | null)[] = [];
  /** By slot: the first of its inner slots. */
  inners: Int32Array = new Int32Array(64);
  states: Int32Array = new Int32Array(64);
  /** By slot: the slot that it was merged into, or 0. */
  private heirs: Int32Array = new Int32Array(64);
  private readonly shapesByType = new Map<Type, Shape>();

  constructor(context: Context) {
    this.byte = this.shapeOf(context.i8);
    this.makeGeneric(this.add(1));
  }

  get count(): number {
    return this.shapes.length;
  }

  /** Makes `count` slots in a row, and gives the first. */
  add(count: number): number {
    const first = this.shapes.length;
    for (let i = 0; i < count; i++) this.shapes.push(null);
    while (this.shapes.length > this.states.length) {
      this.inners = doubled(this.inners);
      this.states = doubled(this.states);
      this.heirs = doubled(this.heirs);
    }
    return first;
  }

  shapeOf(type: Type): Shape {
    let shape = this.shapesByType.get(type);
    if (shape === undefined) {
      shape = new Shape(type);
      this.shapesByType.set(type, shape);
    }
    return shape;
  }

  literalStructs(): Type[] {
    return [...this.shapesByType.keys()].filter((type) => type.kind === "struct" && type.isLiteral);
  }

  /** A field has one slot for the whole module, in a literal struct too. So no struct ever needs a cast. */
  fieldOf(struct: StructType, index: number): number {
    const shape = this.shapeOf(struct);
    if (shape.fieldSlots < 0) shape.fieldSlots = this.add(struct.fields.length);
    return shape.fieldSlots + index;
  }

  /** The member that a `getelementptr` by zeros leads to. */
  firstOf(shape: Shape): Shape | null {
    if (shape.first === undefined) {
      const { type } = shape;
      const first = type.kind === "array" ? type.element : type.kind === "struct" ? type.fields[0] : undefined;
      shape.first = first === undefined ? null : this.shapeOf(first);
    }
    return shape.first;
  }

  /** The inner slot of `firstOf(shape)`, given that of `shape`. */
  innerOfFirst({ type }: Shape, inner: number): number {
    return type.kind === "struct" ? this.fieldOf(type, 0) : inner;
  }

  bind(slot: number, shape: Shape, inner: number, state: number): void {
    this.shapes[slot] = shape;
    this.inners[slot] = inner;
    this.states[slot] = state;
  }

  /** Does nothing to a slot that is bound. */
  makeGeneric(slot: number): void {
    if (this.states[slot] === UNBOUND) this.bind(slot, this.byte, BYTES, GENERIC);
  }

  merge(slot: number, heir: number): void {
    this.heirs[slot] = heir;
  }

  /** The slot that stands for this one. */
  find(slot: number): number {
    const { heirs } = this;
    let at = slot;
    for (let heir = heirs[at]!; heir !== 0; heir = heirs[at]!) {
      const next = heirs[heir] || heir;
      heirs[at] = next;
      at = next;
    }
    return at;
  }
}
