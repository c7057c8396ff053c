/** Function bodies with their references left open, since indices and addresses are known only at the end. */
import type { GlobalValue } from "@wyrm/ir-core";
import { ByteWriter } from "../../data/byte-writer.ts";
import type { LowSymbol } from "../../low/function.ts";
import type { Linkage } from "../function/linkage.ts";
import type { WasmType } from "../signatures.ts";
import { PADDED_SIZE } from "./format.ts";
import type { SymbolTable, WasmSymbol } from "./symbols.ts";
import type { TypeTable } from "./types.ts";

/** The numbers are those of an object's relocations. */
export const Relocation = {
  FunctionIndex: 0,
  TableSlot: 1,
  TableSlotInData: 2,
  DataOffset: 3,
  DataAddress: 4,
  AddressInData: 5,
  TypeIndex: 6,
  StackPointer: 7,
  DistanceInData: 23,
} as const;

/** A place of `PADDED_SIZE` bytes in a body. */
export interface Reference {
  readonly kind: number;
  readonly offset: number;
  /** Null for `StackPointer`, and for `TypeIndex`, whose index is `addend`. */
  readonly symbol: WasmSymbol | null;
  readonly addend: number;
}

export interface Body {
  readonly bytes: Uint8Array;
  /** In the order of their offsets. */
  readonly references: readonly Reference[];
}

export const isSigned = (kind: number): boolean => kind === Relocation.TableSlot || kind === Relocation.DataAddress;

/** The immediate of any reference but a `TableSlot`. The stack pointer is global 0. */
export function immediateOf({ kind, symbol, addend }: Reference): number {
  const value = symbol === null ? addend : symbol.base.value + symbol.offset + addend;
  return isSigned(kind) ? value | 0 : value >>> 0;
}

export class CodeRecorder implements Linkage {
  private readonly symbols: SymbolTable;
  private readonly types: TypeTable;
  private readonly out = new ByteWriter(4096);
  private references: Reference[] = [];

  constructor(symbols: SymbolTable, types: TypeTable) {
    this.symbols = symbols;
    this.types = types;
  }

  record(write: (out: ByteWriter) => void): Body {
    this.out.clear();
    this.references = [];
    write(this.out);
    return { bytes: this.out.bytes.slice(0, this.out.length), references: this.references };
  }

  refer(out: ByteWriter, kind: number, symbol: WasmSymbol | null, addend = 0): void {
    this.references.push({ kind, offset: out.length, symbol, addend });
    out.zeros(PADDED_SIZE);
  }

  functionIndex(out: ByteWriter, callee: LowSymbol, type: WasmType): void {
    const { symbols, types } = this;
    const symbol = typeof callee === "string" ? symbols.named(callee, types.indexOf(type)) : symbols.of(callee);
    this.refer(out, Relocation.FunctionIndex, symbol);
  }

  typeIndex(out: ByteWriter, type: WasmType): void {
    this.refer(out, Relocation.TypeIndex, null, this.types.indexOf(type));
  }

  /** A linker keeps the table of an object that names no table symbol at index 0. */
  tableIndex(out: ByteWriter): void {
    out.u8(0);
  }

  tableSlot(out: ByteWriter, target: GlobalValue): void {
    this.refer(out, Relocation.TableSlot, this.symbols.of(target));
  }

  dataAddress(out: ByteWriter, target: GlobalValue, addend: number): void {
    this.refer(out, Relocation.DataAddress, this.symbols.of(target), addend);
  }

  dataOffset(out: ByteWriter, target: GlobalValue, addend: number): void {
    this.refer(out, Relocation.DataOffset, this.symbols.of(target), addend);
  }

  stackPointer(out: ByteWriter): void {
    this.refer(out, Relocation.StackPointer, null);
  }
}
