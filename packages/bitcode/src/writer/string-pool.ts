import { bytesOfText } from "@wyrm/ir-core";

/** Strings laid end to end, as string tables hold them. */
export class StringPool {
  /** In bytes. */
  length = 0;
  private buffer = new Uint8Array(64);

  get bytes(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  /** Gives the string's length in bytes. */
  add(text: string): number {
    const start = this.length;
    // No UTF-16 unit takes more than three bytes.
    if (start + text.length * 3 > this.buffer.length) {
      const { bytes } = this;
      this.buffer = new Uint8Array((start + text.length * 3) * 2);
      this.buffer.set(bytes);
    }
    let ascii = 0;
    for (; ascii < text.length && text.charCodeAt(ascii) < 0x80; ascii++) {
      this.buffer[this.length++] = text.charCodeAt(ascii);
    }
    if (ascii < text.length) {
      const rest = bytesOfText(text.slice(ascii));
      this.buffer.set(rest, this.length);
      this.length += rest.length;
    }
    return this.length - start;
  }
}
