/** The records of the module block itself: the target, comdats and globals. */
import {
  AttributeList,
  AttributeSet,
  type Comdat,
  type Constant,
  type GlobalAlias,
  type GlobalIFunc,
  type GlobalValue,
  type GlobalVariable,
  type IrFunction,
  type Linkage,
} from "@wyrm/ir-core";
import { alignmentCode, placed } from "@wyrm/ir-core/internal";
import type { BitstreamWriter } from "../bitstream/writer.ts";
import { ModuleCode } from "../format/codes.ts";
import {
  codeModels,
  comdatSelections,
  dllStorages,
  linkages,
  sanitizerMarkers,
  threadLocalModes,
  unnamedAddresses,
  VariableBit,
  visibilities,
} from "../format/encodings.ts";
import { Numbering } from "./numbering.ts";
import { legacyError } from "./refusals.ts";
import { StringPool } from "./string-pool.ts";
import type { Tables } from "./tables.ts";

const LEGACY_LINKAGES: readonly Linkage[] = [
  "linker_private",
  "linker_private_weak",
  "linker_private_weak_def_auto",
  "linkonce_odr_auto_hide",
];

const CODES = {
  variable: ModuleCode.GLOBALVAR,
  function: ModuleCode.FUNCTION,
  alias: ModuleCode.ALIAS,
  ifunc: ModuleCode.IFUNC,
};

export class GlobalWriter {
  /** The string table. */
  readonly strings = new StringPool();
  private readonly out: BitstreamWriter;
  private readonly tables: Tables;
  private readonly sections = new Numbering([""]);
  private readonly collectors = new Numbering([""]);
  private readonly comdats = new Numbering<Comdat | null>([null]);
  /** A comdat mostly has the name of one of its members, and shares it. */
  private readonly comdatNames = new Map<string, readonly [offset: number, length: number]>();

  constructor(out: BitstreamWriter, tables: Tables) {
    this.out = out;
    this.tables = tables;
  }

  write(): void {
    const { out } = this;
    const { module } = this.tables;
    if (module.targetTriple !== "") out.emitText(ModuleCode.TRIPLE, module.targetTriple);
    if (module.dataLayout.text !== "") out.emitText(ModuleCode.DATALAYOUT, module.dataLayout.text);
    if (module.inlineAsm !== "") out.emitText(ModuleCode.ASM, module.inlineAsm);
    out.emitText(ModuleCode.SOURCE_FILENAME, module.sourceFileName);
    this.writeNames();
    for (const global of module.globals) {
      try {
        this.writeGlobal(global);
      } catch (error) {
        throw placed(error, () => module.origin.locate(global.sourceOffset));
      }
    }
  }

  /** Sections, collectors and comdats, which globals refer to by their positions counted from 1. */
  private writeNames(): void {
    const { out, sections, collectors, comdats } = this;
    const { variables, functions } = this.tables.module;
    for (const { section, comdat } of [...variables, ...functions]) {
      sections.idOf(section);
      comdats.idOf(comdat);
    }
    for (const { gc } of functions) collectors.idOf(gc);
    for (const section of sections.items.slice(1)) out.emitText(ModuleCode.SECTIONNAME, section);
    for (const collector of collectors.items.slice(1)) out.emitText(ModuleCode.GCNAME, collector);
    for (const { name, selection } of comdats.items.slice(1) as Comdat[]) {
      this.comdatNames.set(name, this.placeOf(name));
      this.emit(ModuleCode.COMDAT, name, [comdatSelections.encode(selection)]);
    }
  }

  /** Where a name is in the string table. */
  private placeOf(name: string): readonly [offset: number, length: number] {
    if (name === "") return [0, 0];
    return this.comdatNames.get(name) ?? [this.strings.length, this.strings.add(name)];
  }

  private emit(code: number, name: string, operands: readonly number[]): void {
    for (const operand of this.placeOf(name)) this.out.push(operand);
    for (const operand of operands) this.out.push(operand);
    this.out.emit(code);
  }

  private writeGlobal(global: GlobalValue): void {
    if (global.type.isLegacy) throw legacyError(`the type ${global.type}`);
    if (LEGACY_LINKAGES.includes(global.linkage)) throw legacyError(`the linkage '${global.linkage}'`);
    this.emit(CODES[global.kind], global.name, this.operandsOf(global));
  }

  private operandsOf(global: GlobalValue): number[] {
    if (global.kind === "variable") return this.variableOperands(global);
    return global.kind === "function" ? this.functionOperands(global) : this.aliasOperands(global);
  }

  /** The id plus one, or 0 for null. */
  private referenceTo(constant: Constant | null): number {
    return constant === null ? 0 : this.tables.values.idOf(constant) + 1;
  }

  private variableOperands(variable: GlobalVariable): number[] {
    const { types, attributes } = this.tables;
    const list = variable.attributes.isEmpty
      ? AttributeList.empty
      : new AttributeList(variable.attributes, AttributeSet.empty, []);
    return [
      types.idOf(variable.valueType),
      (variable.type.addressSpace << 2) | VariableBit.EXPLICIT_TYPE | (variable.isConstant ? VariableBit.CONSTANT : 0),
      this.referenceTo(variable.initializer),
      linkages.encode(variable.linkage),
      alignmentCode(variable.align),
      this.sections.idOf(variable.section),
      visibilities.encode(variable.visibility),
      threadLocalModes.encode(variable.threadLocal),
      unnamedAddresses.encode(variable.unnamedAddress),
      +variable.isExternallyInitialized,
      dllStorages.encode(variable.dllStorage),
      this.comdats.idOf(variable.comdat),
      attributes.idOf(list),
      +variable.isDsoLocal,
      ...this.placeOf(variable.partition),
      variable.sanitizerMarkers.reduce((bits, marker) => bits | (1 << sanitizerMarkers.indexOf(marker)), 0),
      codeModels.encode(variable.codeModel),
    ];
  }

  private functionOperands(fn: IrFunction): number[] {
    const { types, attributes } = this.tables;
    return [
      types.idOf(fn.valueType),
      fn.callingConvention,
      +fn.isDeclaration,
      linkages.encode(fn.linkage),
      attributes.idOf(fn.attributes),
      alignmentCode(fn.align),
      this.sections.idOf(fn.section),
      visibilities.encode(fn.visibility),
      this.collectors.idOf(fn.gc),
      unnamedAddresses.encode(fn.unnamedAddress),
      this.referenceTo(fn.prologue),
      dllStorages.encode(fn.dllStorage),
      this.comdats.idOf(fn.comdat),
      this.referenceTo(fn.prefix),
      this.referenceTo(fn.personality),
      +fn.isDsoLocal,
      fn.type.addressSpace,
      ...this.placeOf(fn.partition),
    ];
  }

  private aliasOperands(global: GlobalAlias | GlobalIFunc): number[] {
    const isAlias = global.kind === "alias";
    const ofAliasOnly = [
      dllStorages.encode(global.dllStorage),
      threadLocalModes.encode(global.threadLocal),
      unnamedAddresses.encode(global.unnamedAddress),
    ];
    return [
      this.tables.types.idOf(global.valueType),
      global.type.addressSpace,
      this.tables.values.idOf(isAlias ? global.aliasee : global.resolver),
      linkages.encode(global.linkage),
      visibilities.encode(global.visibility),
      ...(isAlias ? ofAliasOnly : []),
      +global.isDsoLocal,
      ...this.placeOf(global.partition),
    ];
  }
}
