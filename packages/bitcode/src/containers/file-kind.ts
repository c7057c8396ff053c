import { BITCODE_MAGIC, WRAPPER_MAGIC } from "../format/codes.ts";
import { ARCHIVE_MAGIC, THIN_ARCHIVE_MAGIC } from "./archive.ts";
import { isCoff } from "./coff.ts";
import { isFat, isMachO } from "./mach-o.ts";
import { Region } from "./region.ts";

/** The kinds of file that may hold bitcode. */
export type FileKind = "bitcode" | "archive" | "elf" | "mach-o" | "coff" | "wasm";

/** What kind of file starts with these bytes, or null if none that may hold bitcode. The first 64 are enough. */
export function fileKindOf(bytes: Uint8Array): FileKind | null {
  if (bytes.length < 4) return null;
  const file = new Region(bytes, "");
  const magic = file.uint(0, 4);
  if (magic === BITCODE_MAGIC || magic === WRAPPER_MAGIC) return "bitcode";
  if (file.has(ARCHIVE_MAGIC) || file.has(THIN_ARCHIVE_MAGIC)) return "archive";
  if (file.has("\x7fELF")) return "elf";
  if (file.has("\0asm")) return "wasm";
  if (isMachO(file) || isFat(file)) return "mach-o";
  return isCoff(file) ? "coff" : null;
}
