import { ByteWriter } from "../data/byte-writer.ts";
import type { ObjectSymbol, Position } from "./symbols.ts";

/** A field that is to hold `symbol + addend`, changed as `kind` says. Its bytes are zero until then. */
export interface Relocation {
  readonly offset: number;
  readonly size: number;
  /** One of the two kinds below, or in code the target's own number, which is above 0. */
  readonly kind: number;
  readonly symbol: ObjectSymbol;
  readonly addend: number | bigint;
  /** What is subtracted: a symbol, the field's own address, or nothing. */
  readonly minus: ObjectSymbol | "field" | null;
}

export const DATA = 0;
/** As `DATA`, in a section without code and less a symbol of that section. A stub may stand for a function of another shared object. */
export const DATA_VIA_STUB = -1;

/** Bytes with relocations, in the order of their offsets, ready to be added to a section. */
export class Fragment extends ByteWriter {
  readonly relocations: Relocation[] = [];

  /** A field for the address of a symbol, or for a debug section's symbol its offset. */
  address(size: number, symbol: ObjectSymbol, addend = 0, minus: Relocation["minus"] = null): void {
    this.relocations.push({ offset: this.length, size, kind: DATA, symbol, addend, minus });
    this.zeros(size);
  }

  /** A 32-bit field for `to - from`. */
  distance(from: Position, to: Position): void {
    if (from.symbol === to.symbol) this.u32(to.offset - from.offset);
    else this.address(4, to.symbol, to.offset - from.offset, from.symbol);
  }

  override clear(): void {
    super.clear();
    this.relocations.length = 0;
  }
}
