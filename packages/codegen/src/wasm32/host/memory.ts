/** A module's memory, as the runtime's JavaScript reads and writes it. An access outside it traps. */
import { engine, type WasmMemory } from "./engine.ts";

/** An integer or a pointer, of whichever width the caller declared. */
export type Word = number | bigint;

export function addressOf(pointer: Word): number {
  return typeof pointer === "number" ? pointer >>> 0 : Number(BigInt.asUintN(32, pointer));
}

/** A result for a caller that may have declared either `i32` or `i64`. The engine converts a string to both. */
export function integerResult(value: Word): string {
  return String(value);
}

export class Memory {
  private readonly source: () => WasmMemory;
  private whole = new Uint8Array(0);
  private view = new DataView(this.whole.buffer);

  /** Imports are made before the instance that has the memory. */
  constructor(source: () => WasmMemory) {
    this.source = source;
  }

  bytes(address: number, length: number): Uint8Array {
    this.check(address, length);
    return this.whole.subarray(address, address + length);
  }

  /** The bytes before the first zero, or the first `limit` of them. */
  string(address: number, limit = Number.POSITIVE_INFINITY): Uint8Array {
    this.check(address, 0);
    const { whole } = this;
    const stop = Math.min(address + limit, whole.length + 1);
    let end = address;
    while (end < stop && whole[end] !== 0) end++;
    this.check(end, 0);
    return whole.subarray(address, end);
  }

  /** `size` is 1, 2, 4, 8 or 16. */
  unsigned(address: number, size: number): bigint {
    this.check(address, size);
    const { view } = this;
    if (size === 16) return view.getBigUint64(address, true) | (view.getBigUint64(address + 8, true) << 64n);
    if (size === 8) return view.getBigUint64(address, true);
    if (size === 4) return BigInt(view.getUint32(address, true));
    return BigInt(size === 2 ? view.getUint16(address, true) : view.getUint8(address));
  }

  store(address: number, size: number, value: bigint): void {
    const bytes = this.bytes(address, size);
    for (let i = 0; i < size; i++) bytes[i] = Number(BigInt.asUintN(8, value >> BigInt(8 * i)));
  }

  private check(address: number, length: number): void {
    // Growing the memory leaves our views empty.
    if (this.whole.length === 0) {
      this.whole = new Uint8Array(this.source().buffer);
      this.view = new DataView(this.whole.buffer);
    }
    if (address + length > this.whole.length) throw new (engine().RuntimeError)("memory access out of bounds");
  }
}
