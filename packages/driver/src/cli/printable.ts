/** Controls, which can drive a terminal; the marks that reorder or break a line; and halves of surrogate pairs. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const UNSAFE = /[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]/gu;

const hex = (code: number, digits: number): string => code.toString(16).toUpperCase().padStart(digits, "0");

/** Text from the user, made safe to show. A byte is written as in IR, `\1B`, and any other character as `<U+202E>`. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (character) => {
    const code = character.charCodeAt(0);
    // `textOfBytes` keeps a byte that is not UTF-8 as U+DC00 plus the byte.
    const isByte = code < 0x80 || (code >= 0xdc80 && code <= 0xdcff);
    return isByte ? `\\${hex(code & 0xff, 2)}` : `<U+${hex(code, 4)}>`;
  });
}

/** JSON that is as safe to show, and still parses to the same value. */
export function printableJson(value: unknown): string {
  return JSON.stringify(value).replace(UNSAFE, (character) => `\\u${hex(character.charCodeAt(0), 4)}`);
}
