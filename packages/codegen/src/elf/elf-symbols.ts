import type { Comdat } from "@wyrm/ir-core";
import { ByteWriter } from "../data/byte-writer.ts";
import { linkerNameOf } from "../data/linker-names.ts";
import type { ObjectSymbol, SymbolTable } from "../object/symbols.ts";
import type { ElfSection } from "./elf-section.ts";

export const SYMBOL_SIZE = 24;
/** Section indices from here on have special meanings, so a real one this large is kept in a table of its own. */
export const FIRST_RESERVED_INDEX = 0xff00;
const INDEX_ELSEWHERE = 0xffff;
// Negative, to tell them from real indices. Their low 16 bits are what ELF wants.
const ABSOLUTE = 0xfff1 - 0x10000;
const COMMON = 0xfff2 - 0x10000;

const TYPES = { notype: 0, object: 1, function: 2, section: 3, file: 4, tls_object: 6, gnu_indirect_function: 10 };
const BINDINGS = { temporary: 0, local: 0, global: 1, weak: 2 };
const VISIBILITIES = { default: 0, hidden: 2, protected: 3 };
/** The index of a symbol that is wanted and has no entry yet. */
export const WANTED = -1;

/** The symbol table of the file, in which the local symbols come first. */
export class ElfSymbols {
  readonly entries = new ByteWriter();
  readonly sectionIndices = new ByteWriter();
  /** By symbol id. A temporary symbol gets an entry only if it is `WANTED`. */
  readonly indices: Int32Array;
  count = 0;
  private readonly symbols: SymbolTable;
  private readonly strings: ByteWriter;
  private readonly ownSignatures = new Map<Comdat, number>();

  constructor(symbols: SymbolTable, strings: ByteWriter) {
    this.symbols = symbols;
    this.strings = strings;
    this.indices = new Int32Array(symbols.all.length);
  }

  addLocals(sourceName: string, sections: readonly ElfSection[]): void {
    this.add("", 0, 0);
    this.add(sourceName.replaceAll("\0", ""), TYPES.file, ABSOLUTE);
    for (const section of sections)
      if (section.symbolIndex === WANTED) section.symbolIndex = this.add("", TYPES.section, section.index);
    for (const symbol of this.symbols.all) {
      if (symbol.binding === "local") this.addSymbol(symbol, symbol.name);
      else if (symbol.binding === "temporary" && this.indices[symbol.id] === WANTED)
        this.addSymbol(symbol, `.L${symbol.id}`);
    }
  }

  /** A group is known by the name of a symbol. Where there is none of that name, a local one is made. */
  addSignature(comdat: Comdat, groupIndex: number): void {
    const name = linkerNameOf(comdat.name);
    if (this.symbols.find(name) === undefined) this.ownSignatures.set(comdat, this.add(name, 0, groupIndex));
  }

  addGlobals(): void {
    for (const symbol of this.symbols.all) if (!symbol.isLocal) this.addSymbol(symbol, symbol.name);
  }

  signatureOf(comdat: Comdat): number {
    return this.ownSignatures.get(comdat) ?? this.indices[this.symbols.find(linkerNameOf(comdat.name))!.id]!;
  }

  private addSymbol(symbol: ObjectSymbol, name: string): void {
    const { commonAlign, offset, size } = symbol;
    const info = (BINDINGS[symbol.binding] << 4) | TYPES[symbol.type];
    const section = commonAlign > 0 ? COMMON : ((symbol.section as ElfSection | null)?.index ?? 0);
    this.indices[symbol.id] = this.add(
      name,
      info,
      section,
      VISIBILITIES[symbol.visibility],
      commonAlign || offset,
      size,
    );
  }

  private add(name: string, info: number, section: number, visibility = 0, value = 0, size = 0): number {
    const { entries, strings } = this;
    entries.u32(name === "" ? 0 : strings.length);
    if (name !== "") strings.terminatedString(name);
    entries.u8(info);
    entries.u8(visibility);
    entries.u16(section < FIRST_RESERVED_INDEX ? section : INDEX_ELSEWHERE);
    entries.u64(value);
    entries.u64(size);
    this.sectionIndices.u32(section < FIRST_RESERVED_INDEX ? 0 : section);
    return this.count++;
  }
}
