/**
 * For each type, a type that has under the new data layout the size and the offsets that it had under the old one.
 * Most types are their own. A struct whose fields would move becomes a packed one with explicit padding, an integer
 * that would grow becomes bytes, and a scalar that would shrink is padded.
 */
import type { Constant } from "../constants/constants.ts";
import { constantAggregate, constantBytes, poisonOf, undefOf, zeroOf } from "../constants/create.ts";
import type { DataLayout } from "../data-layout.ts";
import type { Module } from "../module.ts";
import { innermostFirst } from "../types/struct-order.ts";
import type { StructType, Type } from "../types/types.ts";
import { isSized } from "../verifier/type-traits.ts";

interface StructTwin {
  readonly type: StructType;
  /** Where each of the original's fields is in `type`. */
  readonly indices: readonly number[];
}

/** A module's move from one data layout to another. */
export interface LayoutChange {
  readonly module: Module;
  readonly before: DataLayout;
  readonly after: DataLayout;
  /** Throws an error for what cannot keep its layout. `problem` is a clause. */
  refuse(problem: string): never;
}

export class MemoryTypes {
  private readonly change: LayoutChange;
  private readonly module: Module;
  private readonly before: DataLayout;
  private readonly after: DataLayout;
  private readonly verdicts = new Map<StructType, boolean>();
  private readonly twins = new Map<StructType, StructTwin | null>();

  constructor(change: LayoutChange) {
    this.change = change;
    this.module = change.module;
    this.before = change.before;
    this.after = change.after;
  }

  /** Whether it is or holds a scalar or a vector whose size or alignment has changed. */
  isAffected(type: Type): boolean {
    return isSized(type) && this.holdsChanged(type);
  }

  private holdsChanged(type: Type): boolean {
    const { before, after, verdicts } = this;
    if (type.kind === "array") return this.holdsChanged(type.element);
    if (type.kind !== "struct") return before.abiAlign(type) !== after.abiAlign(type) || this.isResized(type);
    if (!verdicts.has(type)) {
      for (const inner of innermostFirst([type], (known) => verdicts.has(known))) {
        verdicts.set(
          inner,
          inner.fields.some((field) => this.holdsChanged(field)),
        );
      }
    }
    return verdicts.get(type)!;
  }

  /** Only pointers, and vectors of them, can change their width. */
  private isResized(type: Type): boolean {
    return this.before.sizeInBits(type) !== this.after.sizeInBits(type);
  }

  of(type: Type): Type {
    if (!this.isAffected(type)) return type;
    const { context } = type;
    if (type.kind === "array") return context.arrayType(this.of(type.element), type.exactLength);
    if (type.kind === "struct") return this.twinOf(type)?.type ?? type;
    if (this.isResized(type)) this.change.refuse(`${type} no longer has the size that it had in memory`);
    const size = this.before.allocSize(type);
    const slack = size - this.after.allocSize(type);
    if (slack < 0) return this.bytes(size);
    return slack === 0 ? type : context.structType([type, this.bytes(slack)], true);
  }

  /** Where field `index` of a struct is in its memory type. */
  fieldIndex(struct: StructType, index: number): number {
    return this.twinOf(struct)?.indices[index] ?? index;
  }

  /** The constant of the memory type that has the same bytes. */
  constantOf(constant: Constant): Constant {
    const { type, kind, operands } = constant;
    const target = this.of(type);
    if (target === type || (target.kind !== "struct" && target.kind !== "array")) return constant;
    if (kind === "zero") return zeroOf(target);
    if (kind === "undef" || kind === "poison") return kind === "undef" ? undefOf(target) : poisonOf(target);
    if (kind === "bytes")
      this.change.refuse("a string cannot follow: it was stored without the gaps that its type had");

    if (type.kind === "struct" || type.kind === "array") {
      if (kind !== "aggregate") this.change.refuse(`an expression of type ${type} cannot be given its old offsets`);
      const members = target.kind === "struct" ? target.fields.map(zeroOf) : [];
      operands.forEach((member, i) => {
        members[type.kind === "struct" ? this.fieldIndex(type, i) : i] = this.constantOf(member);
      });
      return constantAggregate(target, members);
    }
    if (target.kind === "struct") return constantAggregate(target, [constant, zeroOf(target.fields[1]!)]);
    if (kind !== "int" && kind !== "float") this.change.refuse(`a computed ${type} cannot be given its old size`);
    const digits = (kind === "int" ? constant.unsigned : constant.bits).toString(16);
    const pairs = digits.padStart(2 * this.before.storeSize(type), "0").match(/../g)!;
    const bytes = new Uint8Array(target.length);
    bytes.set((this.before.isBigEndian ? pairs : pairs.reverse()).map((pair) => Number.parseInt(pair, 16)));
    return constantBytes(type.context, bytes);
  }

  private bytes(count: number): Type {
    const { context } = this.module;
    return context.arrayType(context.i8, count);
  }

  private twinOf(struct: StructType): StructTwin | null {
    if (!this.twins.has(struct) && this.isAffected(struct)) {
      for (const inner of innermostFirst([struct], (known) => this.twins.has(known))) {
        this.twins.set(inner, this.makeTwin(inner));
      }
    }
    return this.twins.get(struct) ?? null;
  }

  private makeTwin(struct: StructType): StructTwin | null {
    const { module } = this;
    const old = this.before.structLayout(struct);
    const members = struct.fields.map((field) => this.of(field));
    const plain = this.after.structLayout(module.context.structType(members, struct.isPacked));
    const fits = plain.offsets.every((offset, i) => offset === old.offsets[i]) && plain.size === old.size;
    if (fits && members.every((member, i) => member === struct.fields[i])) return null;

    const fields: Type[] = [];
    let end = 0;
    const padTo = (offset: number): void => {
      if (!fits && offset > end) fields.push(this.bytes(offset - end));
    };
    const indices = members.map((member, i) => {
      padTo(old.offsets[i]!);
      end = old.offsets[i]! + this.after.allocSize(member);
      return fields.push(member) - 1;
    });
    padTo(old.size);
    const isPacked = struct.isPacked || !fits;
    if (struct.isLiteral) return { type: module.context.structType(fields, isPacked), indices };

    // The twin takes the name. The original is only still seen where it is the type of a value.
    const { name } = struct;
    if (name !== "") module.renameStruct(struct, `${name}.value`);
    const type = module.createStruct(name, fields, isPacked);
    type.sourceOffset = struct.sourceOffset;
    return { type, indices };
  }
}
