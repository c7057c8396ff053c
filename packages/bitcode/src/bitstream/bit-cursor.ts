/** How many bits one load is sure to give, wherever in a byte the cursor stands. */
const WINDOW = 25;

/**
 * Reads fields of any width, least significant bit first. Each read is one unaligned load, which beats keeping a word
 * in hand because no branch depends on where the field lies. Past the end of the bytes it reads zeros, which end
 * every field, so callers check the position once for each record instead of once for each field.
 */
export class BitCursor {
  readonly bytes: Uint8Array;
  /** The upper 32 bits of the last value that `variable` read, when they are not zero. The caller clears it. */
  overflow = 0;
  /** Set when a value needs more than 64 bits. */
  hasOverlongValue = false;
  private readonly view: DataView;
  private readonly lastWord: number;
  /** The position, in two parts so that both stay small integers in the largest file. */
  private byte = 0;
  private bit = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.lastWord = bytes.length - 4;
  }

  /** In bits. */
  get position(): number {
    return this.byte * 8 + this.bit;
  }

  /** Goes to a byte offset. */
  seek(offset: number): void {
    this.byte = offset | 0;
    this.bit = 0;
  }

  seekBit(position: number): void {
    this.byte = (position / 8) | 0;
    this.bit = position & 7;
  }

  /** Skips to the next 32-bit word, unless it is at the start of one, and gives its byte offset. */
  align(): number {
    this.seek((this.byte + ((this.bit + 7) >> 3) + 3) & ~3);
    return this.byte;
  }

  /** A field of 1 to 32 bits, as a signed integer. */
  fixed(width: number): number {
    if (width > WINDOW) return this.wideFixed(width);
    const value = this.peek() & ~(-1 << width);
    this.skip(width);
    return value;
  }

  /** The lower 32 bits, signed, of a value in chunks of 2 to 31 bits whose top bit says that another follows. */
  variable(width: number): number {
    const more = 1 << (width - 1);
    let window = this.peek();
    let value = 0;
    for (let used = width, shift = 0; used <= WINDOW; used += width, shift += width - 1) {
      value |= (window & (more - 1)) << shift;
      if ((window & more) === 0) {
        this.skip(used);
        return value;
      }
      window >>= width;
    }
    return this.longVariable(width);
  }

  /** As `variable`, unsigned and whole. It is rounded above 2^53. */
  variableNumber(width: number): number {
    const low = this.variable(width) >>> 0;
    const high = this.overflow;
    if (high === 0) return low;
    this.overflow = 0;
    return (high >>> 0) * 2 ** 32 + low;
  }

  private peek(): number {
    return (this.byte <= this.lastWord ? this.view.getInt32(this.byte, true) : this.lastBytes()) >> this.bit;
  }

  private skip(width: number): void {
    const bit = this.bit + width;
    this.byte = (this.byte + (bit >> 3)) | 0;
    this.bit = bit & 7;
  }

  private lastBytes(): number {
    const [first = 0, second = 0, third = 0] = this.bytes.subarray(this.byte);
    return first | (second << 8) | (third << 16);
  }

  private wideFixed(width: number): number {
    return this.fixed(16) | (this.fixed(width - 16) << 16);
  }

  private longVariable(width: number): number {
    const step = width - 1;
    const mask = ~(-1 << step);
    let low = 0;
    let high = 0;
    for (let shift = 0; shift < 64; shift += step) {
      const chunk = this.fixed(width);
      const payload = chunk & mask;
      if (shift < 32) low |= payload << shift;
      if (shift + step > 32) high |= shift < 32 ? payload >>> (32 - shift) : payload << (shift - 32);
      if (chunk === payload) {
        this.overflow = high;
        return low;
      }
    }
    this.hasOverlongValue = true;
    return 0;
  }
}
