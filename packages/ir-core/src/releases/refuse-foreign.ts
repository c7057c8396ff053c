/**
 * What both writers do first for an older release: one walk that throws on anything that the release has no way to
 * read. It knows the format, not the release's verifier or its intrinsics.
 */
import { callingConventions } from "../calling-conventions.ts";
import { placed } from "../errors.ts";
import type { IrFunction } from "../function.ts";
import type { GlobalValue, GlobalVariable } from "../globals.ts";
import { FLAG_MASK, RawInstruction, rawInstruction } from "../instructions/instruction.ts";
import type { Attachment } from "../metadata/attachments.ts";
import { RawNode } from "../metadata/nodes.ts";
import type { MetadataOperand } from "../metadata/value-holders.ts";
import type { Module } from "../module.ts";
import { CURRENT_RELEASE, type Release } from "../origin.ts";
import { quoteName } from "../text-bytes.ts";
import type { PointerType } from "../types/types.ts";
import { isConstant } from "../values.ts";
import { checkTarget, eras } from "./eras.ts";
import { Requirement } from "./requirement.ts";
import { ValueRequirements } from "./value-requirements.ts";

/** Throws an `IrError` that names the first thing in the module that an older release cannot take. */
export function refuseForeign(module: Module, release: Release): void {
  checkTarget(release);
  if (release === CURRENT_RELEASE) return;
  // What a lazy reader has put off must be there before any table is sized.
  void module.namedMetadata;
  for (const fn of module.functions) void fn.entry;
  new Walk(module, release).run();
}

class Walk {
  private readonly module: Module;
  private readonly need: Requirement;
  private readonly values: ValueRequirements;
  /** By the index of an opcode, and by the number of a convention. */
  private readonly seenOpcodes: boolean[] = [];
  private readonly seenConventions = new Set<number>();
  private current: GlobalValue | null = null;
  private sourceOffset = -1;

  constructor(module: Module, release: Release) {
    this.module = module;
    this.need = new Requirement(release, () => (this.current?.name ? ` in @${quoteName(this.current.name)}` : ""));
    this.values = new ValueRequirements(module, this.need);
  }

  run(): void {
    const { module, need } = this;
    try {
      this.sourceOffset = module.origin.declarationOffsets.get("datalayout") ?? -1;
      for (const part of module.dataLayout.text.split("-")) {
        if (part[0] === "F" || part[0] === "G") need.since(part[0] === "F" ? 9 : 12, `'${part}' in a data layout`);
      }
      for (const [name, nodes] of module.namedMetadata) {
        this.sourceOffset = module.origin.declarationOffsets.get(`!${name}`) ?? -1;
        for (const node of nodes) this.values.node(node);
      }
      for (const global of module.globals) this.global(global);
    } catch (error) {
      throw placed(error, () => module.origin.locate(this.sourceOffset));
    }
  }

  private global(global: GlobalValue): void {
    const { need, values } = this;
    this.current = global;
    this.sourceOffset = global.sourceOffset;
    values.type(global.valueType);
    values.address(global.type);
    need.known(eras.linkages, global.linkage, "the linkage");
    if (global.partition !== "") need.since(9, "a partition");
    this.attachments(global.attachments);
    if (global.kind === "variable") this.variable(global);
    else if (global.kind === "function") this.function(global);
    else values.constant(global.kind === "alias" ? global.aliasee : global.resolver);
    if (global.kind === "ifunc" && global.attachments.length > 0) need.since(22, "metadata on an ifunc");
  }

  private variable({ initializer, align, attributes, codeModel, sanitizerMarkers }: GlobalVariable): void {
    const { need, values } = this;
    if (initializer !== null) values.constant(initializer);
    values.alignment(align);
    values.attributeSet(attributes, true);
    if (codeModel !== null) need.since(18, "a code model");
    if (sanitizerMarkers.length > 0) need.since(15, `the marker '${sanitizerMarkers[0]}'`);
  }

  private function(fn: IrFunction): void {
    const { values } = this;
    if (fn.type.addressSpace !== 0) this.need.since(8, "a function outside address space 0");
    this.convention(fn.callingConvention);
    values.alignment(fn.align);
    if (values.attributes(fn.attributes)) values.impliedTypes(fn.attributes, fn.arguments);
    for (const constant of [fn.personality, fn.prefix, fn.prologue]) if (constant !== null) values.constant(constant);
    for (let block = fn.entry; block !== null; block = block.next) {
      for (let at = block.first; at !== null; at = at.next) this.instruction(rawInstruction(at));
    }
  }

