import { textOfBytes } from "@wyrm/ir-core";
import { invalid } from "@wyrm/ir-core/internal";

/** Strings that lie side by side in a blob. Decoding it once and slicing is far quicker than decoding each. */
export class TextTable {
  private readonly bytes: Uint8Array;
  /** The whole, if each of its bytes is one character. */
  private readonly text: string | null;

  constructor(bytes: Uint8Array) {
    const text = bytes.length < 2 ** 28 ? textOfBytes(bytes) : "";
    this.bytes = bytes;
    this.text = text.length === bytes.length ? text : null;
  }

  get(offset: number, length: number): string {
    if (offset + length > this.bytes.length) {
      throw invalid(`a string of ${length} bytes at ${offset} does not fit in its table of ${this.bytes.length}`);
    }
    return this.text?.slice(offset, offset + length) ?? textOfBytes(this.bytes.subarray(offset, offset + length));
  }
}
