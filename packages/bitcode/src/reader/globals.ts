/** Reads the records of variables, functions, aliases and ifuncs, and the tables that they refer to. */
import {
  type Comdat,
  type GlobalObject,
  type GlobalValue,
  type GlobalVariable,
  type IrFunction,
  isGlobal,
  poisonOf,
  type Type,
} from "@wyrm/ir-core";
import {
  createGlobal,
  insertGlobal,
  invalid,
  MAX_CALLING_CONVENTION,
  sanitizerMarkers,
  targetOf,
} from "@wyrm/ir-core/internal";
import type { BlockExtent, EntryPlace } from "../bitstream/reader.ts";
import { Block, ModuleCode, SymbolCode } from "../format/codes.ts";
import {
  codeModels,
  comdatSelections,
  dllStorageOfLinkage,
  dllStorages,
  linkages,
  linkagesWithImplicitComdat,
  threadLocalModes,
  unnamedAddresses,
  VariableBit,
  visibilities,
} from "../format/encodings.ts";
import type { AttributeTable } from "./attributes.ts";
import { alignmentOf, decode, entryOf, type Source } from "./source.ts";
import type { TextTable } from "./text-table.ts";
import { pointeeOf, type ValueTable } from "./values.ts";

const recordCodes = {
  variable: ModuleCode.GLOBALVAR,
  function: ModuleCode.FUNCTION,
  alias: ModuleCode.ALIAS,
  ifunc: ModuleCode.IFUNC,
} as const;

type ContentName = "initializer" | "aliasee" | "resolver" | "personality" | "prefix" | "prologue";

/** Something that a global's record names by an id which is defined later. */
interface Reference<T> {
  readonly global: T;
  readonly id: number;
}

export class GlobalReader {
  /** In the order of their bodies. */
  readonly definedFunctions: IrFunction[] = [];
  private readonly source: Source;
  private readonly strings: TextTable;
  private readonly values: ValueTable;
  private readonly attributes: AttributeTable;
  private readonly sections: string[] = [];
  private readonly collectors: string[] = [];
  private readonly comdats: Comdat[] = [];
  private readonly withImplicitComdat = new Set<GlobalValue>();
  private readonly contents: (Reference<GlobalValue> & { readonly name: ContentName })[] = [];
  private readonly attributeIds: Reference<IrFunction | GlobalVariable>[] = [];

  constructor(source: Source, strings: TextTable, values: ValueTable, attributes: AttributeTable) {
    this.source = source;
    this.strings = strings;
    this.values = values;
    this.attributes = attributes;
  }

  /** False if the current record of the module block is not about globals. */
  readRecord(): boolean {
    const { source } = this;
    const { code } = source.record;
    if (code === ModuleCode.FUNCTION) this.readFunction();
    else if (code === ModuleCode.GLOBALVAR) this.readVariable();
    else if (code === ModuleCode.ALIAS || code === ModuleCode.ALIAS_OLD || code === ModuleCode.IFUNC) this.readAlias();
    else if (code === ModuleCode.COMDAT) this.readComdat();
    else if (code === ModuleCode.SECTIONNAME) this.sections.push(source.takeText());
    else if (code === ModuleCode.GCNAME) this.collectors.push(source.takeText());
    else return false;
    return true;
  }

  /** Reads the symbol table that named globals before there was a string table. */
  readNames(block: BlockExtent): void {
    const { source } = this;
    const { module } = source;
    if (source.version >= 2) return;
    const { hasComdats } = targetOf(module.targetTriple);
    for (source.stream.enter(block); source.nextRecord(); ) {
      const { code } = source.record;
      if (code !== SymbolCode.ENTRY && code !== SymbolCode.FNENTRY) continue;
      const global = this.values.get(source.take());
      if (code === SymbolCode.FNENTRY) source.step();
      if (!isGlobal(global)) throw invalid("expected the id of a global");
      global.name = checkedName(source.takeText());
      if (hasComdats && this.withImplicitComdat.has(global))
        (global as GlobalObject).comdat = module.comdat(global.name);
    }
  }

  setAttributes(): void {
    this.attributes.readBlocks();
    this.resolve(this.attributeIds, ({ global, id }) => {
      if (global.kind === "function") global.attributes = this.attributes.list(id, global.arguments.length);
      else global.attributes = this.attributes.list(id, 0).fn;
    });
  }

