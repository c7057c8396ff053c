/** Bitcode itself as a container: the Darwin wrapper, files laid end to end, and several modules in one file. */
import { BitstreamReader } from "../bitstream/reader.ts";
import { BITCODE_MAGIC, Block, WRAPPER_HEADER_SIZE, WRAPPER_MAGIC } from "../format/codes.ts";
import { blockName, recordName } from "../format/names.ts";
import type { Region } from "./region.ts";

const MAGIC_SIZE = 4;
/** Archivers leave a few stray bytes at the end, too few for a block. LLVM ignores as many. */
const MOST_STRAY_BYTES = 8;

interface TopLevelBlock {
  readonly id: number;
  readonly bytes: Uint8Array;
}

export function readerOf({ bytes, fileName, offset }: Region): BitstreamReader {
  return new BitstreamReader(bytes, { fileName, baseOffset: offset, names: { block: blockName, record: recordName } });
}

/** The wrapper's header and what it wraps; or null and the region itself, if it has no wrapper. */
export function unwrap(region: Region): { header: Region | null; bitcode: Region } {
  const header = region.uint(0, 4) === WRAPPER_MAGIC ? region.part(0, WRAPPER_HEADER_SIZE, "the wrapper") : null;
  if (header !== null && header.uint(8, 4) < WRAPPER_HEADER_SIZE) {
    throw header.error(8, `expected the bitcode to start after its wrapper, found the offset ${header.uint(8, 4)}`);
  }
  const bitcode = header === null ? region : region.part(header.uint(8, 4), header.uint(12, 4), "the wrapped bitcode");
  const magic = bitcode.ordered(true).uint(0, 4).toString(16).padStart(8, "0");
  if (bitcode.uint(0, 4) !== BITCODE_MAGIC) throw bitcode.error(0, `expected bitcode's magic 4243c0de, found ${magic}`);
  return { header, bitcode };
}

/** Whether a block starts at a byte offset. Padding and magic numbers differ from one in their first two bits. */
export function startsBlock(bitcode: Region, at: number): boolean {
  return bitcode.length - at > MOST_STRAY_BYTES && (bitcode.bytes[at]! & 3) === 1;
}

function topLevelBlocks(bitcode: Region): TopLevelBlock[] {
  const reader = readerOf(bitcode);
  const blocks: TopLevelBlock[] = [];
  for (let at = MAGIC_SIZE; startsBlock(bitcode, at); at = reader.block.end) {
    reader.next();
    blocks.push({ id: reader.block.id, bytes: bitcode.bytes.subarray(at, reader.block.end) });
  }
  return blocks;
}

/**
 * Each module in a file or a section, as the pieces of a file that holds it alone. A linker lays the sections of its
 * inputs end to end, with zeros for padding and for those that held only a marker.
 */
export function* modulesIn(bytes: Region): IterableIterator<Uint8Array[]> {
  const region = bytes.ordered(false);
  for (let at = 0; ; ) {
    while (region.bytes[at] === 0) at++;
    if (at > 0 ? region.length - at <= MOST_STRAY_BYTES : region.length === 0) return;
    const { header, bitcode } = unwrap(region.rest(at, region.name));
    const blocks = topLevelBlocks(bitcode);
    const length = blocks.reduce((sum, block) => sum + block.bytes.length, MAGIC_SIZE);
    const end = region.endOf(header === null ? bitcode.part(0, length, "the bitcode") : bitcode);
    const moduleCount = blocks.filter(({ id }) => id === Block.MODULE).length;
    if (moduleCount === 0) throw bitcode.error(length, "expected a module, but the bitcode ends without one");
    if (moduleCount === 1) yield [region.bytes.subarray(at, end)];
    else yield* separate(bitcode.bytes.subarray(0, MAGIC_SIZE), blocks);
    at = end;
  }
}

/** A module has the identification just before it, and the first string table after it. */
function separate(magic: Uint8Array, blocks: readonly TopLevelBlock[]): Uint8Array[][] {
  const modules: Uint8Array[][] = [];
  let firstWithoutStrings = 0;
  for (const [index, { id, bytes }] of blocks.entries()) {
    if (id === Block.MODULE) {
      const previous = blocks[index - 1];
      modules.push(previous?.id === Block.IDENTIFICATION ? [magic, previous.bytes, bytes] : [magic, bytes]);
    } else if (id === Block.STRTAB) {
      while (firstWithoutStrings < modules.length) modules[firstWithoutStrings++]!.push(bytes);
    }
  }
  return modules;
}
