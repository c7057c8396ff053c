/**
 * Names and strings in IR are bytes and need not be UTF-8. In memory they are ordinary strings, in which a byte
 * that is not part of valid UTF-8 stands as the lone surrogate U+DC00 plus that byte. Nothing is lost either way.
 */

const ESCAPE_BASE = 0xdc00;
const utf8Decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const utf8Encoder = new TextEncoder();
const ESCAPED_BYTE = /([\udc80-\udcff])/u;

/** The string that stands for these bytes. */
export function textOfBytes(bytes: Uint8Array): string {
  const text = utf8Decoder.decode(bytes);
  if (!text.includes("\ufffd")) return text;
  let result = "";
  let runStart = 0;
  for (let at = 0; at < bytes.length; ) {
    const length = sequenceLength(bytes, at);
    if (length === 0) {
      if (at > runStart) result += utf8Decoder.decode(bytes.subarray(runStart, at));
      result += String.fromCharCode(ESCAPE_BASE + bytes[at]!);
      runStart = at + 1;
    }
    at += length || 1;
  }
  return result + utf8Decoder.decode(bytes.subarray(runStart));
}

/** The bytes that a name or string stands for. */
export function bytesOfText(text: string): Uint8Array {
  if (!ESCAPED_BYTE.test(text)) return utf8Encoder.encode(text);
  const bytes = new Uint8Array(text.length * 3);
  let length = 0;
  text.split(ESCAPED_BYTE).forEach((part, index) => {
    if (index % 2 === 1) bytes[length++] = part.charCodeAt(0) - ESCAPE_BASE;
    else length += utf8Encoder.encodeInto(part, bytes.subarray(length)).written;
  });
  return bytes.slice(0, length);
}

/** The length of the well-formed UTF-8 sequence at `at`, or 0. */
function sequenceLength(bytes: Uint8Array, at: number): number {
  const lead = bytes[at]!;
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  // The second byte's range rules out overlong forms, surrogates and code points above U+10FFFF.
  const second = bytes[at + 1] ?? 0;
  if (second < (lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80)) return 0;
  if (second > (lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf)) return 0;
  for (let i = 2; i < length; i++) if (((bytes[at + i] ?? 0) & 0xc0) !== 0x80) return 0;
  return length;
}

const NEEDS_ESCAPE = /[^ !#-[\]-~]/;
const BARE_NAME = /^[-a-zA-Z._][-a-zA-Z._0-9]*$/;

/** Bytes as they are written between quotes in IR text. */
export function escapeBytes(bytes: Uint8Array): string {
  let text = "";
  for (const byte of bytes) {
    if (byte === 0x5c) text += "\\\\";
    else if (byte >= 0x20 && byte < 0x7f && byte !== 0x22) text += String.fromCharCode(byte);
    else text += `\\${byte.toString(16).toUpperCase().padStart(2, "0")}`;
  }
  return text;
}

/** A string as IR text writes it, quotes included. */
export function quoteString(text: string): string {
  return `"${NEEDS_ESCAPE.test(text) ? escapeBytes(bytesOfText(text)) : text}"`;
}

/** A name as IR text writes it after `%`, `@` or `$`. */
export function quoteName(name: string): string {
  return BARE_NAME.test(name) ? name : quoteString(name);
}
