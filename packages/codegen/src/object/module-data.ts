/** Everything of an object file that is not code: variables, aliases, constructors and constants. */
import type {
  Constant,
  GlobalAlias,
  GlobalIFunc,
  GlobalValue,
  GlobalVariable,
  IrFunction,
  Module,
} from "@wyrm/ir-core";
import { type DataImage, ImageMaker } from "../data/image.ts";
import { alignmentOf, baseOf, LARGE_ALIGN } from "../data/placement.ts";
import { refuseModuleAssembly } from "../data/refusals.ts";
import {
  blaming,
  DEFAULT_PRIORITY,
  isDefinedHere,
  isSpecial,
  retainedGlobals,
  structorsOf,
  unsupportedIn,
} from "../data/special-globals.ts";
import { DATA, DATA_VIA_STUB, type Relocation } from "./fragment.ts";
import {
  constantSection,
  FINI_ARRAY,
  INIT_ARRAY,
  RELOCATED_READ_ONLY,
  retained,
  variableSection,
} from "./section-choice.ts";
import type { ObjectWriter, Section, SectionKind } from "./sections.ts";
import type { ObjectSymbol, SymbolTable } from "./symbols.ts";

const POINTER_SIZE = 8;

export class ModuleData<S extends Section> {
  private readonly module: Module;
  private readonly symbols: SymbolTable;
  private readonly writer: ObjectWriter<S>;
  private readonly images: ImageMaker;
  private readonly retained: Set<GlobalValue | null>;
  private readonly constants = new Map<string, { symbol: ObjectSymbol; bytes: Uint8Array }>();
  private readonly pointers = new Map<Constant, { slot: ObjectSymbol; user: IrFunction }>();
  private readonly personalities: Constant[] = [];
  /** These can be checked only once every symbol has its section. */
  private readonly differences: { owner: GlobalValue; section: Section; relocation: Relocation }[] = [];

  constructor(module: Module, symbols: SymbolTable, writer: ObjectWriter<S>) {
    refuseModuleAssembly(module);
    this.module = module;
    this.symbols = symbols;
    this.writer = writer;
    this.images = new ImageMaker(module.dataLayout);
    this.retained = retainedGlobals(module);
  }

  constant(bytes: Uint8Array): ObjectSymbol {
    const key = bytes.join();
    if (!this.constants.has(key))
      this.constants.set(key, { symbol: this.symbols.temporary("C"), bytes: bytes.slice() });
    return this.constants.get(key)!.symbol;
  }

  /** A slot that holds this address, through which read-only tables reach other shared objects. */
  pointerTo(address: Constant, user: IrFunction): ObjectSymbol {
    if (!this.pointers.has(address)) this.pointers.set(address, { slot: this.symbols.temporary("ref"), user });
    return this.pointers.get(address)!.slot;
  }

  /** As `pointerTo`. GNU ld takes two personalities whose slots share a section for one, so each gets its own. */
  pointerToPersonality(personality: Constant, user: IrFunction): ObjectSymbol {
    if (!this.personalities.includes(personality)) this.personalities.push(personality);
    return this.pointerTo(personality, user);
  }

  sectionOf(global: GlobalVariable | IrFunction, kind: SectionKind): S {
    const { comdat } = global;
    if (comdat !== null && comdat.selection !== "any" && comdat.selection !== "nodeduplicate")
      throw unsupportedIn(global, `ELF has no comdat of the kind '${comdat.selection}'`);
    return this.writer.section(this.retained.has(global) ? retained(kind) : kind, comdat);
  }

  appendConstant(section: Section, constant: Constant, owner: GlobalValue): void {
    blaming(owner, () => this.appendImage(section, this.images.imageOf(constant), owner));
  }

