/**
 * Cuts bytes into tokens, one at a time and without making objects. `token` is the keyword or punctuation itself, or
 * the class of the token in angle brackets, so that the reader compares it with string literals.
 */
import { type ErrorKind, IrError, type Place, textOfBytes } from "@wyrm/ir-core";
import { escapeBytes } from "@wyrm/ir-core/internal";
import {
  BACKSLASH,
  classOf,
  endOfDigits,
  endOfRun,
  HEX,
  isDigit,
  KEYWORD,
  NAME,
  punctuation,
  strayCharacterProblem,
  unescapeBytes,
} from "./characters.ts";
import { asciiText, HASH_FACTOR, type Word, type WordTable } from "./words.ts";

const QUOTE = 0x22;
const COLON = 0x3a;
const MINUS = 0x2d;
const MAX_ID = 2 ** 32 - 1;
/** Integers of this many digits fit the engine's small integers. */
const SHORT_DIGITS = 9;

export class Lexer {
  readonly bytes: Uint8Array;
  readonly words: WordTable;
  readonly locate: (offset: number) => Place;
  token = "";
  /** Where the token starts and ends. */
  start = 0;
  end = 0;
  /** Set by a keyword, `<local>`, `<global>`, `<comdat>`, `<label>` and `<metadata name>`. */
  word: Word;
  /** Set by `<integer>`, `<group>` and the classes that end in `id`. A `<long integer>` is read from its text. */
  number = 0;

  constructor(bytes: Uint8Array, words: WordTable, locate: (offset: number) => Place) {
    this.bytes = bytes;
    this.words = words;
    this.locate = locate;
    this.word = words.ofText("");
  }

  get isKeyword(): boolean {
    return this.word.keyword === this.token;
  }

  /** The token as it is written. */
  get text(): string {
    return asciiText(this.bytes, this.start, this.end);
  }

  next(): void {
    const { bytes } = this;
    for (let at = this.end; at < bytes.length; at++) {
      const byte = bytes[at]!;
      if (byte === 0x20 || byte === 0x0a) continue;
      this.start = at;
      const mark = punctuation[byte]!;
      if (mark.length !== 0) {
        this.end = at + 1;
        this.token = mark;
      } else if (byte >= 0x61 && byte <= 0x7a) {
        this.token = this.scanKeyword(at);
      } else if (byte === 0x25) {
        this.token = this.scanName(at + 1) ? "<local>" : "<local id>";
      } else if (isDigit(byte)) {
        this.token = this.scanNumber(at, at);
      } else if (byte === 0x3b) {
        while (bytes[at] !== 0x0a && bytes[at] !== 0x0d) at++;
        continue;
      } else if (byte === 0x09 || byte === 0x0d || byte === 0) {
        continue;
      } else if (byte === 0x2f && bytes[at + 1] === 0x2a) {
        at = this.endOfBlockComment(at) - 1;
        continue;
      } else {
        this.token = this.scanOther(at, byte);
      }
      return;
    }
    this.start = this.end = bytes.length;
    this.token = "<end>";
  }

  /** Goes on from the token at `offset`. */
  seek(offset: number): void {
    this.end = offset;
    this.next();
  }

  /** The token after this one. */
  peek(): string {
    const { start } = this;
    this.next();
    const { token } = this;
    this.seek(start);
    return token;
  }

  /** Compares without narrowing the type of `token`, which `next` changes. */
  is(token: string): boolean {
    return this.token === token;
  }

  accept(token: string): boolean {
    if (this.token !== token) return false;
    this.next();
    return true;
  }

  expect(token: string): void {
    if (this.token !== token) this.expected(`'${token}'`);
    this.next();
  }

  /** Consumes the token if it is one of `choices`. */
  acceptOneOf<T extends string>(choices: readonly T[]): T | null {
    const token = this.token as T;
    if (!choices.includes(token)) return null;
    this.next();
    return token;
  }