  private convention(convention: number): void {
    if (convention === 0 || this.seenConventions.has(convention)) return;
    this.seenConventions.add(convention);
    const name = Object.entries(callingConventions).find(([, number]) => number === convention)?.[0];
    if (name !== undefined) this.need.known(eras.conventions, name.replace(/\(.*/, ""), "the calling convention");
  }

  private instruction(instruction: RawInstruction): void {
    const { values } = this;
    const { info, operands, extras } = instruction;
    this.sourceOffset = instruction.sourceOffset;
    if (this.seenOpcodes[info.index] !== true) {
      this.need.known(eras.instructions, info.opcode, "the instruction");
      this.seenOpcodes[info.index] = true;
    }
    if (info.opcode === "alloca") values.address(instruction.type);
    else values.type(instruction.type);
    values.flags(info.opcode, instruction.flagBits & FLAG_MASK);
    const isDirectCall = info.form === "call" && instruction.calledFunction !== null;
    for (let i = 0, end = operands.length - (isDirectCall ? 1 : 0); i < end; i++) this.operand(operands[i]!);
    this.details(instruction);
    if (extras === null) return;
    if (values.attributes(extras.attributes)) values.impliedTypes(extras.attributes, operands);
    if (extras.debugLocation !== null) values.node(extras.debugLocation);
    this.attachments(extras.attachments);
    for (const record of extras.debugRecords) {
      if (record.sourceOffset >= 0) this.sourceOffset = record.sourceOffset;
      this.need.since(record.kind === "declare_value" ? 22 : 19, `#dbg_${record.kind}`);
      for (const operand of record.operands) this.operand(operand);
      if (record.debugLocation !== null) values.node(record.debugLocation);
    }
  }

  private details(instruction: RawInstruction): void {
    const { need, values } = this;
    switch (instruction.info.opcode) {
      case "load":
      case "store":
        values.alignment(instruction.align);
        if (instruction.ordering !== null) this.atomicAccess(instruction);
        break;
      case "getelementptr":
        values.type(instruction.sourceType);
        break;
      case "call":
      case "invoke":
      case "callbr":
        this.call(instruction);
        break;
      case "alloca":
        values.type(instruction.allocatedType);
        values.alignment(instruction.align);
        if ((instruction.type as PointerType).addressSpace !== this.module.dataLayout.allocaAddressSpace) {
          need.since(13, "an alloca outside the data layout's address space");
        }
        break;
      case "cmpxchg":
      case "atomicrmw":
        this.atomicUpdate(instruction);
    }
  }

  private call(call: RawInstruction): void {
    const { need } = this;
    this.values.type(call.functionType);
    this.convention(call.callingConvention);
    const { kind } = call.type;
    if ((call.flagBits & FLAG_MASK) !== 0 && (kind === "array" || kind === "struct")) {
      need.since(kind === "array" ? 10 : 20, `fast-math flags on the type ${call.type}`);
    }
    for (const { values } of call.bundles) {
      if (values.some((value) => value.kind === "metadata")) need.since(20, "metadata in an operand bundle");
    }
  }

  private atomicAccess({ opcode, align, type, value }: RawInstruction): void {
    if (align === 0) this.need.refuse(`an atomic ${opcode} without an alignment`, "upgrade the module");
    if ((opcode === "load" ? type : value.type).kind === "vector")
      this.need.since(22, `an atomic ${opcode} of a vector`);
  }

  private atomicUpdate(update: RawInstruction): void {
    const { need } = this;
    const { opcode, align, ordering, failureOrdering } = update;
    const { type } = update.value;
    this.values.alignment(align);
    // Before 13 the alignment cannot be stated, and is taken to be the size.
    if (align !== 0 && align < this.module.dataLayout.storeSize(type)) need.since(13, `${opcode} with align ${align}`);
    if (opcode === "atomicrmw") {
      need.known(eras.atomicOperations, update.operation, "the atomic operation");
      const first = type.kind === "float" ? 9 : type.kind === "pointer" ? 15 : type.kind === "vector" ? 19 : 0;
      need.since(first, `atomicrmw on the type ${type}`);
    } else if (failureOrdering === null || update.type.kind !== "struct") {
      need.until(3.4, "a cmpxchg that has one ordering or gives only the old value");
    } else if (failureOrdering !== ordering && failureOrdering !== "monotonic") {
      // 'acquire' is neither stronger nor weaker than 'release'.
      const isStronger = failureOrdering === "seq_cst" || ordering === "monotonic";
      if (isStronger) need.since(13, "a cmpxchg that orders more on failure than on success");
    }
  }

  private operand(operand: MetadataOperand): void {
    if (operand instanceof RawInstruction) {
      this.values.type(operand.type);
    } else if (isConstant(operand)) {
      this.values.constant(operand);
    } else if (operand instanceof RawNode) {
      this.values.node(operand.node);
    } else if (typeof operand === "string") {
      return;
    } else if (operand.kind === "metadata") {
      this.operand(operand.content);
    } else if (operand.kind === "DIArgList") {
      this.need.since(13, "a DIArgList");
      for (const value of operand.values) this.operand(value);
    } else if (operand.kind === "asm" && operand.canUnwind) {
      this.need.since(13, "inline assembly that unwinds");
    }
  }

  private attachments(attachments: readonly Attachment[]): void {
    for (let i = 0; i < attachments.length; i++) this.values.node(attachments[i]!.node);
  }
}
