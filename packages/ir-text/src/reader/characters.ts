/** The classes of bytes in IR text, and the escapes in its strings and names. */
import { textOfBytes } from "@wyrm/ir-core";

export const KEYWORD = 1;
export const NAME = 2;
export const HEX = 4;

export const classOf = new Uint8Array(256);
/** The token that a byte is on its own, or empty. */
export const punctuation: string[] = new Array<string>(256).fill("");

for (let byte = 0; byte < 128; byte++) {
  const character = String.fromCharCode(byte);
  if (/[\w$.-]/.test(character)) classOf[byte] = /\w/.test(character) ? KEYWORD | NAME : NAME;
  if (/[\da-f]/i.test(character)) classOf[byte]! |= HEX;
}
for (const mark of ["=", ",", "*", "[", "]", "{", "}", "<", ">", "(", ")", "|", ":", "\\"]) {
  punctuation[mark.charCodeAt(0)] = mark;
}

export const BACKSLASH = 0x5c;

export function isDigit(byte: number): boolean {
  return byte >= 0x30 && byte <= 0x39;
}

/** Where the run of bytes of one class that starts at `start` ends. */
export function endOfRun(bytes: Uint8Array, start: number, kind: number): number {
  let end = start;
  while ((classOf[bytes[end]!]! & kind) !== 0) end++;
  return end;
}

export function endOfDigits(bytes: Uint8Array, start: number): number {
  let end = start;
  while (isDigit(bytes[end]!)) end++;
  return end;
}

function hexValue(byte: number): number {
  return byte <= 0x39 ? byte - 0x30 : (byte | 0x20) - 0x57;
}

/** Resolves `\\` and `\XX`. Any other backslash stands for itself. */
export function unescapeBytes(raw: Uint8Array): Uint8Array {
  if (!raw.includes(BACKSLASH)) return raw;
  const bytes = new Uint8Array(raw.length);
  let length = 0;
  for (let at = 0; at < raw.length; at++) {
    let byte = raw[at]!;
    if (byte === BACKSLASH && at + 1 < raw.length) {
      const next = raw[at + 1]!;
      if (next === BACKSLASH) {
        at++;
      } else if (at + 2 < raw.length && (classOf[next]! & classOf[raw[at + 2]!]! & HEX) !== 0) {
        byte = hexValue(next) * 16 + hexValue(raw[at + 2]!);
        at += 2;
      }
    }
    bytes[length++] = byte;
  }
  return bytes.subarray(0, length);
}

/** What editors and web pages put in place of plain characters. */
const impostors: readonly (readonly [pattern: RegExp, name: string, advice: string])[] = [
  [/[\u00a0\u202f\u2007]/, "a non-breaking space", "replace it by a plain space"],
  [/[\u2000-\u200a\u3000]/, "a typographic space", "replace it by a plain space"],
  [/[\u200b-\u200f\u2060\u00ad]/, "an invisible character", "delete it"],
  [/\ufeff/, "a byte-order mark inside the text", "delete it"],
  [/[\u201c-\u201e]/, "a typographic quotation mark", 'replace it by "'],
  [/[\u2010-\u2015\u2212]/, "a typographic dash", "replace it by -"],
  [/\u2026/, "an ellipsis character", "replace it by ..."],
];

/** Says why the character at `offset` cannot start a token. */
export function strayCharacterProblem(bytes: Uint8Array, offset: number): string {
  const code = textOfBytes(bytes.subarray(offset, offset + 4)).codePointAt(0)!;
  const character = String.fromCodePoint(code);
  if (code > 0x20 && code < 0x7f) return `unexpected character '${character}'`;
  const hex = (value: number, digits: number): string => value.toString(16).toUpperCase().padStart(digits, "0");
  const byte = bytes[offset]!;
  if (byte === 0x1b) return "found a terminal colour code (U+001B); save the text without colours";
  if (byte === 0xa0) return "found a non-breaking space (byte 0xA0); replace it by a plain space";
  if (code >= 0xdc80 && code <= 0xdcff) return `unexpected byte 0x${hex(byte, 2)} outside a string or comment`;
  const impostor = impostors.find(([pattern]) => pattern.test(character));
  if (impostor !== undefined) return `found ${impostor[1]} (U+${hex(code, 4)}); ${impostor[2]}`;
  return `unexpected character U+${hex(code, 4)} outside a string or comment`;
}
