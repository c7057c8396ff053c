/** What types, constants, attributes and metadata ask of the release that reads them. Each is looked at once. */
import type { Attribute, AttributeList, AttributeSet } from "../attributes/attributes.ts";
import { memoryAccessOf, memoryLocations, unwindTableKinds } from "../attributes/packed.ts";
import type { Constant, ConstantExpression } from "../constants/constants.ts";
import { isZero } from "../constants/create.ts";
import { placed } from "../errors.ts";
import { flagBit, type Opcode } from "../instructions/opcodes.ts";
import { type MetadataNode, RawNode, rawNode } from "../metadata/nodes.ts";
import type { Module } from "../module.ts";
import { partsOf } from "../types/type-queries.ts";
import type { PointerType, Type } from "../types/types.ts";
import { DebugRequirements } from "./debug-requirements.ts";
import { eras, FIRST_WITH_OPAQUE_POINTERS } from "./eras.ts";
import type { Requirement } from "./requirement.ts";

const IN_BOUNDS = flagBit.inbounds | flagBit.nusw;

export class ValueRequirements {
  private readonly need: Requirement;
  private readonly module: Module;
  private readonly debug: DebugRequirements;
  /** By the serial number of a type or a constant, and by the id of a node. */
  private readonly seen: Uint8Array;
  private readonly seenNodes: Uint8Array;
  /** For each list met, whether it has an attribute whose type the release takes from the pointer. */
  private readonly seenLists = new Map<AttributeList, boolean>();
  private firstPointer: PointerType | null = null;

  constructor(module: Module, need: Requirement) {
    this.need = need;
    this.module = module;
    this.debug = new DebugRequirements(need);
    this.seen = new Uint8Array(module.context.nextSerial);
    this.seenNodes = new Uint8Array(module.metadataIdLimit);
  }

  type(root: Type): void {
    const { seen } = this;
    if (seen[root.serial] === 1) return;
    seen[root.serial] = 1;
    for (const stack = [root]; stack.length > 0; ) {
      const type = stack.pop()!;
      this.need.known(eras.types, type.kind === "float" ? type.format : type.kind, "the type");
      if (type.kind === "pointer") this.pointer(type);
      if (type.kind === "vector" && type.isScalable) this.need.since(9, `the type ${type}`);
      for (const part of partsOf(type)) {
        if (seen[part.serial] === 0) stack.push(part);
        seen[part.serial] = 1;
      }
    }
  }

  /**
   * The type of a global or an `alloca`, which is not written unless the value is used. A file that mentions no pointer
   * is read as having opaque ones, and is none the worse for an old release.
   */
  address(type: Type): void {
    if (this.need.release >= FIRST_WITH_OPAQUE_POINTERS) this.type(type);
  }

  private pointer(type: PointerType): void {
    const { need } = this;
    if (type.pointee === null) need.since(FIRST_WITH_OPAQUE_POINTERS, `the type ${type}`);
    else if (need.release > 16) need.until(16, `the type ${type}`);
    this.firstPointer ??= type;
    if ((type.pointee === null) !== (this.firstPointer.pointee === null)) {
      need.refuse(`both ${this.firstPointer} and ${type}`, "a module's pointers must be all typed or all opaque");
    }
  }

  constant(constant: Constant): void {
    if (this.seen[constant.serial] === 1) return;
    this.seen[constant.serial] = 1;
    this.type(constant.type);
    this.need.known(eras.constants, constant.kind, "the constant");
    if (constant.kind === "expression") this.expression(constant);
    const { operands } = constant;
    if (constant.kind === "ptrauth" && !isZero(operands[4]!)) this.need.since(22, "a deactivation symbol");
    for (const operand of operands) this.constant(operand);
  }

