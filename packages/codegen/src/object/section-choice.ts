/** Which section each function and variable goes in. */
import type { GlobalVariable, IrFunction } from "@wyrm/ir-core";
import type { DataImage } from "../data/image.ts";
import { hasMetadata, unsupportedIn } from "../data/special-globals.ts";
import type { SectionKind } from "./sections.ts";

export const TEXT: SectionKind = { name: ".text", type: "progbits", flags: "ax" };
const READ_ONLY: SectionKind = { name: ".rodata", type: "progbits", flags: "a" };
export const RELOCATED_READ_ONLY: SectionKind = { name: ".data.rel.ro", type: "progbits", flags: "aw" };
export const INIT_ARRAY: SectionKind = { name: ".init_array", type: "init_array", flags: "aw" };
export const FINI_ARRAY: SectionKind = { name: ".fini_array", type: "fini_array", flags: "aw" };
export const WRITABLE: SectionKind = { name: ".data", type: "progbits", flags: "aw" };
const ZEROED: SectionKind = { name: ".bss", type: "nobits", flags: "aw" };
const THREAD_DATA: SectionKind = { name: ".tdata", type: "progbits", flags: "awT" };
const THREAD_ZEROED: SectionKind = { name: ".tbss", type: "nobits", flags: "awT" };

/** Linkers treat these by name, alone or followed by a dot. */
const KNOWN_BY_NAME: readonly SectionKind[] = [
  ...[TEXT, WRITABLE, ZEROED, THREAD_DATA, THREAD_ZEROED, INIT_ARRAY, FINI_ARRAY],
  { name: ".preinit_array", type: "preinit_array", flags: "aw" },
  { name: ".note", type: "note", flags: "a" },
];

/** For read-only bytes whose address does not matter. */
export function constantSection(size: number, align: number): SectionKind {
  const isMergeable = (size === 4 || size === 8 || size === 16 || size === 32) && align <= size;
  return isMergeable ? { name: `.rodata.cst${size}`, type: "progbits", flags: "aM", entrySize: size } : READ_ONLY;
}

function namedSection(name: string, flags: string): SectionKind {
  const known = KNOWN_BY_NAME.find((kind) => name === kind.name || name.startsWith(`${kind.name}.`));
  const letters = new Set(`${known?.flags ?? ""}${flags}`);
  return { name, type: known?.type ?? "progbits", flags: [...letters].join(""), hasOwnName: true };
}

function refuseContents(global: GlobalVariable | IrFunction, { name }: SectionKind): never {
  throw unsupportedIn(global, `the section ${name} can hold only zeros`);
}

export function functionSection(fn: IrFunction): SectionKind {
  const name = fn.section || fn.attributes.fn.getString("implicit-section-name");
  const kind = name ? namedSection(name, TEXT.flags) : TEXT;
  return kind.type === "nobits" ? refuseContents(fn, kind) : kind;
}

/** By the section that a variable would have, the attribute with which `#pragma clang section` names another. */
const RENAMING_ATTRIBUTES = new Map([
  [ZEROED, "bss-section"],
  [WRITABLE, "data-section"],
  [READ_ONLY, "rodata-section"],
  [RELOCATED_READ_ONLY, "relro-section"],
]);

export function variableSection(variable: GlobalVariable, image: DataImage, align: number): SectionKind {
  const usual = usualSection(variable, image);
  if (variable.section !== "") {
    if (hasMetadata(variable, "exclude"))
      return { name: variable.section, type: "progbits", flags: "e", hasOwnName: true };
    const named = namedSection(variable.section, usual.flags);
    return named.type === "nobits" && image.bytes.length > 0 ? refuseContents(variable, named) : named;
  }
  const attribute = RENAMING_ATTRIBUTES.get(usual);
  const name = attribute && variable.attributes.getString(attribute);
  if (name) return { ...usual, name, hasOwnName: true };
  const mayMerge = variable.unnamedAddress === "unnamed_addr" && variable.hasLocalLinkage && variable.comdat === null;
  if (usual !== READ_ONLY || !mayMerge || image.relocations.length > 0) return usual;
  const isString = variable.initializer!.kind === "bytes" && image.bytes.indexOf(0) === image.size - 1;
  if (isString) return { name: `.rodata.str1.${align}`, type: "progbits", flags: "aMS", entrySize: 1 };
  return constantSection(image.size, align);
}

function usualSection(variable: GlobalVariable, { bytes, relocations }: DataImage): SectionKind {
  if (variable.threadLocal !== null) return bytes.length === 0 ? THREAD_ZEROED : THREAD_DATA;
  if (!variable.isConstant || variable.isExternallyInitialized) return bytes.length === 0 ? ZEROED : WRITABLE;
  return relocations.some(({ minus }) => minus === null) ? RELOCATED_READ_ONLY : READ_ONLY;
}

/** A section like `kind` that a linker keeps even when nothing refers to it. */
export function retained(kind: SectionKind): SectionKind {
  return { ...kind, name: kind.hasOwnName ? kind.name : `${kind.name}.retained`, flags: `${kind.flags}R` };
}
