/** Lays out a relocatable 64-bit little-endian ELF file. */
import type { Comdat } from "@wyrm/ir-core";
import { alignUp, ByteWriter } from "../data/byte-writer.ts";
import { ObjectWriter, type SectionKind } from "../object/sections.ts";
import type { ObjectSymbol, SymbolTable } from "../object/symbols.ts";
import { ElfSection } from "./elf-section.ts";
import { ElfSymbols, FIRST_RESERVED_INDEX, SYMBOL_SIZE } from "./elf-symbols.ts";
import { type ElfTarget, RELOCATION_SIZE, resolveRelocations, writeRelocations } from "./relocations.ts";

const TYPES = {
  ...{ null: 0, progbits: 1, symtab: 2, strtab: 3, rela: 4, note: 7, nobits: 8 },
  ...{ init_array: 14, fini_array: 15, preinit_array: 16, group: 17, symtab_shndx: 18, unwind: 0x70000001 },
};
const FLAGS: Readonly<Record<string, number>> = {
  ...{ w: 0x1, a: 0x2, x: 0x4, M: 0x10, S: 0x20 },
  ...{ I: 0x40, G: 0x200, T: 0x400, R: 0x200000, e: 0x80000000 },
};
const FILE_HEADER_SIZE = 64;
const SECTION_HEADER_SIZE = 64;
const GROUP_IS_COMDAT = 1;
const GNU_ABI = 3;
/** A section's alignment binds its address, not its place in a relocatable file. */
const MAX_FILE_ALIGN = 16;

// The tables come first, so that their indices fit the file header however many sections follow.
const STRINGS_INDEX = 1;
const SYMBOLS_INDEX = 2;

class Header {
  readonly name: string;
  readonly type: keyof typeof TYPES;
  readonly flags: string;
  readonly align: number;
  readonly entrySize: number;
  size = 0;
  link = 0;
  info = 0;
  offset = 0;
  write: ((out: ByteWriter) => void) | null = null;

  constructor(name: string, type: keyof typeof TYPES, flags: string, align: number, entrySize = 0) {
    this.name = name;
    this.type = type;
    this.flags = flags;
    this.align = align;
    this.entrySize = entrySize;
  }

  hold(contents: ByteWriter): this {
    this.size = contents.length;
    this.write = (out) => out.copy(contents.bytes, 0, contents.length);
    return this;
  }
}

interface Group {
  readonly index: number;
  readonly members: number[];
}

export class ElfWriter extends ObjectWriter<ElfSection> {
  private readonly target: ElfTarget;
  private readonly symbols: SymbolTable;
  private readonly sourceName: string;
  private readonly sections: ElfSection[] = [];

  constructor(target: ElfTarget, symbols: SymbolTable, sourceName: string) {
    super();
    this.target = target;
    this.symbols = symbols;
    this.sourceName = sourceName;
  }

  protected createSection(kind: SectionKind, comdat: Comdat | null): ElfSection {
    const section = new ElfSection(kind, comdat);
    this.sections.push(section);
    return section;
  }

  alias(symbol: ObjectSymbol, base: ObjectSymbol, offset: number): void {
    symbol.offset = base.offset + offset;
  }

  finish(): Uint8Array {
    this.section({ name: ".note.GNU-stack", type: "progbits", flags: "" });
    const strings = new ByteWriter();
    strings.u8(0);
    const table = new ElfSymbols(this.symbols, strings);
    const headers = [
      new Header("", "null", "", 0),
      new Header(".strtab", "strtab", "", 1),
      new Header(".symtab", "symtab", "", 8, SYMBOL_SIZE),
    ];
    const groups = new Map<Comdat, Group>();
    for (const section of this.sections) this.addHeaders(section, headers, groups, table);

    table.addLocals(this.sourceName, this.sections);
    for (const [comdat, { index }] of groups) table.addSignature(comdat, index);
    Object.assign(headers[SYMBOLS_INDEX]!, { link: STRINGS_INDEX, info: table.count });
    table.addGlobals();
    headers[SYMBOLS_INDEX]!.hold(table.entries);
    for (const [comdat, group] of groups) fillGroup(headers[group.index]!, comdat, group, table.signatureOf(comdat));
    if (headers.length >= FIRST_RESERVED_INDEX) {
      headers.push(new Header(".symtab_shndx", "symtab_shndx", "", 4, 4).hold(table.sectionIndices));
      headers.at(-1)!.link = SYMBOLS_INDEX;
    }

    const nameOffsets = new Map([["", 0]]);
    for (const { name } of headers) {
      if (nameOffsets.has(name)) continue;
      nameOffsets.set(name, strings.length);
      strings.terminatedString(name);
    }
    headers[STRINGS_INDEX]!.hold(strings);
    return this.writeFile(headers, nameOffsets);
  }