  /** Lets `isDeclaration` answer before the constants are read. */
  markDefinitions(): void {
    const standIn = poisonOf(this.source.context.ptr);
    for (const { global, name } of this.contents)
      if (global.kind !== "function") Object.assign(global, { [name]: standIn });
  }

  setContents(): void {
    const { values } = this;
    this.resolve(this.contents, ({ global, id, name }) => {
      const constant = values.constant(id);
      if (name === "initializer") values.expectType(constant, global.valueType);
      else if (global.kind !== "function" && constant.type.kind !== "pointer") {
        throw invalid(`expected a pointer as the ${name}, found a constant of type ${constant.type}`);
      }
      (global as GlobalValue & Record<ContentName, unknown>)[name] = constant;
    });
  }

  private resolve<T extends Reference<GlobalValue>>(references: readonly T[], apply: (reference: T) => void): void {
    for (const reference of references) {
      try {
        apply(reference);
      } catch (error) {
        throw this.source.stream.placed(error, placeOf(reference.global));
      }
    }
  }

  private readComdat(): void {
    const { source } = this;
    const tableName = this.takeName();
    const selection = decode(comdatSelections, source.take(), "a comdat selection");
    const comdat = source.module.comdat(source.version >= 2 ? tableName : source.takeText(source.takeCount()));
    comdat.selection = selection;
    this.comdats.push(comdat);
  }

  private readVariable(): void {
    const { source } = this;
    const name = this.takeName();
    const type = source.takeType();
    const bits = source.take();
    const isExplicit = (bits & VariableBit.EXPLICIT_TYPE) !== 0;
    const valueType = isExplicit ? type : pointeeOf(type);
    const variable = this.add("variable", name, valueType, isExplicit ? bits >>> 2 : addressSpaceOf(type));
    variable.isConstant = (bits & VariableBit.CONSTANT) !== 0;
    this.noteContent(variable, "initializer", source.take() - 1);
    const linkage = this.takeLinkage(variable);
    this.takePlacement(variable);
    this.takeVisibility(variable);
    this.takeThreadLocal(variable);
    this.takeUnnamedAddress(variable);
    variable.isExternallyInitialized = source.takeOr(0) !== 0;
    this.takeDllStorage(variable);
    this.takeComdat(variable, linkage);
    this.noteAttributes(variable, source.takeOr(0));
    variable.isDsoLocal = source.takeOr(0) === 1;
    this.takePartition(variable);
    const markers = source.takeOr(0);
    if (markers !== 0) variable.sanitizerMarkers = sanitizerMarkers.filter((_, bit) => (markers >> bit) & 1);
    variable.codeModel = decode(codeModels, source.takeOr(0), "a code model");
  }

  private readFunction(): void {
    const { source } = this;
    const name = this.takeName();
    const addressSpaceIndex = source.at + 16;
    const addressSpace =
      addressSpaceIndex < source.record.count
        ? source.record.low[addressSpaceIndex]!
        : source.module.dataLayout.programAddressSpace;
    const type = source.takeType();
    const signature = type.kind === "pointer" ? pointeeOf(type) : type;
    if (signature.kind !== "function") throw invalid(`expected a function type, found ${signature}`);
    source.spend(signature.parameters.length, "parameters");
    const fn = this.add("function", name, signature, addressSpace);
    fn.callingConvention = source.take();
    if (fn.callingConvention > MAX_CALLING_CONVENTION) {
      throw invalid(`expected a calling convention up to ${MAX_CALLING_CONVENTION}, found ${fn.callingConvention}`);
    }
    if (source.take() === 0) this.definedFunctions.push(fn);
    const linkage = this.takeLinkage(fn);
    this.noteAttributes(fn, source.take());
    this.takePlacement(fn);
    this.takeVisibility(fn);
    const collector = source.takeOr(0);
    if (collector !== 0) fn.gc = entryOf(this.collectors, collector - 1, "garbage collector");
    this.takeUnnamedAddress(fn);
    // What 3.4 and 3.5 called prefix data is here, and it is what is now called a prologue.
    this.noteContent(fn, "prologue", source.takeOr(0) - 1);
    this.takeDllStorage(fn);
    if (source.remaining === 0) source.noteClue("functions that cannot have a comdat", 3.0, 3.4);
    this.takeComdat(fn, linkage);
    this.noteContent(fn, "prefix", source.takeOr(0) - 1);
    this.noteContent(fn, "personality", source.takeOr(0) - 1);
    fn.isDsoLocal = source.takeOr(0) === 1;
    source.at = Math.min(addressSpaceIndex + 1, source.record.count);
    this.takePartition(fn);
  }

