/** `ar` archives, with the long names of GNU, BSD and COFF. Rust's `.rlib` files are such archives. */
import type { Region } from "./region.ts";

export const ARCHIVE_MAGIC = "!<arch>\n";
export const THIN_ARCHIVE_MAGIC = "!<thin>\n";
const HEADER_SIZE = 60;
const NEWLINE = 10;
/** A longer name is cut. Without a limit, a small archive could give each member its whole table of names. */
const LONGEST_NAME = 4096;
const SYMBOL_TABLE = /^(\/|\/SYM64\/|\/<[A-Z]+>\/|__\.SYMDEF(_64)?( SORTED)?)$/;

/** A named part of a container. */
export interface Member {
  readonly name: string;
  readonly contents: Region;
}

export function* archiveMembers(archive: Region): IterableIterator<Member> {
  if (archive.has(THIN_ARCHIVE_MAGIC)) {
    const problem = "this is a thin archive, which holds only the paths of its members; pass those files instead";
    throw archive.error(0, problem, "unsupported");
  }
  let longNames: Region | null = null;
  for (let at = ARCHIVE_MAGIC.length; at < archive.length; ) {
    const header = archive.part(at, HEADER_SIZE, "a member's header");
    if (!header.has("`\n", 58)) throw header.error(58, "expected the two bytes that end a member's header");
    const size = decimalIn(header, 48, 10, "a member's size");
    let contents = archive.part(at + HEADER_SIZE, size, "a member");
    at += HEADER_SIZE + size + (size % 2);

    let name = header.text(0, 16).trimEnd();
    if (name === "//") {
      longNames = contents;
      continue;
    }
    if (/^#1\/./.test(name)) {
      const length = decimalIn(header, 3, 13, "the length of a member's name");
      name = contents.text(0, Math.min(length, LONGEST_NAME));
      contents = contents.rest(length, "a member");
    } else if (/^\/\d/.test(name)) {
      if (longNames === null) throw header.error(0, "a member has a long name, but no table of names comes before it");
      name = longNameAt(longNames, decimalIn(header, 1, 15, "the offset of a member's name"));
    }
    if (!SYMBOL_TABLE.test(name)) yield { name: name.replace(/\/$/, ""), contents };
  }
}

function decimalIn(header: Region, start: number, size: number, what: string): number {
  const text = header.text(start, size).trim();
  if (!/^\d+$/.test(text)) throw header.error(start, `expected ${what} in decimal, found ${JSON.stringify(text)}`);
  return Number(text);
}

/** GNU ends each name with `/` and a newline, COFF with a zero. */
function longNameAt(table: Region, offset: number): string {
  const rest = table.rest(offset, "a member's name").bytes.subarray(0, LONGEST_NAME);
  const end = rest.indexOf(NEWLINE);
  return table.text(offset, end < 0 ? rest.length : end);
}