  /** A group's header comes before those of its members. */
  private addHeaders(section: ElfSection, headers: Header[], groups: Map<Comdat, Group>, table: ElfSymbols): void {
    const { kind, comdat } = section;
    if (comdat !== null && !groups.has(comdat))
      groups.set(comdat, { index: headers.push(new Header(".group", "group", "", 4, 4)) - 1, members: [] });
    const members = comdat && groups.get(comdat)!.members;
    const grouped = comdat === null ? "" : "G";
    const header = new Header(kind.name, kind.type, kind.flags + grouped, section.alignment, kind.entrySize);
    header.hold(section).size = section.size;
    section.index = headers.push(header) - 1;
    members?.push(section.index);

    const relocations = resolveRelocations(section, this.target, table);
    if (relocations.length === 0) return;
    const list = new Header(`.rela${kind.name}`, "rela", `I${grouped}`, 8, RELOCATION_SIZE);
    list.size = relocations.length * RELOCATION_SIZE;
    list.link = SYMBOLS_INDEX;
    list.info = section.index;
    list.write = (out) => writeRelocations(out, relocations, table);
    members?.push(headers.length);
    headers.push(list);
  }

  private writeFile(headers: readonly Header[], nameOffsets: ReadonlyMap<string, number>): Uint8Array {
    let end = FILE_HEADER_SIZE;
    for (const header of headers.slice(1)) {
      header.offset = alignUp(end, Math.min(header.align, MAX_FILE_ALIGN));
      end = header.offset + (header.type === "nobits" ? 0 : header.size);
    }
    const headersOffset = alignUp(end, 8);
    const out = new ByteWriter();
    out.reserve(headersOffset + headers.length * SECTION_HEADER_SIZE);
    this.writeFileHeader(out, headersOffset, headers.length);
    for (const { offset, write } of headers.slice(1)) {
      out.zeros(offset - out.length);
      write!(out);
    }
    out.alignTo(8);
    if (headers.length >= FIRST_RESERVED_INDEX) headers[0]!.size = headers.length;
    for (const header of headers) writeSectionHeader(out, header, nameOffsets.get(header.name)!);
    return out.view();
  }

  private writeFileHeader(out: ByteWriter, headersOffset: number, count: number): void {
    const usesGnuExtensions =
      this.sections.some(({ kind }) => kind.flags.includes("R")) ||
      this.symbols.all.some(({ type }) => type === "gnu_indirect_function");
    // The magic number; 64 bits; little-endian; version 1.
    out.append([0x7f, 0x45, 0x4c, 0x46, 2, 1, 1, usesGnuExtensions ? GNU_ABI : 0]);
    out.zeros(8);
    out.u16(1); // relocatable
    out.u16(this.target.machine);
    out.u32(1); // version
    out.zeros(16); // no entry point and no program headers
    out.u64(headersOffset);
    out.u32(0); // flags
    out.u16(FILE_HEADER_SIZE);
    out.zeros(4); // the size and number of program headers
    out.u16(SECTION_HEADER_SIZE);
    out.u16(count < FIRST_RESERVED_INDEX ? count : 0);
    out.u16(STRINGS_INDEX);
  }
}

function fillGroup(header: Header, { selection }: Comdat, { members }: Group, signature: number): void {
  header.link = SYMBOLS_INDEX;
  header.info = signature;
  header.size = 4 + members.length * 4;
  header.write = (out) => {
    out.u32(selection === "any" ? GROUP_IS_COMDAT : 0);
    for (const member of members) out.u32(member);
  };
}

function writeSectionHeader(out: ByteWriter, header: Header, nameOffset: number): void {
  let flags = 0;
  for (const letter of header.flags) flags |= FLAGS[letter]!;
  out.u32(nameOffset);
  out.u32(TYPES[header.type]);
  out.u64(flags >>> 0);
  out.u64(0); // address
  out.u64(header.offset);
  out.u64(header.size);
  out.u32(header.link);
  out.u32(header.info);
  out.u64(header.align);
  out.u64(header.entrySize);
}
