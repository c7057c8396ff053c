import { archiveMembers, type Member } from "./archive.ts";
import { coffSections } from "./coff.ts";
import { elfSections } from "./elf.ts";
import { type FileKind, fileKindOf } from "./file-kind.ts";
import { fatSlices, isFat, machOSections } from "./mach-o.ts";
import { Region } from "./region.ts";
import { modulesIn } from "./streams.ts";
import { wasmSections } from "./wasm.ts";

/** One module that `findBitcode` found. */
export interface FoundModule {
  /**
   * The archive member or the architecture that holds it, nested ones joined by `/`; otherwise empty. It is as the
   * file gives it: it may repeat, and is not safe to use as a path.
   */
  readonly memberName: string;
  /** A name for messages, such as `lib.a(main.o)`. */
  readonly displayName: string;
  /** Bitcode with this module alone, for `readBitcode`. It may be a view of the input. */
  readonly bytes: Uint8Array;
}

/** What `findBitcode` found in a file. */
export interface FoundBitcode {
  /** Null if it is none of the kinds that hold bitcode. */
  readonly kind: FileKind | null;
  readonly modules: FoundModule[];
}

/** Real files reach 2: an archive in a fat file. */
const DEEPEST_NESTING = 8;

const sectionFinders = { elf: elfSections, "mach-o": machOSections, coff: coffSections, wasm: wasmSections };

/**
 * Finds every module in bitcode, an archive or an object file, by content. A sound file without bitcode gives no
 * modules, and a corrupt one an `IrError`. The modules themselves are not read.
 */
export function findBitcode(bytes: Uint8Array, fileName = "<bitcode>"): FoundBitcode {
  const modules: FoundModule[] = [];
  search(new Region(bytes, fileName), [], modules);
  return { kind: fileKindOf(bytes), modules };
}

function search(file: Region, path: readonly string[], found: FoundModule[]): void {
  const kind = fileKindOf(file.bytes);
  if (kind === null) return;
  if (kind === "archive" || isFat(file)) {
    if (path.length === DEEPEST_NESTING) {
      throw file.error(0, `containers are nested more than ${DEEPEST_NESTING} deep`, "unsupported");
    }
    const members: Member[] = kind === "archive" ? [...archiveMembers(file)] : fatSlices(file);
    checkTotalSize(
      file,
      members.map(({ contents }) => contents),
    );
    for (const { name, contents } of members) {
      search(new Region(contents.bytes, `${file.fileName}(${name})`), [...path, name], found);
    }
    return;
  }
  const sections = kind === "bitcode" ? [file] : sectionFinders[kind](file);
  checkTotalSize(file, sections);
  for (const section of sections) {
    for (const pieces of modulesIn(section)) found.push(foundModule(path.join("/"), file.fileName, pieces));
  }
}

/** Parts that overlap could make a small file hold any number of modules. */
function checkTotalSize(file: Region, parts: readonly Region[]): void {
  const total = parts.reduce((sum, part) => sum + part.length, 0);
  if (total > file.length)
    throw file.error(0, `the parts of the file overlap: they have ${total} of its ${file.length} bytes`);
}

/** Many modules may share a large string table, so pieces are joined only on request. */
function foundModule(memberName: string, displayName: string, pieces: readonly Uint8Array[]): FoundModule {
  return {
    memberName,
    displayName,
    get bytes(): Uint8Array {
      if (pieces.length === 1) return pieces[0]!;
      const joined = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
      let at = 0;
      for (const piece of pieces) {
        joined.set(piece, at);
        at += piece.length;
      }
      return joined;
    },
  };
}
