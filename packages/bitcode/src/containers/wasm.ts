import type { Region } from "./region.ts";

const HEADER_SIZE = 8;
const CUSTOM_SECTION = 0;
const SECTION_NAME = ".llvmbc";
const LONGEST_LENGTH = 5;

/** The bytes that follow a length in LEB128. */
function sizedPart(region: Region, start: number, name: string): Region {
  let length = 0;
  for (let i = 0; i < LONGEST_LENGTH; i++) {
    const byte = region.uint(start + i, 1);
    length += (byte & 0x7f) * 128 ** i;
    if (byte < 0x80) return region.part(start + i + 1, length, name);
  }
  throw region.error(start, `expected the length of ${name} in at most ${LONGEST_LENGTH} bytes, found more`);
}

/** The sections of a WebAssembly file that hold bitcode. */
export function wasmSections(file: Region): Region[] {
  const sections: Region[] = [];
  for (let at = file.part(0, HEADER_SIZE, "the header").length; at < file.length; ) {
    const section = sizedPart(file, at + 1, "a section");
    if (file.uint(at, 1) === CUSTOM_SECTION) {
      const name = sizedPart(section, 0, "a section's name");
      if (name.length === SECTION_NAME.length && name.has(SECTION_NAME)) {
        sections.push(section.rest(section.endOf(name), "a section"));
      }
    }
    at = file.endOf(section);
  }
  return sections;
}
