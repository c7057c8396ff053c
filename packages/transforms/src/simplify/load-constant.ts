/** Reading a constant as the memory that it would fill. */
import { constantOffsetOf, definitiveInitializerOf, underlyingObjectOf } from "@wyrm/analyses";
import { fixedSizeOf } from "@wyrm/analyses/internal";
import {
  type ArrayType,
  type Constant,
  constantAggregate,
  constantFloatBits,
  constantInt,
  type DataLayout,
  isZero,
  memberOf,
  poisonOf,
  type StructType,
  type Type,
  undefOf,
  type Value,
  type VectorType,
  zeroOf,
} from "@wyrm/ir-core";
import { foldOperation } from "@wyrm/ir-core/internal";
import { lastAtMost } from "../lists.ts";

/** The widest number that is put together from bytes, and the most members of an aggregate that is put together. */
const MAX_BYTES = 128;
const MAX_MEMBERS = 64;

type Container = StructType | ArrayType | VectorType;

/** What a load through `pointer` gives, if it points into a constant variable. */
export function loadFromGlobal(pointer: Value, type: Type, layout: DataLayout): Constant | null {
  const variable = underlyingObjectOf(pointer);
  const initializer = variable.kind === "variable" && variable.isConstant ? definitiveInitializerOf(variable) : null;
  if (initializer === null) return null;
  const { base, offset } = constantOffsetOf(pointer, layout);
  if (base === variable) return loadFromConstant(initializer, offset, type, layout);
  return isZero(initializer) ? loadFromConstant(initializer, 0n, type, layout) : null;
}

/**
 * What a load of `type` reads `offset` bytes into a constant. Padding reads as zero, and so do `undef` and poison
 * that lie among other bytes. Null if the load reaches outside, or needs part of an address.
 */
export function loadFromConstant(constant: Constant, offset: bigint, type: Type, layout: DataLayout): Constant | null {
  if (offset === 0n && constant.type === type) return constant;
  if (fixedSizeOf(type, layout) === null || fixedSizeOf(constant.type, layout) === null) return null;
  if (offset < 0n || Number(offset) + layout.storeSize(type) > layout.storeSize(constant.type)) return null;
  return new ConstantReader(layout).read(constant, Number(offset), type);
}

class ConstantReader {
  private readonly layout: DataLayout;
  private membersLeft = MAX_MEMBERS;

  constructor(layout: DataLayout) {
    this.layout = layout;
  }

  read(whole: Constant, start: number, type: Type): Constant | null {
    if (type.kind === "target" || type.kind === "x86_amx") return null;
    const [part, offset] = this.narrow(whole, start, type);
    if (offset === 0 && part.type === type) return part;
    if (part.kind === "undef") return undefOf(type);
    if (part.kind === "poison") return poisonOf(type);
    if (isZero(part) && part.type.kind !== "target") return zeroOf(type);
    if (type.kind === "struct" || type.kind === "array" || type.kind === "vector") {
      return this.readMembers(part, offset, type);
    }
    const { layout } = this;
    if (part.type.kind === "pointer") {
      const isWhole = type.kind === "integer" && type.bits === layout.sizeInBits(part.type);
      return isWhole && !layout.isNonIntegral(part.type.addressSpace) ? foldOperation("ptrtoint", type, [part]) : null;
    }
    return this.readScalar(part, offset, type);
  }

  /** The innermost member that holds all that is read, and the offset in it. */
  private narrow(whole: Constant, start: number, type: Type): [Constant, number] {
    const size = this.layout.storeSize(type);
    let [part, offset] = [whole, start];
    while (this.hasMembers(part) && (offset !== 0 || part.type !== type)) {
      const container = part.type as Container;
      const index = this.indexAt(container, offset);
      const member = memberOf(part, index);
      if (member === null) break;
      const inner = offset - this.offsetOf(container, index);
      if (inner + size > this.layout.storeSize(member.type)) break;
      [part, offset] = [member, inner];
    }
    return [part, offset];
  }

