import { IrError } from "@wyrm/ir-core";
import { endOfDigits } from "./characters.ts";
import { Lexer } from "./lexer.ts";
import { asciiText, type Word } from "./words.ts";

/** A name, or the number of something that has none. */
export type Key = Word | number;

/** The key of the `<local>`, `<global>`, `<label>` or numbered token at hand. */
export function keyAt({ token, word, number }: Lexer): Key {
  return token === "<local>" || token === "<global>" || token === "<label>" ? word : number;
}

/**
 * A second lexer that runs ahead of the reader, for the few questions that old grammars leave to later lines. It goes
 * no further than it must, and never over the same text twice.
 */
export class Lookahead {
  /** Where `%name = type` stands. */
  readonly typeDefinitions = new Map<Key, number>();
  /** Where the header of each function starts, after `declare` or `define`. */
  private readonly functionHeaders = new Map<Key, number>();
  private readonly lexer: Lexer;
  private firstPointer: string | null = null;
  private localKey: Key = 0;
  private localStart = -1;
  private tokensSinceLocal = 2;
  private headerStart = -1;
  private isDone = false;
  private digitsAreNames: boolean | null = null;

  constructor({ bytes, words, locate }: Lexer) {
    this.lexer = new Lexer(bytes, words, locate);
  }

  /** Whether the first pointer type in the text is a typed one. */
  startsWithTypedPointers(): boolean {
    while (this.firstPointer === null && this.step());
    return this.firstPointer === "*";
  }

  /** Whether some `%"3"` has no `"3":` to refer to, and so must mean `3:`. */
  get hasDigitsAsLabelNames(): boolean {
    this.digitsAreNames ??= hasUnmatchedDigitName(this.lexer.bytes);
    return this.digitsAreNames;
  }

  typeDefinition(key: Key): number | undefined {
    while (!this.typeDefinitions.has(key) && this.step());
    return this.typeDefinitions.get(key);
  }

  functionHeader(key: Key): number | undefined {
    while (!this.functionHeaders.has(key) && this.step());
    return this.functionHeaders.get(key);
  }

  finish(): void {
    while (this.step());
  }

  private step(): boolean {
    const { lexer } = this;
    if (this.isDone) return false;
    try {
      lexer.next();
    } catch (error) {
      // The reader reports it when it gets there, unless it finds an earlier fault.
      if (!(error instanceof IrError)) throw error;
      this.isDone = true;
      return false;
    }
    this.tokensSinceLocal++;
    switch (lexer.token) {
      case "<local>":
      case "<local id>":
        this.localKey = keyAt(lexer);
        this.localStart = lexer.start;
        this.tokensSinceLocal = 0;
        break;
      case "type":
        if (this.tokensSinceLocal === 2 && !this.typeDefinitions.has(this.localKey)) {
          this.typeDefinitions.set(this.localKey, this.localStart);
        }
        break;
      case "declare":
      case "define":
        this.headerStart = lexer.end;
        break;
      case "<global>":
      case "<global id>":
        if (this.headerStart >= 0) this.functionHeaders.set(keyAt(lexer), this.headerStart);
        this.headerStart = -1;
        break;
      case "*":
      case "ptr":
        this.firstPointer ??= lexer.token;
        break;
      case "<end>":
        this.isDone = true;
    }
    return true;
  }
}

/** Looks at bytes and not at tokens, since every recent text asks and nearly all say no. */
function hasUnmatchedDigitName(bytes: Uint8Array): boolean {
  const quote = 0x22;
  const used = new Set<string>();
  const defined = new Set<string>();
  for (let at = bytes.indexOf(quote); at >= 0; at = bytes.indexOf(quote, at + 1)) {
    const end = endOfDigits(bytes, at + 1);
    if (end === at + 1 || bytes[end] !== quote) continue;
    const digits = asciiText(bytes, at + 1, end);
    if (bytes[end + 1] === 0x3a) defined.add(digits);
    else if (asciiText(bytes, Math.max(0, at - 7), at) === "label %") used.add(digits);
  }
  return [...used].some((digits) => !defined.has(digits));
}
