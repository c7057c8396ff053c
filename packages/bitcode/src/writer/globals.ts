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
} from "@wyrm/ir-core";
import { alignmentCode, eras, placed, sanitizerMarkers } from "@wyrm/ir-core/internal";
import type { BitstreamWriter } from "../bitstream/writer.ts";
import { ModuleCode } from "../format/codes.ts";
import {
  codeModels,
  comdatSelections,
  dllStorages,
  linkages,
  threadLocalModes,
  unnamedAddresses,
  VariableBit,
  visibilities,
} from "../format/encodings.ts";
import { Numbering } from "./numbering.ts";
import { legacyError } from "./refusals.ts";
import { StringPool } from "./string-pool.ts";
import type { Tables } from "./tables.ts";

export class GlobalWriter {
  /** The string table. */
  readonly strings = new StringPool();
  private readonly out: BitstreamWriter;
  private readonly tables: Tables;
  private readonly sections = new Numbering([""]);
  private readonly collectors = new Numbering([""]);
  private readonly comdats = new Numbering<Comdat | null>([null]);
  /** A comdat mostly has the name of one of its members, and shares it. */
  private readonly comdatNames = new Map<string, { offset: number; length: number }>();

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
      this.comdatNames.set(name, { offset: this.strings.length, length: this.strings.add(name) });
      this.pushName(name);
      out.push(comdatSelections.encode(selection));
      out.emit(ModuleCode.COMDAT);
    }
  }

  /** Pushes where a name is in the string table. */
  private pushName(name: string): void {
    const shared = this.comdatNames.size === 0 ? undefined : this.comdatNames.get(name);
    this.out.push(name === "" ? 0 : (shared?.offset ?? this.strings.length));
    this.out.push(shared?.length ?? this.strings.add(name));
  }

  private pushPartition({ partition }: GlobalValue): void {
    if (this.tables.release >= 9) this.pushName(partition);
  }

  private writeGlobal(global: GlobalValue): void {
    const { release, types } = this.tables;
    if (!eras.linkages.has(global.linkage, release)) throw legacyError(`the linkage '${global.linkage}'`);
    this.pushName(global.name);
    this.out.push(types.idOf(global.valueType));
    types.admit(global.type);
    if (global.kind === "variable") this.writeVariable(global);
    else if (global.kind === "function") this.writeFunction(global);
    else this.writeAlias(global);
  }

  /** The id plus one, or 0 for null. */
  private referenceTo(constant: Constant | null): number {
    return constant === null ? 0 : this.tables.values.idOf(constant) + 1;
  }

  private writeVariable(variable: GlobalVariable): void {
    const { out } = this;
    const { attributes, isConstant, type } = variable;
    const list = attributes.isEmpty ? AttributeList.empty : new AttributeList(attributes, AttributeSet.empty, []);
    out.pushAll([
      (type.addressSpace << 2) | VariableBit.EXPLICIT_TYPE | (isConstant ? VariableBit.CONSTANT : 0),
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
      this.tables.attributes.idOf(list),
      +variable.isDsoLocal,
    ]);
    this.pushPartition(variable);
    const markers = variable.sanitizerMarkers.reduce(
      (bits, marker) => bits | (1 << sanitizerMarkers.indexOf(marker)),
      0,
    );
    if (this.tables.release >= 15) out.push(markers);
    if (this.tables.release >= 18) out.push(codeModels.encode(variable.codeModel));
    out.emit(ModuleCode.GLOBALVAR);
  }

  private writeFunction(fn: IrFunction): void {
    this.out.pushAll([
      fn.callingConvention,
      +fn.isDeclaration,
      linkages.encode(fn.linkage),
      this.tables.attributes.idOf(fn.attributes),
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
    ]);
    if (this.tables.release >= 8) this.out.push(fn.type.addressSpace);
    this.pushPartition(fn);
    this.out.emit(ModuleCode.FUNCTION);
  }

  private writeAlias(global: GlobalAlias | GlobalIFunc): void {
    const { out } = this;
    const isAlias = global.kind === "alias";
    out.push(global.type.addressSpace);
    out.push(this.tables.values.idOf(isAlias ? global.aliasee : global.resolver));
    out.push(linkages.encode(global.linkage));
    out.push(visibilities.encode(global.visibility));
    if (isAlias) {
      out.push(dllStorages.encode(global.dllStorage));
      out.push(threadLocalModes.encode(global.threadLocal));
      out.push(unnamedAddresses.encode(global.unnamedAddress));
    }
    out.push(+global.isDsoLocal);
    this.pushPartition(global);
    out.emit(isAlias ? ModuleCode.ALIAS : ModuleCode.IFUNC);
  }
}
