import { type GlobalValue, type LocalValue, type Type, textOfBytes } from "@wyrm/ir-core";
import type { InstructionReader } from "./instructions.ts";

/** A name or keyword, interned. What it stands for hangs on it, so that the reader needs no lookup by string. */
export class Word {
  readonly text: string;
  /** `text` once it has been met as a keyword, in a form that compares to a literal by identity. */
  keyword = "";
  /** Where it was first met as a keyword. */
  keywordOffset = -1;
  /** What the keyword means, where it is a type, an opcode or an attribute. */
  primitiveType: Type | null = null;
  instructionReader: InstructionReader | null = null;
  isAttribute: boolean | null = null;
  /** What `%name` and `@name` mean. */
  namedType: Type | null = null;
  local: LocalValue | null = null;
  global: GlobalValue | null = null;

  constructor(text: string) {
    this.text = text;
  }
}

/** The multiplier of the hash. It is above every ASCII code, so words of up to four bytes never share a hash. */
export const HASH_FACTOR = 131;

/** Words by their text, behind an open-addressed table by their bytes, which makes no string for a known word. */
export class WordTable {
  readonly keywords: Word[] = [];
  private readonly bytes: Uint8Array;
  private readonly byText = new Map<string, Word>();
  /** For each slot: the hash, the length (0 if it is free), an offset with the same bytes, and an index in `words`. */
  private slots = new Int32Array(4 * 256);
  private shift = 24;
  private readonly words: Word[] = [];

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  ofText(text: string): Word {
    let word = this.byText.get(text);
    if (word === undefined) {
      word = new Word(text);
      this.byText.set(text, word);
    }
    return word;
  }

  /** The word of the ASCII bytes at `start`. */
  ofBytes(start: number, length: number, hash: number): Word {
    const { bytes, slots } = this;
    let slot = this.firstSlot(hash);
    for (; slots[slot + 1] !== 0; slot = (slot + 4) & (slots.length - 1)) {
      if (slots[slot] !== hash || slots[slot + 1] !== length) continue;
      let same = length <= 4 ? length : 0;
      for (const known = slots[slot + 2]!; same < length && bytes[known + same] === bytes[start + same]; ) same++;
      if (same === length) return this.words[slots[slot + 3]!]!;
    }
    return this.add(slot, start, length, hash);
  }

  markKeyword(word: Word, offset: number): void {
    // Engines intern property names.
    word.keyword = Object.keys({ __proto__: null, [word.text]: 0 })[0]!;
    word.keywordOffset = offset;
    this.keywords.push(word);
  }

  private firstSlot(hash: number): number {
    return (Math.imul(hash, 0x9e3779b1) >>> this.shift) << 2;
  }

  private add(slot: number, start: number, length: number, hash: number): Word {
    const word = this.ofText(asciiText(this.bytes, start, start + length));
    const { slots } = this;
    slots[slot] = hash;
    slots[slot + 1] = length;
    slots[slot + 2] = start;
    slots[slot + 3] = this.words.push(word) - 1;
    if (this.words.length * 8 > slots.length) this.grow();
    return word;
  }

  private grow(): void {
    const old = this.slots;
    const slots = new Int32Array(old.length * 4);
    this.slots = slots;
    this.shift -= 2;
    for (let from = 0; from < old.length; from += 4) {
      if (old[from + 1] === 0) continue;
      let slot = this.firstSlot(old[from]!);
      while (slots[slot + 1] !== 0) slot = (slot + 4) & (slots.length - 1);
      for (let i = 0; i < 4; i++) slots[slot + i] = old[from + i]!;
    }
  }
}

export function asciiText(bytes: Uint8Array, start: number, end: number): string {
  const part = bytes.subarray(start, end);
  return part.length > 64 ? textOfBytes(part) : String.fromCharCode.apply(null, part as unknown as number[]);
}