  private expression({ opcode, flagBits, sourceType, inRange, inRangeIndex }: ConstantExpression): void {
    this.need.known(eras.expressions, opcode, "the constant expression");
    this.flags(opcode, flagBits);
    if (sourceType !== null) this.type(sourceType);
    if (inRange !== null) this.need.since(19, "'inrange' with a range of bytes");
    if (inRangeIndex !== null) this.need.until(18, "'inrange' on an index");
  }

  flags(opcode: Opcode, bits: number): void {
    if (bits === 0 || bits === IN_BOUNDS || eras.flags.has(opcode, this.need.release)) return;
    this.need.known(eras.flags, opcode, "these flags on");
  }

  /** True if `impliedTypes` must be called as well. */
  attributes(list: AttributeList): boolean {
    let hasImpliedTypes = this.seenLists.get(list);
    if (hasImpliedTypes === undefined) {
      this.attributeSet(list.fn, true);
      for (const set of [list.result, ...list.parameters]) this.attributeSet(set, false);
      hasImpliedTypes = list.parameters.some(({ items }) => items.some((item) => this.hasImpliedType(item)));
      this.seenLists.set(list, hasImpliedTypes);
    }
    return hasImpliedTypes;
  }

  /** Where the release takes an attribute's type from the pointer, the two must be the same. */
  impliedTypes({ parameters }: AttributeList, values: readonly { readonly type: Type }[]): void {
    for (const [index, { items }] of parameters.entries()) {
      const type = values[index]?.type;
      for (const item of items) {
        if (!this.hasImpliedType(item) || (type?.kind === "pointer" && type.pointee === item.type)) continue;
        this.need.since(eras.attributeTypes.first(item.name), `${item.name}(${item.type}) on the type ${type}`);
      }
    }
  }

  private hasImpliedType(item: Attribute): item is Attribute & { kind: "type" } {
    return item.kind === "type" && item.type !== null && !eras.attributeTypes.has(item.name, this.need.release);
  }

  attributeSet({ items }: AttributeSet, isOnFunction: boolean): void {
    const { need } = this;
    for (const item of items) {
      if (item.kind === "string") continue;
      const { name } = item;
      need.known(eras.attributes, name, "the attribute");
      if (isOnFunction) need.known(eras.functionAttributes, name, "the function attribute");
      else need.known(eras.valueAttributes, name, "the parameter attribute");
      if (item.kind === "integer") this.integerAttribute(item);
      if (item.kind !== "type") continue;
      if (item.type !== null) this.type(item.type);
      else need.until(name === "inalloca" ? 12 : 11, `the attribute '${name}' without a type`);
    }
  }

  private integerAttribute({ name, value }: Attribute & { kind: "integer" }): void {
    if (name === "align") this.alignment(Number(value));
    if (name === "uwtable" && value === unwindTableKinds.sync) this.need.since(15, "uwtable(sync)");
    if (name !== "memory") return;
    for (const location of memoryLocations) {
      if (memoryAccessOf(value, location) === memoryAccessOf(value, "other")) continue;
      this.need.known(eras.memoryLocations, location, "the memory location");
    }
  }

  alignment(bytes: number): void {
    if (bytes > 2 ** 29) this.need.since(14, `an alignment of ${bytes}`);
  }

  node(root: MetadataNode): void {
    const { seenNodes, module } = this;
    if (seenNodes[root.id] !== 0) return;
    seenNodes[root.id] = 1;
    for (const stack = [rawNode(root)]; stack.length > 0; ) {
      const node = stack.pop()!;
      try {
        this.debug.check(node);
      } catch (error) {
        throw node.sourceOffset < 0 ? error : placed(error, () => module.origin.locate(node.sourceOffset));
      }
      for (const value of node.values) {
        if (typeof value !== "object" || value === null) continue;
        if (!(value instanceof RawNode)) {
          this.constant(value as Constant);
        } else if (seenNodes[value.id] === 0) {
          seenNodes[value.id] = 1;
          stack.push(value);
        }
      }
    }
  }
}
