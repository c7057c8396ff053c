import type { Comdat } from "@wyrm/ir-core";
import { alignUp } from "../data/byte-writer.ts";
import { Fragment, type Relocation } from "../object/fragment.ts";
import type { Section, SectionKind } from "../object/sections.ts";
import type { ObjectSymbol } from "../object/symbols.ts";

/** A section's contents as bytes. Code and its tables are written straight into it. */
export class ElfSection extends Fragment implements Section {
  readonly kind: SectionKind;
  readonly comdat: Comdat | null;
  alignment = 1;
  /** The size of a section that has no bytes in the file. */
  private reserved = 0;
  /** These two are set when the file is laid out. */
  index = 0;
  symbolIndex = 0;

  constructor(kind: SectionKind, comdat: Comdat | null) {
    super();
    this.kind = kind;
    this.comdat = comdat;
  }

  get size(): number {
    return this.reserved + this.length;
  }

  align(bytes: number): void {
    this.alignment = Math.max(this.alignment, bytes);
    this.growTo(alignUp(this.size, bytes));
  }

  define(symbol: ObjectSymbol): void {
    symbol.section = this;
    symbol.offset = this.size;
  }

  add(bytes: Uint8Array, relocations: readonly Relocation[] = [], total = bytes.length): void {
    const start = this.size;
    for (const { offset, size, kind, symbol, addend, minus } of relocations)
      this.relocations.push({ offset: start + offset, size, kind, symbol, addend, minus });
    this.append(bytes);
    this.growTo(start + total);
  }

  private growTo(size: number): void {
    if (this.kind.type === "nobits") this.reserved = size;
    else this.zeros(size - this.length);
  }
}
