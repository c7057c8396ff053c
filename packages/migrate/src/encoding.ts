/** Takes a file's encoding off, and puts the same one back. */
import { Refusal } from "./finding.ts";
import { byteString, bytesOf } from "./text.ts";

interface Decoded {
  /** One character for each byte of UTF-8, or of whatever else the file has, without a byte-order mark. */
  readonly text: string;
  readonly encode: (text: string) => Uint8Array;
}

const BITCODE_STARTS = ["BC\xc0\xde", "\xde\xc0\x17\v"];
const UTF8_MARK = "\xef\xbb\xbf";

export function decode(bytes: Uint8Array): Decoded {
  const whole = byteString(bytes);
  if (/^(?:\xff\xfe|\xfe\xff)/.test(whole)) return decodeUtf16(bytes, bytes[0] === 0xff);
  if (BITCODE_STARTS.includes(whole.slice(0, 4))) throw new Refusal(1, "this is bitcode; 'wyrm upgrade' takes that");
  if (/^(?:[^\0]\0){4}|^(?:\0[^\0]){4}/.test(whole)) throw new Refusal(1, "this is UTF-16 without a byte-order mark");
  const mark = whole.startsWith(UTF8_MARK) ? UTF8_MARK : "";
  return { text: whole.slice(mark.length), encode: (text) => bytesOf(mark + text) };
}

function decodeUtf16(bytes: Uint8Array, isLittleEndian: boolean): Decoded {
  let characters: string;
  try {
    characters = new TextDecoder(isLittleEndian ? "utf-16le" : "utf-16be", { fatal: true }).decode(bytes);
  } catch {
    throw new Refusal(1, "this starts with a UTF-16 byte-order mark, but cannot be decoded as UTF-16");
  }
  const encode = (text: string): Uint8Array => {
    const units = `\ufeff${new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytesOf(text))}`;
    const view = new DataView(new ArrayBuffer(2 * units.length));
    for (let at = 0; at < units.length; at++) view.setUint16(2 * at, units.charCodeAt(at), isLittleEndian);
    return new Uint8Array(view.buffer);
  };
  return { text: byteString(new TextEncoder().encode(characters)), encode };
}
