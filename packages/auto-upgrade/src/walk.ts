/**
 * The one walk over everything in the module. It makes pointers opaque, and on its way applies every rule that
 * needs to see each instruction. Types, constants and attribute lists are converted once and then found by identity,
 * and an instruction that is current costs a few field reads.
 */
import {
  type AnyCallInstruction,
  type BasicBlock,
  type GlobalValue,
  type Instruction,
  type IrFunction,
  isConstant,
  scalarTypeOf,
  type Type,
  type Value,
} from "@wyrm/ir-core";
import {
  allNodes,
  mapConstantsOf,
  RawInstruction,
  rawInstruction,
  uniqueMetadata,
  writable,
} from "@wyrm/ir-core/internal";
import { AttributeUpgrader } from "./attributes/attribute-upgrader.ts";
import { upgradeFunctionMarkers } from "./attributes/function-markers.ts";
import { castsAcrossAddressSpaces, castThroughInteger } from "./instructions/address-space-casts.ts";
import { alignmentFiller } from "./instructions/alignments.ts";
import { dropEmptyBundles } from "./instructions/bundles.ts";
import { upgradeCompareExchange } from "./instructions/compare-exchange.ts";
import { upgradeAsmCall } from "./instructions/inline-asm.ts";
import { hasOnlyZeroIndices, removeUselessCasts } from "./instructions/useless-casts.ts";
import { mmxType, Retyper } from "./types/retyper.ts";
import { type CallIndex, emptyCallIndex, type UpgradeRun } from "./upgrade-run.ts";

export function walkModule(run: UpgradeRun): void {
  const { module } = run;
  const walk = new Walk(run);
  const { globals } = module;
  walk.structs();
  // Constants are built from the types of globals, so those come first.
  for (const global of globals) walk.header(global);
  for (const user of globals) walk.constantsOf(user);
  for (const fn of module.functions) walk.body(fn);
  walk.metadata();
  run.calls = walk.calls;
  run.currentOffset = -1;
}

class Walk {
  readonly calls: CallIndex;
  private readonly run: UpgradeRun;
  private readonly retyper: Retyper;
  private readonly attributes: AttributeUpgrader;
  private readonly fillAlignment: (instruction: RawInstruction, accessed: Type) => void;
  /** By id, the types that the current function's values came with, for those visited so far. */
  private oldTypes: (Type | undefined)[] = [];
  /** Instructions of the current function that may have become useless. */
  private casts: RawInstruction[] = [];
  /** Instructions of the current function that are replaced after its walk, since that takes use lists. */
  private replaced: Instruction[] = [];
  private hasCompoundConstants = false;

  constructor(run: UpgradeRun) {
    this.run = run;
    this.calls = emptyCallIndex(run.module);
    this.retyper = new Retyper(run);
    this.attributes = new AttributeUpgrader(run, this.retyper, (value) => this.oldTypeOf(value));
    this.fillAlignment = alignmentFiller(run);
  }

  structs(): void {
    for (const struct of this.run.module.structs) {
      this.run.currentOffset = struct.sourceOffset;
      const fields = struct.fields.map((field) => this.retyper.retype(field));
      if (fields.some((field, i) => field !== struct.fields[i])) struct.setBody(fields, struct.isPacked);
    }
  }

  header(global: GlobalValue): void {
    const { run, retyper } = this;
    run.currentOffset = global.sourceOffset;
    if (global.kind === "function") {
      this.attributes.upgradeFunction(global);
      if (!global.hasLocalLinkage && !global.isIntrinsic && retyper.rulesFor(global.valueType).includes(mmxType)) {
        run.dropped(mmxType, "the passing of x86_mmx values in vector registers", true, global.sourceOffset);
      }
    }
    if (global.kind === "variable" && !global.attributes.isEmpty) this.attributes.upgradeVariable(global);
    const fields = writable<{ type: Type; valueType: Type }>(global);
    fields.type = retyper.retype(global.type);
    fields.valueType = retyper.retype(global.valueType);
    if (global.kind !== "function") run.memoryTypes.add(global.valueType);
    else if (global.prefix !== null) run.memoryTypes.add(retyper.type(global.prefix.type));
  }

  constantsOf(global: GlobalValue): void {
    this.run.currentOffset = global.sourceOffset;
    mapConstantsOf(global, this.upgradeValue);
  }

  metadata(): void {
    const { run } = this;
    let hasChanged = false;
    for (const node of allNodes(run.module)) {
      const { values } = node;
      for (let i = 0; i < values.length; i++) {
        const value = values[i];
        if (!isConstant(value)) continue;
        run.currentOffset = node.sourceOffset;
        const upgraded = this.retyper.constant(value);
        if (upgraded === value) continue;
        node.setElement(i, upgraded);
        hasChanged = true;
      }
    }
    // Nodes that differed only in a pointee are now equal.
    if (hasChanged) uniqueMetadata(run.module);
  }

  private readonly upgradeValue = <T extends Value>(value: T): T => {
    if (!isConstant(value)) return value;
    const constant = this.retyper.constant(value);
    if (constant.operands.length > 0) this.hasCompoundConstants = true;
    return constant as T;
  };

  body(fn: IrFunction): void {
    const { entry } = fn;
    this.oldTypes = new Array(fn.valueIdLimit);
    for (const argument of fn.arguments) {
      this.oldTypes[argument.id] = argument.type;
      writable(argument).type = this.retyper.type(argument.type);
    }
    this.hasCompoundConstants = false;
    this.blocks(entry);
    if (this.hasCompoundConstants) this.run.constantUsers.add(fn);
    if (this.casts.length > 0) {
      const { run, casts } = this;
      const { selection } = run;
      removeUselessCasts(run, fn, selection ? casts.filter((cast) => selection.removesCast(cast.instruction)) : casts);
      this.casts = [];
    }
    if (this.replaced.length > 0) {
      for (const instruction of this.replaced) this.replace(instruction);
      this.replaced = [];
    }
    upgradeFunctionMarkers(this.run, fn);
  }

