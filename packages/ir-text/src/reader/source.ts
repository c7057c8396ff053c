import { bytesOfText, IrError, limits, type Place } from "@wyrm/ir-core";

const NEWLINE = 0x0a;
const RETURN = 0x0d;

/** The input as UTF-8 without a byte-order mark. It ends in a newline, so no token runs into the end of the array. */
export function sourceBytes(source: Uint8Array | string, file: string): Uint8Array {
  if (source.length > limits.fileSize) {
    throw new IrError("unsupported", { file, line: 1, column: 1 }, `the input is over ${limits.fileSize} bytes long`);
  }
  let bytes = typeof source === "string" ? bytesOfText(source) : source;
  const mark = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  if (mark === 0xfffe || mark === 0xfeff) bytes = decodeUtf16(bytes, mark === 0xfffe ? "utf-16le" : "utf-16be", file);
  const start = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
  // A plain view, since slicing a subclass such as Node's Buffer is slower.
  if (bytes.at(-1) === NEWLINE) return new Uint8Array(bytes.buffer, bytes.byteOffset + start, bytes.length - start);
  const padded = new Uint8Array(bytes.length - start + 1);
  padded.set(bytes.subarray(start));
  padded[padded.length - 1] = NEWLINE;
  return padded;
}

function decodeUtf16(bytes: Uint8Array, encoding: string, file: string): Uint8Array {
  try {
    return bytesOfText(new TextDecoder(encoding, { fatal: true }).decode(bytes));
  } catch {
    const problem = "the input starts with a UTF-16 byte-order mark, but cannot be decoded as UTF-16";
    throw new IrError("invalid", { file, line: 1, column: 1 }, problem);
  }
}

/** Turns offsets into lines and columns. The table of lines is made for the first question. */
export function locatorFor(bytes: Uint8Array, file: string): (offset: number) => Place {
  let lineStarts: number[] | null = null;
  return (offset) => {
    if (offset < 0) return { file };
    lineStarts ??= lineStartsIn(bytes);
    let low = 0;
    for (let high = lineStarts.length; high - low > 1; ) {
      const middle = (low + high) >>> 1;
      if (lineStarts[middle]! <= offset) low = middle;
      else high = middle;
    }
    return { file, line: low + 1, column: offset - lineStarts[low]! + 1 };
  };
}

function lineStartsIn(bytes: Uint8Array): number[] {
  const starts = [0];
  for (let at = 1; at < bytes.length; at++) {
    const before = bytes[at - 1];
    if (before === NEWLINE || (before === RETURN && bytes[at] !== NEWLINE)) starts.push(at);
  }
  return starts;
}
