import { bytesOfText } from "@wyrm/ir-core";
import { quoteName } from "@wyrm/ir-core/internal";
import { type Spelling, Spellings, WORD } from "./spellings.ts";

export const NEWLINE = 0x0a;
export const SPACE = 0x20;

const CHUNK_SIZE = 1 << 16;
/** Room past the chunk's end, so that a word or a number needs only one check. */
const SLACK = 32;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const ZERO = 0x30;
const HEX_DIGITS = "0123456789ABCDEF";
const ASCII_LIMIT = 128;
const BARE_IN_NAME = asciiMatching(/[-\w.]/);
const BARE_IN_STRING = asciiMatching(/[ !#-[\]-~]/);

function asciiMatching(pattern: RegExp): Uint8Array {
  return new Uint8Array(ASCII_LIMIT).map((_, code) => Number(pattern.test(String.fromCharCode(code))));
}

/** The buffer that text is written into. */
export class Output {
  private readonly spellings = Spellings.withFixed();
  private readonly bytes = new Uint8Array(CHUNK_SIZE + SLACK);
  private readonly view = new DataView(this.bytes.buffer);
  private readonly sink: (chunk: Uint8Array) => void;
  /** Below `CHUNK_SIZE` between calls. */
  private at = 0;
  private flushed = 0;

  constructor(sink: (chunk: Uint8Array) => void) {
    this.sink = sink;
  }

  /** How many bytes have been written. */
  get position(): number {
    return this.flushed + this.at;
  }

  flush(): void {
    if (this.at > 0) this.sink(this.bytes.slice(0, this.at));
    this.flushed += this.at;
    this.at = 0;
  }

  byte(byte: number): void {
    this.bytes[this.at++] = byte;
    if (this.at >= CHUNK_SIZE) this.flush();
  }

  /** Stores ASCII text for `put`. */
  spell(text: string): Spelling {
    return this.spellings.add(text);
  }

  put(spelling: Spelling): void {
    const { view, spellings } = this;
    const { words } = spellings;
    let { at } = this;
    const end = at + spellings.halves[spelling * 2]!;
    if (end >= CHUNK_SIZE) {
      this.putAcrossChunks(spelling, end - at);
      return;
    }
    for (let word = spelling + 1; at < end; at += WORD) view.setFloat64(at, words[word++]!, true);
    this.at = end;
  }

  private putAcrossChunks(spelling: Spelling, length: number): void {
    for (let i = 0; i < length; i++) this.byte(this.spellings.bytes[(spelling + 1) * WORD + i]!);
  }

  /** ASCII text that is too rare to be worth a `Spelling`. */
  text(text: string): void {
    for (let i = 0; i < text.length; i++) this.byte(text.charCodeAt(i));
  }

  /** A name as it stands after `%`. */
  name(name: string): void {
    const first = name.charCodeAt(0);
    if ((first < ZERO || first > ZERO + 9) && this.tryCopy(name, this.at, BARE_IN_NAME)) this.at += name.length;
    else this.text(quoteName(name));
  }

  /** A string between quotes, escaped. */
  string(text: string): void {
    if (this.tryCopy(text, this.at + 1, BARE_IN_STRING)) {
      this.bytes[this.at] = QUOTE;
      this.at += text.length + 1;
      this.byte(QUOTE);
    } else {
      this.quoted(bytesOfText(text));
    }
  }

  /** Checks and copies in one pass, since nearly all text passes. What it copies counts only once `at` moves. */
  private tryCopy(text: string, start: number, permitted: Uint8Array): boolean {
    const { bytes } = this;
    const { length } = text;
    if (start + length >= CHUNK_SIZE) return false;
    for (let i = 0; i < length; i++) {
      const code = text.charCodeAt(i);
      if (code >= ASCII_LIMIT || permitted[code] === 0) return false;
      bytes[start + i] = code;
    }
    return true;
  }

  integer(value: number | bigint): void {
    if (typeof value === "number" && value >= 0 && value <= 0x7fffffff) this.digits(value | 0);
    else this.text(String(value));
  }

  /** A number from 0 to 2^31 - 1. */
  digits(value: number): void {
    const { bytes } = this;
    let end = this.at + 1;
    for (let rest = value; rest >= 10; rest = (rest / 10) | 0) end++;
    this.at = end;
    let rest = value;
    do {
      const tens = (rest / 10) | 0;
      bytes[--end] = ZERO + rest - tens * 10;
      rest = tens;
    } while (rest > 0);
    if (this.at >= CHUNK_SIZE) this.flush();
  }

  /** Bytes between quotes, escaped. */
  quoted(bytes: Uint8Array): void {
    this.byte(QUOTE);
    for (let i = 0; i < bytes.length; i++) {
      const byte = bytes[i]!;
      if (byte < SPACE || byte > 0x7e || byte === QUOTE) {
        this.byte(BACKSLASH);
        this.byte(HEX_DIGITS.charCodeAt(byte >> 4));
        this.byte(HEX_DIGITS.charCodeAt(byte & 15));
      } else {
        if (byte === BACKSLASH) this.byte(BACKSLASH);
        this.byte(byte);
      }
    }
    this.byte(QUOTE);
  }
}
