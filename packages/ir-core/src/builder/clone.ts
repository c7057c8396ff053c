import { AttributeList } from "../attributes/attributes.ts";
import type { BasicBlock } from "../block.ts";
import { constantMapper, rebuildConstant } from "../constants/constant-mapper.ts";
import type { Constant } from "../constants/constants.ts";
import { blockAddress } from "../constants/create.ts";
import { invalid } from "../errors.ts";
import { takesValueAttributes } from "../extensions.ts";
import type { IrFunction } from "../function.ts";
import type { Instruction } from "../instructions/instruction-types.ts";
import type { Attachment } from "../metadata/attachments.ts";
import { isNode, type MetadataNode } from "../metadata/nodes.ts";
import { DebugRecord, type ValueHolder } from "../metadata/value-holders.ts";
import { isConstant, type Value } from "../values.ts";
import { cloneLocalMetadata } from "./clone-metadata.ts";

/**
 * Copies blocks to the end of their function, with `suffix` added to the names. `map` says what to put in place of
 * values from outside, and gains the copy of each block and instruction. Phis in the blocks that the copies branch
 * out to get no new inputs: that is the caller's to do. A copied load or `inttoptr` loses `noalias`, whose promise
 * lasts until the same instruction runs again.
 */
export function cloneBlocks(blocks: readonly BasicBlock[], map = new Map<Value, Value>(), suffix = ""): BasicBlock[] {
  const fn = blocks[0]?.parent;
  if (fn === undefined) return [];
  if (fn === null || blocks.some((block) => block.parent !== fn)) {
    throw invalid("the blocks to clone must be in one function");
  }
  const copies = new Cloner(map, new Map()).copyBlocks(blocks, fn, suffix);
  for (const copy of copies.flatMap((block) => [...block])) {
    if (!takesValueAttributes(copy) || !copy.attributes.result.has("noalias")) continue;
    copy.attributes = copy.attributes.withSet("result", copy.attributes.result.without("noalias"));
  }
  return copies;
}

/**
 * Adds a copy of a function to its module, in no comdat and with debug scopes of its own. `map` says what to put in
 * place of globals and arguments, and gains the copy of each local value. An argument that it already has is left
 * out of the signature. Recursive calls still go to the original.
 */
export function cloneFunction(fn: IrFunction, name: string, map = new Map<Value, Value>()): IrFunction {
  const { module, valueType, attributes } = fn;
  const kept = fn.arguments.filter((argument) => !map.has(argument));
  const parameters = kept.map(({ type }) => type);
  const signature = module.context.functionType(valueType.result, parameters, valueType.isVariadic);
  const cloner = new Cloner(map, fn.isDeclaration ? new Map() : cloneLocalMetadata(fn));
  const copy = module.addFunction(name, signature, fn.type.addressSpace);
  for (const [index, argument] of kept.entries()) {
    copy.arguments[index]!.name = argument.name;
    map.set(argument, copy.arguments[index]!);
  }
  const { linkage, visibility, dllStorage, unnamedAddress, isDsoLocal, partition, section, align } = fn;
  const { callingConvention, gc, personality, prefix, prologue } = fn;
  Object.assign(copy, { linkage, visibility, dllStorage, unnamedAddress, isDsoLocal, partition, section, align });
  Object.assign(copy, { callingConvention, gc, personality, prefix, prologue, sourceOffset: fn.sourceOffset });
  // `allocsize` names parameters by their positions.
  const own = kept.length === fn.arguments.length ? attributes.fn : attributes.fn.without("allocsize");
  copy.attributes = new AttributeList(
    own,
    attributes.result,
    kept.map((argument) => argument.attributes),
  );

  copy.attachments = cloner.mapAttachments(fn.attachments);
  const subprogram = copy.getMetadata("dbg");
  if (isNode(subprogram, "DISubprogram") && subprogram.isDistinct) subprogram.set("linkageName", name);
  cloner.copyBlocks(fn.blocks, copy, "");
  return copy;
}

class Cloner {
  private readonly values: Map<Value, Value>;
  private readonly nodes: ReadonlyMap<MetadataNode, MetadataNode>;
  private readonly mapConstant = constantMapper((constant, operands) => this.rewrite(constant, operands));

  constructor(values: Map<Value, Value>, nodes: ReadonlyMap<MetadataNode, MetadataNode>) {
    for (const [from, to] of values) {
      if (from.type !== to.type)
        throw invalid(`a value of type ${from.type} cannot be mapped to one of type ${to.type}`);
    }
    this.values = values;
    this.nodes = nodes;
  }

  /** All copies are made before any operand is mapped, since an instruction may come before what it uses. */
  copyBlocks(blocks: readonly BasicBlock[], fn: IrFunction, suffix: string): BasicBlock[] {
    const renamed = (name: string): string => name && name + suffix;
    const pairs: [Instruction, Instruction][] = [];
    const copies = blocks.map((block) => {
      const copy = fn.addBlock(renamed(block.name));
      this.values.set(block, copy);
      for (const instruction of block) {
        const clone = instruction.clone();
        clone.name = renamed(clone.name);
        this.values.set(instruction, clone);
        pairs.push([instruction, clone]);
      }
      return copy;
    });
    // A clone enters its block only once it is mapped, so that it is never a user of another function's values.
    for (const [instruction, clone] of pairs) {
      this.remap(clone, instruction.debugRecords);
      (this.values.get(instruction.parent!) as BasicBlock).append(clone);
    }
    return copies;
  }

  mapAttachments(attachments: readonly Attachment[]): readonly Attachment[] {
    if (!attachments.some(({ node }) => this.nodes.has(node))) return attachments;
    return attachments.map(({ kind, node }) => ({ kind, node: this.mapNode(node) }));
  }

  private remap(clone: Instruction, records: readonly DebugRecord[]): void {
    clone.operands.forEach((operand, index) => {
      if (operand.kind === "metadata") this.remapHolder(operand);
      else clone.setOperand(index, this.mapValue(operand));
    });
    clone.debugLocation &&= this.mapNode(clone.debugLocation);
    clone.attachments = this.mapAttachments(clone.attachments);
    if (records.length === 0) return;
    clone.debugRecords = records.map(({ kind, operands, debugLocation, sourceOffset }) => {
      const record = new DebugRecord(kind, operands, debugLocation && this.mapNode(debugLocation));
      record.sourceOffset = sourceOffset;
      this.remapHolder(record);
      return record;
    });
  }

  private remapHolder(holder: ValueHolder): void {
    holder.mapValues((value) => this.mapValue(value));
    holder.operands.forEach((operand, index) => {
      if (isNode(operand)) holder.setOperand(index, this.mapNode(operand));
    });
  }

  private mapNode(node: MetadataNode): MetadataNode {
    return this.nodes.get(node) ?? node;
  }

  private mapValue(value: Value): Value {
    return this.values.get(value) ?? (isConstant(value) ? this.mapConstant(value) : value);
  }

  private rewrite(constant: Constant, operands: readonly Constant[]): Constant {
    if (constant.kind === "blockaddress") {
      const block = this.values.get(constant.block);
      return block?.kind === "block" ? blockAddress(block) : constant;
    }
    const mapped = this.values.get(constant);
    if (mapped === undefined) return rebuildConstant(constant, operands);
    if (isConstant(mapped)) return mapped;
    throw invalid("a part of a constant can only be mapped to another constant");
  }
}
