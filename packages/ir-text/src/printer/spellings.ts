/**
 * Reading a JavaScript string costs a dispatch for each character, so text that is written often is stored once as
 * bytes and then copied eight at a time. It is all ASCII, and no ASCII bytes form a NaN, which is the only kind of
 * double whose bits an engine may change.
 */

/** The index of a word that holds a text's length. The text fills the words after it. It is never 0. */
export type Spelling = number;

export const WORD = 8;

export class Spellings {
  // Three views of one buffer.
  words = new Float64Array(1 << 9);
  halves = new Int32Array(this.words.buffer);
  bytes = new Uint8Array(this.words.buffer);
  private size = 1;

  add(text: string): Spelling {
    const spelling = this.size;
    this.size += 1 + Math.ceil(text.length / WORD);
    if (this.size >= this.words.length) this.adopt(this.words, this.size * 2);
    this.halves[spelling * 2] = text.length;
    const { bytes } = this;
    for (let i = 0, at = (spelling + 1) * WORD; i < text.length; i++) bytes[at + i] = text.charCodeAt(i);
    return spelling;
  }

  /** A new store that starts with what `spell` has made. */
  static withFixed(): Spellings {
    const store = new Spellings();
    store.adopt(fixed.words, fixed.words.length * 4);
    store.size = fixed.size;
    return store;
  }

  private adopt(words: Float64Array, capacity: number): void {
    this.words = new Float64Array(capacity);
    this.words.set(words);
    this.halves = new Int32Array(this.words.buffer);
    this.bytes = new Uint8Array(this.words.buffer);
  }
}

const fixed = new Spellings();

/** A spelling that every output knows. It is for constants at the top of a file; later, use `Output.spell`. */
export function spell(text: string): Spelling {
  return fixed.add(text);
}

export const COMMA: Spelling = spell(", ");
