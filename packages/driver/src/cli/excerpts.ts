/** The source lines shown under diagnostics. */
import { textOfBytes } from "@wyrm/ir-core";
import { eastAsianWidth } from "get-east-asian-width";
import { decoderFor } from "../foreign.ts";
import { printable } from "./printable.ts";

/** A line made ready for a terminal, and the number of cells before the caret. */
export interface Excerpt {
  readonly text: string;
  readonly caret: number;
}

/** A longer line is clipped to about this many bytes around the caret. */
const WIDTH = 200;
const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;

export class Excerpts {
  private readonly bytes: Uint8Array;
  /** Grows on demand, so that any number of diagnostics costs one scan. */
  private readonly lineStarts: number[];

  constructor(source: Uint8Array) {
    // Columns count bytes of UTF-8 after any byte-order mark, whatever the file's encoding.
    const decoder = decoderFor(source);
    this.bytes = decoder.encoding === "utf-8" ? source : Buffer.from(decoder.decode(source));
    const [first, second, third] = this.bytes;
    this.lineStarts = [first === 0xef && second === 0xbb && third === 0xbf ? 3 : 0];
  }

  at(line: number, column: number): Excerpt {
    const { bytes } = this;
    const start = Math.min(this.startOf(line), bytes.length);
    let end = this.startOf(line + 1) - 1;
    if (end > start && bytes[end - 1] === CARRIAGE_RETURN) end--;
    const caret = Math.max(start, Math.min(start + column - 1, end));
    const from = this.characterStart(Math.max(start, Math.min(caret - WIDTH / 2, end - WIDTH)), start);
    const to = from + WIDTH + 3 < end ? this.characterStart(from + WIDTH + 3, caret) : end;
    const before = (from > start ? "..." : "") + this.shown(from, caret);
    return { text: before + this.shown(caret, to) + (to < end ? "..." : ""), caret: cellsOf(before) };
  }

  /** A line past the last starts one beyond the end, as if the file ended in a line feed. */
  private startOf(line: number): number {
    const { bytes, lineStarts } = this;
    while (lineStarts.length < line) lineStarts.push(nextLineStart(bytes, lineStarts.at(-1)!));
    return lineStarts[line - 1]!;
  }

  private characterStart(offset: number, least: number): number {
    let start = offset;
    while (start > least && start > offset - 3 && (this.bytes[start]! & 0xc0) === 0x80) start--;
    return start;
  }

  private shown(from: number, to: number): string {
    return printable(textOfBytes(this.bytes.subarray(from, to)).replaceAll("\t", "    "));
  }
}

/** A line ends in LF, CRLF or a lone CR. */
function nextLineStart(bytes: Uint8Array, start: number): number {
  let end = start;
  while (end < bytes.length && bytes[end] !== LINE_FEED && bytes[end] !== CARRIAGE_RETURN) end++;
  return end + (bytes[end] === CARRIAGE_RETURN && bytes[end + 1] === LINE_FEED ? 2 : 1);
}

function cellsOf(text: string): number {
  let cells = 0;
  for (const character of text.replace(/[\p{Mn}\p{Me}\p{Cf}]/gu, ""))
    cells += eastAsianWidth(character.codePointAt(0)!);
  return cells;
}