  expectOneOf<T extends string>(choices: readonly T[], what: string): T {
    return this.acceptOneOf(choices) ?? this.expected(what);
  }

  /** Consumes a `<string>`. */
  takeBytes(): Uint8Array {
    if (this.token !== "<string>") this.expected("a string in quotes");
    const bytes = unescapeBytes(this.bytes.subarray(this.start + 1, this.end - 1));
    this.next();
    return bytes;
  }

  takeString(): string {
    return textOfBytes(this.takeBytes());
  }

  expected(what: string): never {
    if (this.token === "<end>") this.fail(`expected ${what}, found the end of the file`, this.bytes.length - 1);
    const shown = escapeBytes(this.bytes.subarray(this.start, Math.min(this.end, this.start + 60)));
    this.fail(`expected ${what}, found '${shown.replaceAll("\\22", '"')}${this.end > this.start + 60 ? "..." : ""}'`);
  }

  fail(problem: string, offset = this.start, kind: ErrorKind = "invalid"): never {
    throw new IrError(kind, this.locate(offset), problem);
  }

  private scanKeyword(start: number): string {
    const { bytes } = this;
    let end = start;
    let hash = 0;
    let byte = bytes[end]!;
    for (; (classOf[byte]! & KEYWORD) !== 0; byte = bytes[++end]!) hash = (Math.imul(hash, HASH_FACTOR) + byte) | 0;
    if (byte !== COLON && classOf[byte] !== 0 && this.scanLabel(start)) return "<label>";
    const word = this.words.ofBytes(start, end - start, hash);
    this.word = word;
    this.end = byte === COLON ? end + 1 : end;
    if (byte === COLON) return "<label>";
    if (word.keywordOffset < 0) this.words.markKeyword(word, start);
    return word.keyword;
  }

  private scanLabel(start: number): boolean {
    if (this.bytes[endOfRun(this.bytes, start, NAME)] !== COLON) return false;
    this.scanBareName(start);
    this.end++;
    return true;
  }

  private scanBareName(start: number): void {
    const { bytes } = this;
    let end = start;
    let hash = 0;
    for (let byte = bytes[end]!; classOf[byte] !== 0; byte = bytes[++end]!) {
      hash = (Math.imul(hash, HASH_FACTOR) + byte) | 0;
    }
    if (end === start) this.fail(`expected a name or a number after '${String.fromCharCode(bytes[start - 1]!)}'`);
    this.word = this.words.ofBytes(start, end - start, hash);
    this.end = end;
  }

  /** Scans what follows a sigil. True for a name, false for a number. */
  private scanName(start: number): boolean {
    const byte = this.bytes[start]!;
    if (isDigit(byte)) {
      this.scanId(start);
      return false;
    }
    if (byte === QUOTE) this.scanQuotedName(start);
    else this.scanBareName(start);
    return true;
  }

  private scanId(start: number): void {
    const { bytes } = this;
    let end = start;
    let id = 0;
    for (let byte = bytes[end]!; isDigit(byte); byte = bytes[++end]!) id = id * 10 + (byte - 0x30);
    if (id > MAX_ID) this.fail(`a value's number cannot be above ${MAX_ID}`);
    this.number = id;
    this.end = end;
  }

  private scanString(start: number): void {
    this.end = this.bytes.indexOf(QUOTE, start + 1) + 1;
    if (this.end === 0) this.fail("this string has no closing quote", start);
  }

  private scanQuotedName(start: number): void {
    this.scanString(start);
    this.internEscaped(start + 1, this.end - 1);
    if (this.word.text.includes("\0")) this.fail("a name cannot hold a zero byte");
  }

  private internEscaped(start: number, end: number): void {
    this.word = this.words.ofText(textOfBytes(unescapeBytes(this.bytes.subarray(start, end))));
  }