  /** The loop is alone because V8 would otherwise compile it mid-run and then leave that code on every call. */
  private blocks(entry: BasicBlock | null): void {
    for (let block = entry; block !== null; block = block.next) {
      for (let at = block.first; at !== null; at = at.next) this.instruction(rawInstruction(at));
    }
  }

  private replace(instruction: Instruction): void {
    this.run.currentOffset = instruction.sourceOffset;
    const heir =
      instruction.opcode === "cmpxchg"
        ? upgradeCompareExchange(this.run, instruction)
        : castThroughInteger(this.run, instruction);
    if (heir !== instruction && heir.attachments.length > 0) this.run.annotated.push(heir);
  }

  private oldTypeOf(value: Value): Type {
    if (value.kind === "instruction" || value.kind === "argument") return this.oldTypes[value.id] ?? value.type;
    return value.type;
  }

  private instruction(raw: RawInstruction): void {
    const { run, retyper } = this;
    const { info, type: oldType, extras } = raw;
    run.currentOffset = raw.sourceOffset;
    if (oldType.isLegacy || retyper.mergesStructs) {
      this.oldTypes[raw.id] = oldType;
      raw.type = retyper.retype(oldType);
    }
    if (info.form === "call") this.call(raw.instruction as AnyCallInstruction);
    else if (info.opcode === "bitcast") this.bitcast(raw, oldType);
    else if (info.opcode === "store" && raw.ordering !== null) this.checkAtomic(raw, this.oldTypeOf(raw.value));
    this.operands(raw);
    if (extras !== null) {
      const { attachments, debugLocation, debugRecords } = extras;
      if (attachments.length > 0) run.annotated.push(raw.instruction);
      if (debugLocation !== null || debugRecords.length > 0) run.hasLocations = true;
      for (let i = 0; i < debugRecords.length; i++) debugRecords[i]!.mapValues(this.upgradeValue);
    }

    switch (info.opcode) {
      case "getelementptr":
        this.retypeDetail(raw);
        if (oldType.isLegacy && !run.likeLlvm && hasOnlyZeroIndices(raw.operands)) this.casts.push(raw);
        break;
      case "load":
        this.checkAtomic(raw, oldType);
        this.access(raw, raw.type);
        break;
      case "store":
      case "atomicrmw":
        this.access(raw, retyper.type(raw.value.type));
        break;
      case "alloca":
        this.access(raw, this.retypeDetail(raw));
        break;
      case "cmpxchg":
        this.access(raw, retyper.type(raw.value.type));
        if (raw.failureOrdering === null || raw.type.kind !== "struct") this.replaced.push(raw.instruction);
        break;
      case "call":
      case "callbr":
        this.calls.get(raw.callee)?.push(raw.instruction as AnyCallInstruction);
        break;
      case "invoke":
        this.calls.get(raw.callee)?.push(raw.instruction as AnyCallInstruction);
        if (raw.unwindDestination?.firstNonPhi?.isPad === false) run.oldUnwinders.add(raw.function!);
        break;
      case "unwind":
        run.oldUnwinders.add(raw.function!);
        break;
    }
  }

  private operands(raw: RawInstruction): void {
    const { operands } = raw;
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i]!;
      if (operand instanceof RawInstruction) continue;
      const { kind } = operand;
      if (kind === "int" || kind === "block" || kind === "argument" || kind === "function" || kind === "variable")
        continue;
      if (kind === "metadata") {
        operand.mapValues(this.upgradeValue);
      } else {
        const upgraded = this.upgradeValue(operand);
        if (upgraded !== operand) raw.setOperand(i, upgraded);
      }
    }
  }

  /** Runs while the call's signature and constant arguments still have their pointees. */
  private call(call: AnyCallInstruction): void {
    const raw = rawInstruction(call);
    this.attributes.upgradeCall(call);
    if (call.callee.kind === "asm") upgradeAsmCall(this.run, this.retyper, call, call.callee);
    else raw.detail = this.retyper.retype(call.functionType);
    if (raw.extras?.rare) dropEmptyBundles(this.run, call);
  }

  private bitcast(raw: RawInstruction, oldType: Type): void {
    const source = this.oldTypeOf(raw.value);
    if (scalarTypeOf(oldType).kind === "pointer" && castsAcrossAddressSpaces(this.run.module, source, oldType)) {
      this.replaced.push(raw.instruction);
    } else if ((oldType.isLegacy || source.isLegacy) && !this.run.likeLlvm) {
      this.casts.push(raw);
    }
  }

  /** An atomic `x86_mmx` was always an error, which the verifier would no longer see in a vector. */
  private checkAtomic(raw: RawInstruction, oldType: Type): void {
    if (oldType.kind !== "x86_mmx" || raw.ordering === null) return;
    this.run.refuse("invalid", `an atomic ${raw.opcode} cannot have type x86_mmx`, raw.sourceOffset);
  }

  private retypeDetail(raw: RawInstruction): Type {
    const type = this.retyper.type(raw.detail as Type);
    raw.detail = type;
    this.run.memoryTypes.add(type);
    return type;
  }

  private access(raw: RawInstruction, type: Type): void {
    this.run.memoryTypes.add(type);
    if (raw.align === 0) this.fillAlignment(raw, type);
  }
}
