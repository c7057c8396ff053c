/** Finds the identified structs that a module uses, in the order in which LLVM meets and so defines them. */
import {
  type Attachment,
  type AttributeList,
  type AttributeSet,
  type Constant,
  type DebugRecord,
  type Instruction,
  type IrFunction,
  isConstant,
  isGlobal,
  type MetadataNode,
  type MetadataOperand,
  type Module,
  type StructType,
  type Type,
} from "@wyrm/ir-core";
import { partsOf, RawInstruction, RawNode, rawInstruction, rawNode } from "@wyrm/ir-core/internal";
import { pushOperands } from "./node-operands.ts";
import { SerialTable } from "./serial-table.ts";

export function usedStructs(module: Module): StructType[] {
  return module.structs.length === 0 ? [] : new StructFinder(module).run();
}

class StructFinder {
  private readonly module: Module;
  private readonly structs: StructType[] = [];
  private readonly seen = new SerialTable();
  private readonly seenLists = new Set<AttributeList>();
  private readonly seenNodes: Uint8Array;

  constructor(module: Module) {
    this.module = module;
    this.seenNodes = new Uint8Array(module.metadataIdLimit);
  }

  run(): StructType[] {
    const { module } = this;
    for (const { valueType, initializer } of module.variables) {
      this.type(valueType);
      if (initializer !== null) this.constant(initializer);
    }
    for (const { valueType, aliasee } of module.aliases) {
      this.type(valueType);
      this.constant(aliasee);
    }
    for (const { valueType } of module.ifuncs) this.type(valueType);
    for (const fn of module.functions) if (!this.isDone) this.function(fn);
    for (const nodes of module.namedMetadata.values()) for (const node of nodes) this.node(node);

    // LLVM looks no further, and then writes text that it cannot read if a struct is used only in these places.
    for (const { resolver } of module.ifuncs) this.constant(resolver);
    for (const { attributes } of module.variables) this.attributeSet(attributes);
    for (const { attachments } of module.globals) this.attachments(attachments);
    return this.structs;
  }

  private get isDone(): boolean {
    return this.structs.length === this.module.structs.length;
  }

  private function(fn: IrFunction): void {
    this.type(fn.valueType);
    this.attributes(fn.attributes);
    for (const constant of [fn.personality, fn.prefix, fn.prologue]) if (constant !== null) this.constant(constant);
    for (let block = fn.entry; block !== null; block = block.next) {
      for (let at = block.first; at !== null; at = at.next) this.instruction(at);
    }
  }

  private instruction(instruction: Instruction): void {
    const { info, type, operands, detail, extras } = rawInstruction(instruction);
    this.type(type);
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i]!;
      if (operand instanceof RawInstruction) continue;
      if (isConstant(operand)) this.constant(operand);
      else if (info.form === "call" || info.isPad) this.operand(operand);
    }
    if (info.opcode === "getelementptr" || info.opcode === "alloca") this.type(detail as Type);
    if (extras === null) return;
    if (info.form === "call") this.attributes(extras.attributes);
    if (extras.attachments.length > 0) this.attachments(extras.attachments);
    if (extras.debugRecords.length > 0) this.records(extras.debugRecords);
  }

  private records(records: readonly DebugRecord[]): void {
    for (const { kind, operands } of records) {
      if (kind !== "label") this.operand(operands[0]);
      if (kind === "assign") this.operand(operands[4]);
    }
  }

  private operand(operand: MetadataOperand | undefined): void {
    if (typeof operand !== "object") return;
    if (isConstant(operand)) this.constant(operand);
    else if (operand instanceof RawNode) this.node(operand.node);
    else if (operand.kind === "metadata") this.operand(operand.content);
    else if (operand.kind === "DIArgList") for (const value of operand.values) this.operand(value);
  }

  private isNew(serial: number): boolean {
    return this.seen.get(serial) === 0 && this.seen.set(serial, 1) === 1;
  }

  private type(type: Type): void {
    if (this.isNew(type.serial)) this.walkType(type);
  }

  private walkType(root: Type): void {
    // A type counts as seen when it is pushed, not when it is popped, and that shapes the order.
    for (const stack = [root]; stack.length > 0; ) {
      const type = stack.pop()!;
      if (type.kind === "struct" && !type.isLiteral) this.structs.push(type);
      const parts = partsOf(type);
      for (let i = parts.length - 1; i >= 0; i--) if (this.isNew(parts[i]!.serial)) stack.push(parts[i]!);
    }
  }

  private constant(constant: Constant): void {
    if (this.isNew(constant.serial) && !isGlobal(constant)) this.walkConstant(constant);
  }

  private walkConstant(constant: Constant): void {
    this.type(constant.type);
    if (constant.kind === "expression" && constant.sourceType !== null) this.type(constant.sourceType);
    for (const operand of constant.operands) this.constant(operand);
  }

  private attributes(list: AttributeList): void {
    if (this.seenLists.has(list)) return;
    this.seenLists.add(list);
    this.attributeSet(list.fn);
    this.attributeSet(list.result);
    for (const set of list.parameters) this.attributeSet(set);
  }

  private attributeSet(set: AttributeSet): void {
    for (const item of set.items) if (item.kind === "type" && item.type !== null) this.type(item.type);
  }

  private attachments(attachments: readonly Attachment[]): void {
    for (const { node } of attachments) this.node(node);
  }

  private node(root: MetadataNode): void {
    if (this.seenNodes[root.id] === 1 || this.isDone) return;
    for (const stack: (RawNode | Constant)[] = [rawNode(root)]; stack.length > 0; ) {
      const next = stack.pop()!;
      if (!(next instanceof RawNode)) {
        this.constant(next);
      } else if (this.seenNodes[next.id] === 0) {
        this.seenNodes[next.id] = 1;
        pushOperands(next, stack);
      }
    }
  }
}
