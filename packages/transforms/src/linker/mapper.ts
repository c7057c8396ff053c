/** Rebuilds for the linked module what belongs to an input: constants, metadata and function bodies. */
import {
  type Attachment,
  type Constant,
  constantExpression,
  constantInt,
  type FunctionType,
  type GlobalValue,
  type Instruction,
  type IrFunction,
  isCall,
  isConstant,
  isGlobal,
  isNode,
  type MetadataNode,
  type Module,
  type PointerType,
  type Value,
  type ValueHolder,
} from "@wyrm/ir-core";
import {
  belongsToModule,
  blockAddressIn,
  constantMapper,
  RawNode,
  rawInstruction,
  rawNode,
  rebuildConstant,
  writable,
} from "@wyrm/ir-core/internal";
import { mentionTester } from "../globals/references.ts";
import type { TypeMapper } from "./types.ts";

/** Where the globals of the inputs have gone. */
export interface Placement {
  /** What a mention of a global means now. Null if it was left behind. */
  targetOf(global: GlobalValue): GlobalValue | null;
  /** The global that has this very definition, if any does. */
  readonly definitions: ReadonlyMap<GlobalValue, GlobalValue>;
}

export class Mapper {
  private readonly result: Module;
  private readonly types: TypeMapper;
  private readonly placement: Placement;
  /** For each input, by node id. */
  private readonly nodes = new Map<Module, (RawNode | undefined)[]>();
  private readonly mentionsLost = mentionTester((global) => this.placement.targetOf(global) === null);
  private readonly rebuild = this.constantMapperBy((global) => this.placement.targetOf(global)!);
  /** For the target of an alias or an ifunc, which is its own module's definition. */
  readonly mapAliasee = this.constantMapperBy(
    (global) => this.placement.definitions.get(global) ?? this.placement.targetOf(global)!,
  );

  constructor(result: Module, types: TypeMapper, placement: Placement) {
    this.result = result;
    this.types = types;
    this.placement = placement;
  }

  mapConstant(constant: Constant): Constant {
    return belongsToModule(constant) ? this.rebuild(constant) : constant;
  }

  private constantMapperBy(targetOf: (global: GlobalValue) => GlobalValue): (constant: Constant) => Constant {
    return constantMapper((constant, operands) => {
      if (isGlobal(constant)) {
        const target = targetOf(constant);
        return target.type === constant.type ? target : constantExpression("addrspacecast", constant.type, [target]);
      }
      if (constant.kind !== "blockaddress") return rebuildConstant(constant, operands, this.types.map);
      const fn = this.placement.definitions.get(constant.operands[0] as IrFunction);
      if (fn !== undefined) return blockAddressIn(constant.type as PointerType, fn, constant.block);
      // Nothing can branch to a block of a body that lost. Its address need only differ from null.
      return constantExpression("inttoptr", constant.type, [constantInt(this.result.context.i32, 1)]);
    });
  }

  /** The copies are not interned: `uniqueMetadata` must run once all are made. */
  mapNode(root: MetadataNode): MetadataNode {
    const { module } = root;
    if (!this.nodes.has(module)) this.nodes.set(module, new Array(module.metadataIdLimit));
    const copies = this.nodes.get(module)!;
    const known = copies[root.id];
    if (known !== undefined) return known.node;
    const unfinished: RawNode[] = [];
    const copyOf = (node: MetadataNode): MetadataNode => {
      if (copies[node.id] === undefined) {
        copies[node.id] = new RawNode(this.result, node.kind, rawNode(node).values.slice(), node.isDistinct);
        unfinished.push(copies[node.id]!);
      }
      return copies[node.id]!.node;
    };
    const copy = copyOf(root);
    for (const { values } of unfinished) {
      for (let i = 0; i < values.length; i++) {
        const value = values[i];
        if (isNode(value)) values[i] = copyOf(value);
        else if (isConstant(value)) values[i] = this.mentionsLost(value) ? null : this.mapConstant(value);
      }
    }
    return copy;
  }

  mapAttachments(attachments: readonly Attachment[]): readonly Attachment[] {
    if (attachments.length === 0) return attachments;
    return attachments.map(({ kind, node }) => ({ kind, node: this.mapNode(node) }));
  }

  /** The blocks and instructions themselves change hands, which leaves `from` unusable. */
  moveBody(from: IrFunction, to: IrFunction): void {
    for (const { index, name } of from.arguments) to.arguments[index]!.name = name;
    const mapValue = (value: Value): Value => {
      if (isConstant(value)) return this.mapConstant(value);
      if (value.kind === "argument") return to.arguments[value.index]!;
      if (value.kind !== "asm") return value;
      return { ...value, functionType: this.types.map(value.functionType) as FunctionType };
    };
    for (const block of from.blocks) {
      // `block.remove()` would first build use lists, which nothing here needs.
      writable(block).parent = null;
      for (let at = block.first; at !== null; at = at.next) this.remap(at, mapValue);
      to.insertBlock(block, null);
    }
    to.renumber();
  }

  private remap(instruction: Instruction, mapValue: (value: Value) => Value): void {
    const raw = rawInstruction(instruction);
    const { operands, detail } = raw;
    raw.unregister();
    raw.type = this.types.map(raw.type);
    if (detail !== null && "kind" in detail) raw.detail = this.types.map(detail);
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i]!;
      if (operand.kind === "metadata") this.remapHolder(operand, mapValue);
      else operands[i] = mapValue(operand);
    }
    if (raw.extras === null) return;
    if (isCall(instruction)) raw.attributes = this.types.mapAttributes(raw.attributes);
    raw.debugLocation &&= this.mapNode(raw.debugLocation);
    raw.attachments = this.mapAttachments(raw.attachments);
    for (const record of raw.debugRecords) {
      record.debugLocation &&= this.mapNode(record.debugLocation);
      this.remapHolder(record, mapValue);
    }
  }

  private remapHolder(holder: ValueHolder, mapValue: (value: Value) => Value): void {
    holder.mapValues(mapValue);
    holder.operands.forEach((operand, index) => {
      if (isNode(operand)) holder.setOperand(index, this.mapNode(operand));
    });
  }
}