  private readAlias(): void {
    const { source } = this;
    const { code } = source.record;
    const name = this.takeName();
    const type = source.takeType();
    const kind = code === ModuleCode.IFUNC ? "ifunc" : "alias";
    const global =
      code === ModuleCode.ALIAS_OLD
        ? this.add(kind, name, pointeeOf(type), addressSpaceOf(type))
        : this.add(kind, name, type, source.take());
    this.noteContent(global, kind === "alias" ? "aliasee" : "resolver", source.take());
    this.takeLinkage(global);
    this.takeVisibility(global);
    if (kind === "alias") {
      this.takeDllStorage(global);
      this.takeThreadLocal(global);
      this.takeUnnamedAddress(global);
    }
    global.isDsoLocal = source.takeOr(0) === 1;
    this.takePartition(global);
  }

  private add<Kind extends GlobalValue["kind"]>(
    kind: Kind,
    name: string,
    valueType: Type,
    addressSpace: number,
  ): Extract<GlobalValue, { kind: Kind }> {
    const { source } = this;
    const global = createGlobal(source.module, kind, source.pointerTo(valueType, addressSpace), valueType);
    global.sourceOffset = source.stream.offset;
    this.values.list.push(global);
    return insertGlobal(global, name);
  }

  private noteContent(global: GlobalValue, name: ContentName, id: number): void {
    if (id >= 0) this.contents.push({ global, id, name });
  }

  private noteAttributes(global: IrFunction | GlobalVariable, id: number): void {
    if (id !== 0) this.attributeIds.push({ global, id });
  }

  private takeName(): string {
    const { source } = this;
    return source.version < 2 ? "" : checkedName(this.strings.get(source.take(), source.take()));
  }

  /** Gives the code, which says more than the linkage does. */
  private takeLinkage(global: GlobalValue): number {
    const code = this.source.take();
    global.dllStorage = dllStorageOfLinkage.decode(code) ?? null;
    if (global.dllStorage === null) global.linkage = decode(linkages, code, "a linkage");
    return code;
  }

  private takePlacement(global: GlobalObject): void {
    global.align = alignmentOf(this.source.take());
    const section = this.source.take();
    if (section !== 0) global.section = entryOf(this.sections, section - 1, "section");
  }

  /** Old releases let a local symbol have a visibility and a storage class, which meant nothing. */
  private takeVisibility(global: GlobalValue): void {
    const visibility = decode(visibilities, this.source.takeOr(0), "a visibility");
    if (!global.hasLocalLinkage) global.visibility = visibility;
  }

  private takeDllStorage(global: GlobalValue): void {
    const storage = decode(dllStorages, this.source.takeOr(0), "a DLL storage class");
    if (storage !== null && !global.hasLocalLinkage) global.dllStorage = storage;
  }

  private takeThreadLocal(global: GlobalValue): void {
    global.threadLocal = decode(threadLocalModes, this.source.takeOr(0), "a thread-local model");
  }

  private takeUnnamedAddress(global: GlobalValue): void {
    global.unnamedAddress = decode(unnamedAddresses, this.source.takeOr(0), "a kind of unnamed address");
  }

  private takeComdat(global: IrFunction | GlobalVariable, linkage: number): void {
    const { source } = this;
    if (source.remaining === 0 && linkagesWithImplicitComdat.includes(linkage)) this.withImplicitComdat.add(global);
    const id = source.takeOr(0);
    if (id !== 0) global.comdat = entryOf(this.comdats, id - 1, "comdat");
  }

  private takePartition(global: GlobalValue): void {
    const { source } = this;
    const offset = source.takeOr(0);
    const length = source.takeOr(0);
    if (length > 0) global.partition = this.strings.get(offset, length);
  }
}

function placeOf({ sourceOffset, kind }: GlobalValue): EntryPlace {
  return { offset: sourceOffset, blockId: Block.MODULE, code: recordCodes[kind] };
}

function addressSpaceOf(type: Type): number {
  return type.kind === "pointer" ? type.addressSpace : 0;
}

export function checkedName(name: string): string {
  if (name.includes("\0")) throw invalid("a name cannot hold a zero byte");
  return name;
}
