import type { Comdat } from "@wyrm/ir-core";
import type { Relocation } from "./fragment.ts";
import type { ObjectSymbol } from "./symbols.ts";

export interface SectionKind {
  readonly name: string;
  readonly type: "progbits" | "nobits" | "note" | "init_array" | "fini_array" | "preinit_array" | "unwind";
  /** An assembler's letters: allocated, writable, executable, Mergeable, Strings, Thread-local, Retained, excluded. */
  readonly flags: string;
  /** The size of the entries that a linker may merge. */
  readonly entrySize?: number;
  /** Whether the module asked for this name. */
  readonly hasOwnName?: boolean;
}

/** A section, which grows only at its end. */
export interface Section {
  readonly kind: SectionKind;
  readonly comdat: Comdat | null;
  align(bytes: number): void;
  /** Puts the symbol here. Give data its `size` first. */
  define(symbol: ObjectSymbol): void;
  /** Adds `bytes`, then zeros up to `size`. The relocations count from the first of the bytes. */
  add(bytes: Uint8Array, relocations?: readonly Relocation[], size?: number): void;
}

/** An object file in the making, as bytes or as an assembler's text. */
export abstract class ObjectWriter<S extends Section = Section> {
  private readonly sectionsByComdat = new Map<Comdat | null, Map<string, S[]>>();

  /** The one section of this kind in this comdat. */
  section(kind: SectionKind, comdat: Comdat | null = null): S {
    const byName = this.sectionsByComdat.get(comdat) ?? new Map<string, S[]>();
    const namesakes = byName.get(kind.name) ?? [];
    const known = namesakes.find(({ kind: other }) => other.flags === kind.flags && other.type === kind.type);
    if (known !== undefined) return known;
    const section = this.createSection(kind, comdat, namesakes.length);
    this.sectionsByComdat.set(comdat, byName.set(kind.name, [...namesakes, section]));
    return section;
  }

  /** `variant` counts the earlier sections that have the same name and comdat. */
  protected abstract createSection(kind: SectionKind, comdat: Comdat | null, variant: number): S;

  /** Defines `symbol` as `offset` bytes past `base`, which is defined. */
  abstract alias(symbol: ObjectSymbol, base: ObjectSymbol, offset: number): void;

  abstract finish(): Uint8Array;
}
