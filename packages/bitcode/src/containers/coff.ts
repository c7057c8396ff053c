import type { Region } from "./region.ts";

/** An object file has no magic number but its machine: i386, ARM, Thumb-2, MIPS, x86-64 and the three ARM64s. */
const MACHINES = [0x14c, 0x1c0, 0x1c4, 0x166, 0x8664, 0xaa64, 0xa641, 0xa64e];
const BIG_OBJECT_ID = "\xc7\xa1\xba\xd1\xee\xba\xa9\x4b\xaf\x20\xfa\xf6\x6a\xa4\xdc\xb8";
const HEADER_SIZE = 20;
const BIG_HEADER_SIZE = 56;
const DOS_HEADER_SIZE = 64;
const SECTION_SIZE = 40;

function isBigObject(file: Region): boolean {
  return file.has("\0\0\xff\xff") && file.has(BIG_OBJECT_ID, 12);
}

/** The high byte of the offset that ends a DOS header is zero, which it never is in text. */
function isImage(file: Region): boolean {
  return file.has("MZ") && file.has("\0", DOS_HEADER_SIZE - 1);
}

export function isCoff(file: Region): boolean {
  // An object has no optional header. That tells it from text, which has no zeros.
  return (MACHINES.includes(file.uint(0, 2)) && file.has("\0\0", 16)) || isBigObject(file) || isImage(file);
}

function sectionHeaders(file: Region): Iterable<Region> {
  if (isBigObject(file)) return file.entries(BIG_HEADER_SIZE, file.uint(44, 4), SECTION_SIZE, "a section header");
  const start = isImage(file) ? file.uint(DOS_HEADER_SIZE - 4, 4) + 4 : 0;
  if (isImage(file) && !file.has("PE\0\0", start - 4)) return [];
  const tableOffset = start + HEADER_SIZE + file.uint(start + 16, 2);
  return file.entries(tableOffset, file.uint(start + 2, 2), SECTION_SIZE, "a section header");
}

/** Whether a section's name is `/N`, and the string table has `name` at offset N. */
function hasLongName(file: Region, section: Region, name: string): boolean {
  const offset = /^\/(\d+)$/.exec(section.text(0, 8))?.[1];
  if (offset === undefined || isImage(file)) return false;
  const [symbolsField, symbolSize] = isBigObject(file) ? [48, 20] : [8, 18];
  const strings = file.uint(symbolsField, 4) + file.uint(symbolsField + 4, 4) * symbolSize;
  return file.rest(strings + Number(offset), "a section's name").has(name);
}

/** The sections of a COFF object or a PE image that hold bitcode. */
export function coffSections(file: Region): Region[] {
  const sections: Region[] = [];
  for (const section of sectionHeaders(file)) {
    const isBitcode = section.has(".llvmbc\0") || hasLongName(file, section, ".llvm.lto\0");
    const offset = section.uint(20, 4);
    if (isBitcode && offset !== 0) sections.push(file.part(offset, section.uint(16, 4), "a section"));
  }
  return sections;
}
