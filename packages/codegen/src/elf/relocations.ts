/** Fills in the fields whose values are known within the object, and words the rest for the linker. */
import { IrError } from "@wyrm/ir-core";
import type { ByteWriter } from "../data/byte-writer.ts";
import { DATA, DATA_VIA_STUB, type Relocation } from "../object/fragment.ts";
import type { ObjectSymbol } from "../object/symbols.ts";
import type { ElfSection } from "./elf-section.ts";
import { type ElfSymbols, WANTED } from "./elf-symbols.ts";

export const RELOCATION_SIZE = 24;

/** A processor's numbers in ELF. */
export interface ElfTarget {
  readonly machine: number;
  /** The relocations that give a symbol's address, and its distance from the field, by the field's size. */
  readonly absolute: Readonly<Record<number, number>>;
  readonly relative: Readonly<Record<number, number>>;
  /** As the 32-bit relative one, but it may lead to a stub. */
  readonly viaStub: number;
  readonly viaStubName: string;
}

export interface ElfRelocation {
  readonly offset: number;
  readonly type: number;
  readonly symbol: ObjectSymbol;
  /** Set if the section's own symbol stands in for `symbol`. */
  readonly section: ElfSection | null;
  readonly addend: number | bigint;
}

const plus = (addend: number | bigint, offset: number): number | bigint =>
  typeof addend === "number" ? addend + offset : addend + BigInt(offset);

function typeOf({ kind, minus, size }: Relocation, target: ElfTarget): number {
  if (kind === DATA) return (minus === null ? target.absolute : target.relative)[size]!;
  return kind === DATA_VIA_STUB ? target.viaStub : kind;
}

export function resolveRelocations(section: ElfSection, target: ElfTarget, table: ElfSymbols): ElfRelocation[] {
  const left: ElfRelocation[] = [];
  for (const relocation of section.relocations) {
    const { offset, size, symbol, minus } = relocation;
    const home = symbol.section as ElfSection | null;
    if (home === null && symbol.isLocal) throw new IrError("internal", null, `${symbol.name} was never defined`);
    let { addend } = relocation;
    if (minus !== null && minus !== "field") {
      if (minus.section !== section) {
        section.setInteger(offset, size, plus(addend, symbol.offset - minus.offset));
        continue;
      }
      addend = plus(addend, offset - minus.offset);
    }
    const type = typeOf(relocation, target);
    const isRelative = type === target.viaStub || type === target.relative[size];
    const isFixed = symbol.isLocal && symbol.type !== "gnu_indirect_function";
    if (isRelative && isFixed && home === section) {
      section.setInteger(offset, size, plus(addend, symbol.offset - offset));
      continue;
    }
    // In a section that the linker merges, the symbol picks the entry, and the addend may lead outside it.
    const isPlain = isFixed && (isRelative || relocation.kind === DATA) && home!.kind.entrySize === undefined;
    if (isPlain && symbol.binding === "temporary") {
      home!.symbolIndex = WANTED;
      left.push({ offset, type, symbol, section: home, addend: plus(addend, symbol.offset) });
    } else {
      table.indices[symbol.id] = WANTED;
      left.push({ offset, type, symbol, section: null, addend });
    }
  }
  return left;
}

export function writeRelocations(out: ByteWriter, relocations: readonly ElfRelocation[], table: ElfSymbols): void {
  for (const { offset, type, symbol, section, addend } of relocations) {
    out.u64(offset);
    out.u32(type);
    out.u32(section === null ? table.indices[symbol.id]! : section.symbolIndex);
    if (typeof addend === "number") out.u64(addend);
    else out.integer(8, addend);
  }
}
