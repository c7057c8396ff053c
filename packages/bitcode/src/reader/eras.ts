/** Tells a module that we can read from one that is too old or too new. */
import type { BitstreamReader } from "../bitstream/reader.ts";
import { Block, MODULE_VERSION, TypeCode } from "../format/codes.ts";
import { unsupported } from "./source.ts";

/** The format version in the current record. */
export function versionIn({ record }: BitstreamReader): number {
  const version = record.count === 0 ? 0 : record.number(0);
  if (version > MODULE_VERSION)
    throw unsupported(`expected a module version up to ${MODULE_VERSION}, found ${version}`);
  return version;
}

/**
 * Looks at the block that was just met. The id of attribute groups was that of the type table before 3.0, and only
 * that table starts with a count.
 */
export function refuseOldTypeTable(stream: BitstreamReader): void {
  if (stream.block.id !== Block.PARAMATTR_GROUP) return;
  stream.enter();
  if (!stream.nextRecord()) return;
  if (stream.record.code === TypeCode.NUMENTRY) {
    throw unsupported("this bitcode is older than LLVM 3.0; the llvm-dis of its own release can turn it into text");
  }
  stream.abandonBlock();
}