  /** `digits` is past any sign. */
  private scanNumber(start: number, digits: number): string {
    const { bytes } = this;
    let end = digits;
    let value = 0;
    let byte = bytes[end]!;
    for (; isDigit(byte); byte = bytes[++end]!) value = (Math.imul(value, 10) + byte - 0x30) | 0;
    if (byte === COLON && start === digits) {
      this.scanId(start);
      this.end++;
      return "<label id>";
    }
    if (classOf[byte] !== 0 || byte === COLON) {
      if (this.scanLabel(start)) return "<label>";
      if (byte === 0x2e) return this.scanFraction(end + 1);
      if (byte === 0x78 && end === start + 1 && value === 0) return this.scanHexFloat(end + 1);
    }
    this.end = end;
    if (end - digits > SHORT_DIGITS) return "<long integer>";
    this.number = bytes[start] === MINUS ? 0 - value : value;
    return "<integer>";
  }

  private scanFraction(start: number): string {
    const { bytes } = this;
    this.end = endOfDigits(bytes, start);
    if ((bytes[this.end]! | 0x20) === 0x65) {
      const sign = bytes[this.end + 1];
      const digits = this.end + (sign === MINUS || sign === 0x2b ? 2 : 1);
      if (isDigit(bytes[digits]!)) this.end = endOfDigits(bytes, digits);
    }
    return "<float>";
  }

  private scanHexFloat(start: number): string {
    const digits = "KLMHR".includes(String.fromCharCode(this.bytes[start]!)) ? start + 1 : start;
    this.end = endOfRun(this.bytes, digits, HEX);
    if (this.end === digits) this.fail("expected hexadecimal digits after '0x'");
    return "<hex float>";
  }

  private scanMetadata(start: number): string {
    const { bytes } = this;
    if (isDigit(bytes[start]!)) {
      this.scanId(start);
      return "<metadata id>";
    }
    this.end = start;
    if (classOf[bytes[start]!] !== 0) this.scanBareName(start);
    if (bytes[this.end] === BACKSLASH) {
      while (bytes[this.end] === BACKSLASH) this.end = endOfRun(bytes, this.end + 1, NAME);
      this.internEscaped(start, this.end);
    }
    return this.end === start ? "!" : "<metadata name>";
  }

  private scanOther(start: number, byte: number): string {
    const { bytes } = this;
    const following = bytes[start + 1]!;
    if (byte === 0x21) return this.scanMetadata(start + 1);
    if (byte === 0x40) return this.scanName(start + 1) ? "<global>" : "<global id>";
    if ((classOf[byte]! & KEYWORD) !== 0) return this.scanKeyword(start);
    if (byte === QUOTE) {
      this.scanString(start);
      if (bytes[this.end] !== COLON) return "<string>";
      this.scanQuotedName(start);
      this.end++;
      return "<label>";
    }
    if (isDigit(following)) {
      if (byte === MINUS) return this.scanNumber(start, start + 1);
      const point = endOfDigits(bytes, start + 1);
      if (byte === 0x2b && bytes[point] === 0x2e) return this.scanFraction(point + 1);
      if (byte === 0x23 || byte === 0x5e) {
        this.scanId(start + 1);
        return byte === 0x23 ? "<group>" : "<summary id>";
      }
    }
    if (classOf[byte] !== 0 && this.scanLabel(start)) return "<label>";
    if (byte === 0x24 && !isDigit(following) && this.scanName(start + 1)) return "<comdat>";
    if (byte === 0x23) {
      this.end = start + 1;
      return "#";
    }
    if (byte !== 0x2e || following !== 0x2e || bytes[start + 2] !== 0x2e)
      this.fail(strayCharacterProblem(bytes, start));
    this.end = start + 3;
    return "...";
  }

  private endOfBlockComment(start: number): number {
    const { bytes } = this;
    for (let at = start + 2; at + 1 < bytes.length; at++)
      if (bytes[at] === 0x2a && bytes[at + 1] === 0x2f) return at + 2;
    return this.fail("this comment has no closing '*/'", start);
  }
}
