/**
 * Reads fields of any width from little-endian 32-bit words. Past the end of the bytes it reads zeros, which end
 * every field, so callers check the position once for each record instead of once for each field.
 */
export class BitCursor {
  readonly bytes: Uint8Array;
  /** The upper 32 bits of the last value that `variable` read, when they are not zero. The caller clears it. */
  overflow = 0;
  /** Set when a value needs more than 64 bits. */
  hasOverlongValue = false;
  /** The byte offset of the first word that is not in `cache`. */
  private nextWord = 0;
  /** The unread bits of the current word. There are at most 31, so that it stays a small integer. */
  private cache = 0;
  private cachedBits = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  /** In bits. */
  get position(): number {
    return this.nextWord * 8 - this.cachedBits;
  }

  /** Whether it has read beyond a byte offset that is a multiple of 4. */
  isPast(offset: number): boolean {
    return this.nextWord > offset;
  }

  /** Goes to a byte offset that is a multiple of 4. */
  seek(offset: number): void {
    this.nextWord = offset;
    this.cache = 0;
    this.cachedBits = 0;
  }

  /** Goes to any bit. */
  seekBit(position: number): void {
    const withinWord = position % 32;
    this.seek(((position - withinWord) / 8) | 0);
    if (withinWord > 0) this.fixed(withinWord | 0);
  }

  /** Skips to the next word, unless it is at the start of one, and gives its byte offset. */
  align(): number {
    this.seek(this.nextWord);
    return this.nextWord;
  }

  /** A field of 1 to 31 bits. */
  fixed(width: number): number {
    const { cache, cachedBits } = this;
    if (width > cachedBits) return this.acrossWords(width);
    this.cache = cache >>> width;
    this.cachedBits = cachedBits - width;
    return cache & ~(-1 << width);
  }

  private acrossWords(width: number): number {
    const { bytes, nextWord: at, cache, cachedBits } = this;
    const word = bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16) | (bytes[at + 3]! << 24);
    const needed = width - cachedBits;
    this.nextWord = at + 4;
    this.cache = word >>> needed;
    this.cachedBits = 32 - needed;
    return (cache | (word << cachedBits)) & ~(-1 << width);
  }

  /** A field of 32 bits, as a signed integer. */
  word(): number {
    return this.fixed(16) | (this.fixed(16) << 16);
  }

  /** The lower 32 bits, signed, of a value in chunks of 2 to 31 bits whose top bit says that another follows. */
  variable(width: number): number {
    const chunk = this.fixed(width);
    return chunk >> (width - 1) === 0 ? chunk : this.moreChunks(width, chunk);
  }

  private moreChunks(width: number, first: number): number {
    const step = width - 1;
    const mask = ~(-1 << step);
    let low = first & mask;
    let high = 0;
    for (let shift = step, chunk = first; chunk > mask; shift += step) {
      if (shift >= 64) {
        this.hasOverlongValue = true;
        break;
      }
      chunk = this.fixed(width);
      const payload = chunk & mask;
      if (shift >= 32) {
        high |= payload << (shift - 32);
      } else {
        low |= payload << shift;
        high |= payload >>> (32 - shift);
      }
    }
    if (high !== 0) this.overflow = high;
    return low;
  }

  /** As `variable`, unsigned and whole. It is rounded above 2^53. */
  variableNumber(width: number): number {
    const low = this.variable(width) >>> 0;
    const high = this.overflow;
    if (high === 0) return low;
    this.overflow = 0;
    return (high >>> 0) * 2 ** 32 + low;
  }
}