  /** Call it after the last function. */
  finish(): void {
    const { module } = this;
    for (const variable of module.variables)
      if (isDefinedHere(variable) && !isSpecial(variable)) blaming(variable, () => this.addVariable(variable));
    for (const alias of [...module.aliases, ...module.ifuncs]) if (isDefinedHere(alias)) this.addAlias(alias);
    this.addStructors("llvm.global_ctors", INIT_ARRAY);
    this.addStructors("llvm.global_dtors", FINI_ARRAY);
    this.addPools();
    for (const { owner, section, relocation } of this.differences) {
      const { symbol, minus } = relocation as Relocation & { minus: ObjectSymbol };
      // The linker may reorder the entries of a section that it merges.
      const isFixed = minus.section === symbol.section && minus.section !== null && !minus.section.kind.entrySize;
      if (minus.section !== section && !isFixed)
        throw unsupportedIn(
          owner,
          "an object file cannot hold the distance between symbols that the linker places apart",
        );
    }
  }

  private addVariable(variable: GlobalVariable): void {
    if (variable.linkage === "appending") throw unsupportedIn(variable, "an object file has no appending linkage");
    const symbol = this.symbols.of(variable);
    const image = this.images.imageOf(variable.initializer!);
    const align = alignmentOf(variable, image.size);
    symbol.size = image.size;
    if (variable.linkage === "common") {
      if (variable.threadLocal === null && variable.section === "") {
        symbol.size ||= 1;
        symbol.commonAlign = align;
        return;
      }
      symbol.binding = "weak";
    }
    const section = this.sectionOf(variable, variableSection(variable, image, align));
    section.align(align);
    section.define(symbol);
    this.appendImage(section, image, variable);
  }

  private appendImage(section: Section, image: DataImage, owner: GlobalValue): void {
    const relocations = image.relocations.map(({ offset, size, target, minus, addend, allowsStub }) => {
      if (target.threadLocal !== null || (minus !== null && minus.threadLocal !== null))
        throw unsupportedIn(owner, "the address of a thread-local variable is not known before the program runs");
      const symbol = this.symbols.of(target);
      const isTableEntry = size === 4 && owner.kind === "variable" && minus?.kind === "variable";
      const kind = allowsStub && isTableEntry && symbol.needsGot ? DATA_VIA_STUB : DATA;
      const relocation = { offset, size, kind, symbol, addend, minus: minus && this.symbols.of(minus) };
      if (minus !== null) this.differences.push({ owner, section, relocation });
      return relocation;
    });
    section.add(image.bytes, relocations, image.size);
  }

  private addAlias(alias: GlobalAlias | GlobalIFunc): void {
    const symbol = this.symbols.of(alias);
    const { base, offset, isIndirect } = baseOf(alias, this.images.addresses);
    if (isIndirect) symbol.type = "gnu_indirect_function";
    const baseSymbol = this.symbols.of(base);
    if (baseSymbol.section === null) throw unsupportedIn(alias, "an alias must lie in a section of this object");
    if (symbol.type === "object") symbol.type = baseSymbol.type;
    symbol.size = offset < 0 ? 0 : Math.max(0, baseSymbol.size - offset);
    symbol.section = baseSymbol.section;
    this.writer.alias(symbol, baseSymbol, offset);
  }

  private addStructors(list: "llvm.global_ctors" | "llvm.global_dtors", kind: SectionKind): void {
    for (const { priority, function: target, key } of structorsOf(this.module, list)) {
      const name = priority === DEFAULT_PRIORITY ? kind.name : `${kind.name}.${String(priority).padStart(5, "0")}`;
      const section = this.writer.section({ ...kind, name }, key !== null && "comdat" in key ? key.comdat : null);
      section.align(POINTER_SIZE);
      this.appendConstant(section, target, this.module.getGlobal(list)!);
    }
  }

  private addPools(): void {
    for (const { symbol, bytes } of this.constants.values()) {
      const align = Math.min(LARGE_ALIGN, 2 ** Math.ceil(Math.log2(bytes.length || 1)));
      const section = this.writer.section(constantSection(bytes.length, align));
      section.align(align);
      section.define(symbol);
      section.add(bytes);
    }
    for (const [address, { slot, user }] of this.pointers) {
      const rank = this.personalities.indexOf(address);
      const name = `${RELOCATED_READ_ONLY.name}${rank > 0 ? `.personality.${rank}` : ""}`;
      const section = this.writer.section({ ...RELOCATED_READ_ONLY, name });
      section.align(POINTER_SIZE);
      section.define(slot);
      this.appendConstant(section, address, user);
    }
  }
}
