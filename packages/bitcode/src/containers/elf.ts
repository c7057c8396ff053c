import type { Region } from "./region.ts";

/** `-fembed-bitcode` and rustc write the first, `-ffat-lto-objects` the second. */
const SECTION_NAMES = [".llvmbc\0", ".llvm.lto\0"];
const NO_BITS = 8;
const COMPRESSED = 0x800;
/** In the place of a section's index, it says that the real one is in section 0. */
const EXTENDED_INDEX = 0xffff;

/** The sections of an ELF file that hold bitcode. */
export function elfSections(bytes: Region): Region[] {
  const [elfClass, byteOrder] = [bytes.uint(4, 1), bytes.uint(5, 1)];
  if (elfClass !== 1 && elfClass !== 2) throw bytes.error(4, `expected ELF class 1 or 2, found ${elfClass}`);
  if (byteOrder !== 1 && byteOrder !== 2) throw bytes.error(5, `expected ELF byte order 1 or 2, found ${byteOrder}`);
  const file = bytes.ordered(byteOrder === 2);
  // The two classes differ only in the size of addresses and offsets.
  const word = 4 * elfClass;
  const header = file.part(0, 40 + 3 * word, "the ELF header");
  const tableOffset = header.uint(24 + 2 * word, word);
  if (tableOffset === 0) return [];
  const entrySize = header.uint(34 + 3 * word, 2);
  if (entrySize < 16 + 6 * word) {
    throw header.error(34 + 3 * word, `expected section headers of ${16 + 6 * word} bytes, found ${entrySize}`);
  }
  const sectionAt = (index: number): Region =>
    file.part(tableOffset + index * entrySize, entrySize, "a section header");
  const sizeOf = (section: Region): number => section.uint(8 + 3 * word, word);
  const contentsOf = (section: Region): Region =>
    file.part(section.uint(8 + 2 * word, word), sizeOf(section), "a section");

  const count = header.uint(36 + 3 * word, 2) || sizeOf(sectionAt(0));
  const statedIndex = header.uint(38 + 3 * word, 2);
  const namesIndex = statedIndex === EXTENDED_INDEX ? sectionAt(0).uint(8 + 4 * word, 4) : statedIndex;
  if (namesIndex === 0) return [];
  if (namesIndex >= count) {
    throw header.error(38 + 3 * word, `the section names are said to be in section ${namesIndex} of ${count}`);
  }
  const names = contentsOf(sectionAt(namesIndex));

  const sections: Region[] = [];
  for (const section of file.entries(tableOffset, count, entrySize, "a section header")) {
    const nameOffset = section.uint(0, 4);
    if (nameOffset >= names.length) {
      throw section.error(0, `a section's name is at byte ${nameOffset} of a table that has ${names.length}`);
    }
    if (!SECTION_NAMES.some((name) => names.has(name, nameOffset)) || section.uint(4, 4) === NO_BITS) continue;
    if ((section.uint(8, word) & COMPRESSED) !== 0) {
      throw section.error(8, "the bitcode section is compressed; undo that with llvm-objcopy", "unsupported");
    }
    sections.push(contentsOf(section));
  }
  return sections;
}
