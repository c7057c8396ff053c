import type { Member } from "./archive.ts";
import type { Region } from "./region.ts";

const MAGIC_32 = 0xfeedface;
const MAGIC_64 = 0xfeedfacf;
const FAT_MAGIC_32 = 0xcafebabe;
const FAT_MAGIC_64 = 0xcafebabf;
/** Java's class files have the same magic number as fat files, followed by a version that is at least this. */
const FIRST_JAVA_VERSION = 43;
const SEGMENT_32 = 0x1;
const SEGMENT_64 = 0x19;

const architectures: Readonly<Record<number, string>> = {
  7: "i386",
  12: "arm",
  18: "ppc",
  16777223: "x86_64",
  16777228: "arm64",
  16777234: "ppc64",
  33554444: "arm64_32",
};

function hasThinMagic(file: Region): boolean {
  return [MAGIC_32, MAGIC_64].includes(file.uint(0, 4));
}

export function isMachO(file: Region): boolean {
  return hasThinMagic(file.ordered(false)) || hasThinMagic(file.ordered(true));
}

export function isFat(bytes: Region): boolean {
  const file = bytes.ordered(true);
  return (
    [FAT_MAGIC_32, FAT_MAGIC_64].includes(file.uint(0, 4)) && file.length >= 8 && file.uint(4, 4) < FIRST_JAVA_VERSION
  );
}

/** The files inside a fat file, named by their architectures. */
export function fatSlices(bytes: Region): Member[] {
  const file = bytes.ordered(true);
  const word = file.uint(0, 4) === FAT_MAGIC_64 ? 8 : 4;
  return Array.from(file.entries(8, file.uint(4, 4), 8 + 3 * word, "an architecture"), (entry) => ({
    name: architectures[entry.uint(0, 4)] ?? `cpu${entry.uint(0, 4)}`,
    contents: file.part(entry.uint(8, word), entry.uint(8 + word, word), "an architecture's file").ordered(false),
  }));
}

/** The sections of a Mach-O file that hold bitcode. */
export function machOSections(bytes: Region): Region[] {
  const file = bytes.ordered(hasThinMagic(bytes.ordered(true)));
  const commands = file.part(file.uint(0, 4) === MAGIC_64 ? 32 : 28, file.uint(20, 4), "the list of load commands");
  const sections: Region[] = [];
  for (let left = file.uint(16, 4), at = 0; left > 0; left--) {
    const size = commands.uint(at + 4, 4);
    if (size < 8) throw commands.error(at + 4, `expected a load command of at least 8 bytes, found ${size}`);
    const command = commands.part(at, size, "a load command");
    at += size;
    const type = command.uint(0, 4);
    if (type !== SEGMENT_32 && type !== SEGMENT_64) continue;
    const word = type === SEGMENT_64 ? 8 : 4;
    const count = command.uint(32 + 4 * word, 4);
    for (const section of command.entries(40 + 4 * word, count, 56 + 3 * word, "a section header")) {
      if (!section.has("__LLVM\0", 16)) continue;
      const size = section.uint(32 + word, word);
      if (section.has("__bitcode\0")) sections.push(file.part(section.uint(32 + 2 * word, 4), size, "a section"));
      // A marker in place of the bundle is one byte.
      if (section.has("__bundle\0") && size > 1) {
        const problem = "the bitcode is in the xar bundle of Apple's linker; extract it with segedit and xar";
        throw section.error(0, problem, "unsupported");
      }
    }
  }
  return sections;
}