  private readMembers(source: Constant, start: number, type: Container): Constant | null {
    const count = type.kind === "struct" ? type.fields.length : type.length;
    this.membersLeft -= count;
    if (this.membersLeft < 0 || !this.isByteAddressed(type)) return null;
    const members: Constant[] = [];
    for (let index = 0; index < count; index++) {
      const memberType = type.kind === "struct" ? type.fields[index]! : type.element;
      const member = this.read(source, start + this.offsetOf(type, index), memberType);
      if (member === null) return null;
      members.push(member);
    }
    return constantAggregate(type, members);
  }

  private readScalar(source: Constant, start: number, type: Type): Constant | null {
    const { layout } = this;
    if (!this.fillsItsBytes(type) || layout.storeSize(type) > MAX_BYTES) return null;
    const bytes = new Uint8Array(layout.storeSize(type));
    if (!this.copyBytes(source, -start, bytes)) return null;
    const bits = (layout.isBigEndian ? bytes : bytes.reverse()).reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
    if (type.kind === "integer") return constantInt(type, bits);
    if (type.kind === "float") return constantFloatBits(type, bits);
    // Other bits would make a pointer that belongs to no object, where a load may find one that does.
    return bits === 0n ? zeroOf(type) : null;
  }

  /** Writes a constant that begins at `position` in `bytes`, as far as they overlap. False if that is not known. */
  private copyBytes(source: Constant, position: number, bytes: Uint8Array): boolean {
    const { layout } = this;
    const { type } = source;
    const size = layout.storeSize(type);
    if (position + size <= 0 || source.kind === "undef" || source.kind === "poison") return true;
    if (source.kind === "zero") return type.kind !== "target";
    if (source.kind === "int" || source.kind === "float") {
      if (!this.fillsItsBytes(type)) return false;
      const bits = source.kind === "int" ? source.signed : source.bits;
      for (let at = Math.max(0, position); at < Math.min(bytes.length, position + size); at++) {
        const rank = layout.isBigEndian ? size - 1 - (at - position) : at - position;
        bytes[at] = Number((bits >> BigInt(8 * rank)) & 0xffn);
      }
      return true;
    }
    if (!this.hasMembers(source)) return size === 0;
    const container = type as Container;
    for (let index = this.indexAt(container, Math.max(0, -position)); ; index++) {
      const member = memberOf(source, index);
      if (member === null) return true;
      const at = position + this.offsetOf(container, index);
      if (at >= bytes.length) return true;
      if (!this.copyBytes(member, at, bytes)) return false;
    }
  }

  /** The spare bits of an `i1` are unspecified, and the halves of a `ppc_fp128` follow no byte order. */
  private fillsItsBytes(type: Type): boolean {
    return this.layout.sizeInBits(type) % 8 === 0 && type !== type.context.ppc_fp128;
  }

  private isByteAddressed(type: Container): boolean {
    return type.kind !== "vector" || this.fillsItsBytes(type.element);
  }

  private hasMembers(constant: Constant): boolean {
    const isListed = constant.kind === "aggregate" || constant.kind === "bytes" || constant.kind === "splat";
    return isListed && this.isByteAddressed(constant.type) && this.layout.storeSize(constant.type) > 0;
  }

  private offsetOf(type: Container, index: number): number {
    const { layout } = this;
    if (type.kind === "struct") return layout.structLayout(type).offsets[index]!;
    return index * (type.kind === "array" ? layout.allocSize(type.element) : layout.storeSize(type.element));
  }

  /** The last member that begins at or before `offset`. */
  private indexAt(type: Container, offset: number): number {
    if (type.kind !== "struct") return Math.floor(offset / this.offsetOf(type, 1));
    return lastAtMost(this.layout.structLayout(type).offsets, (start) => start, offset);
  }
}
