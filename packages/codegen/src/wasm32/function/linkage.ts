/** How a function body names what lies outside it. */
import type { GlobalValue } from "@wyrm/ir-core";
import type { ByteWriter } from "../../data/byte-writer.ts";
import type { LowSymbol } from "../../low/function.ts";
import type { WasmType } from "../signatures.ts";

export const STACK_ALIGN = 16;
/**
 * A function that calls nothing may use this much stack without moving the pointer. A larger frame always moves it, from
 * which a host tells a stack overflow from other traps.
 */
export const RED_ZONE = 4096;

/**
 * Each method appends one immediate to `out`: its final value in a stand-alone module, or a padded LEB with a
 * relocation in an object. What has been written to `out` never moves.
 */
export interface Linkage {
  /**
   * After `call`. `callee` is a function, an alias of one, or the name of a library function. `type` is what
   * `Signatures.ofCallee` gives for it; for a name, it is the type of the library function.
   */
  functionIndex(out: ByteWriter, callee: LowSymbol, type: WasmType): void;
  /** After `call_indirect`: the type, and then the table. */
  typeIndex(out: ByteWriter, type: WasmType): void;
  tableIndex(out: ByteWriter): void;
  /** After `i32.const`, signed: the table slot of a function or of an alias of one. */
  tableSlot(out: ByteWriter, target: GlobalValue): void;
  /** After `i32.const`, signed: the address of a variable, thread-local or not, or of an alias of one. */
  dataAddress(out: ByteWriter, target: GlobalValue, addend: number): void;
  /** The same address as the unsigned offset of a load or store. `addend` is not negative. */
  dataOffset(out: ByteWriter, target: GlobalValue, addend: number): void;
  /** After `global.get` or `global.set`: a mutable `i32` that is a multiple of `STACK_ALIGN`. The stack grows down. */
  stackPointer(out: ByteWriter): void;
}
