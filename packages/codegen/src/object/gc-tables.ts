/** The tables that collectors read: stack maps of version 3, and the frame tables of `ocaml` and `erlang`. */
import type { Comdat, IrFunction, Module } from "@wyrm/ir-core";
import { unsupportedIn } from "../data/special-globals.ts";
import { Fragment } from "./fragment.ts";
import { TEXT, WRITABLE } from "./section-choice.ts";
import type { ObjectWriter, Section, SectionKind } from "./sections.ts";
import type { Position, SymbolTable } from "./symbols.ts";

const STACK_MAPS: SectionKind = { name: ".llvm_stackmaps", type: "progbits", flags: "a" };
const ERLANG_NOTES: SectionKind = { name: ".note.gc", type: "progbits", flags: "" };
const ERLANG_REGISTER_ARGUMENTS = 6;
const WORD = 8;

export const LocationKind = { register: 1, direct: 2, indirect: 3, constant: 4, constantIndex: 5 } as const;

/** Registers have their DWARF numbers. */
export interface MapLocation {
  readonly kind: number;
  readonly size: number;
  readonly register: number;
  /** An offset, or a constant of any size. */
  readonly number: bigint;
}

export interface MapRecord {
  readonly id: bigint;
  readonly position: Position;
  readonly locations: readonly MapLocation[];
  readonly liveOuts: readonly (readonly [register: number, size: number])[];
}

export interface MappedFunction {
  readonly start: Position;
  /** Null if it is not fixed. */
  readonly stackSize: number | null;
  readonly records: readonly MapRecord[];
}

export interface RootedFrame {
  readonly size: number;
  /** From the stack pointer. */
  readonly rootOffsets: readonly number[];
  readonly returnAddresses: readonly Position[];
}

const hasOcamlTable = (fn: IrFunction): boolean => !fn.isDeclaration && fn.gcStrategy?.carriers[0] === "ocaml";

export class GcTables {
  private readonly module: Module;
  private readonly symbols: SymbolTable;
  private readonly writer: ObjectWriter;
  /** A linker that drops a function must be able to drop its map. */
  private readonly maps = new Map<Comdat | null, MappedFunction[]>();
  private mapKind = STACK_MAPS;
  private ocaml: { readonly descriptors: Fragment; count: number } | null = null;

  constructor(module: Module, symbols: SymbolTable, writer: ObjectWriter) {
    this.module = module;
    this.symbols = symbols;
    this.writer = writer;
  }

  /** Before any code or data. */
  begin(output: "object" | "assembly"): void {
    // Writable maps need no relocation of read-only pages, but LLVM's assembler refuses them.
    if (output === "object") this.mapKind = { ...STACK_MAPS, flags: "aw" };
    if (!this.module.functions.some(hasOcamlTable)) return;
    this.ocaml = { descriptors: new Fragment(), count: 0 };
    this.defineOcamlSymbol(TEXT, "code_begin");
    this.defineOcamlSymbol(WRITABLE, "data_begin");
  }

  addStackMap(fn: IrFunction, map: MappedFunction): void {
    if (!this.maps.has(fn.comdat)) this.maps.set(fn.comdat, []);
    this.maps.get(fn.comdat)!.push(map);
  }

  addFrame(fn: IrFunction, { size, rootOffsets, returnAddresses }: RootedFrame): void {
    const shorts = (table: Fragment, numbers: readonly number[]): void => {
      if (numbers.some((number) => number < 0 || number > 0xffff))
        throw unsupportedIn(fn, "this frame is too large for its GC table");
      for (const number of numbers) table.u16(number);
    };
    if (hasOcamlTable(fn)) {
      const { descriptors } = this.ocaml!;
      this.ocaml!.count += returnAddresses.length;
      if (fn.comdat !== null || this.ocaml!.count > 0xffff)
        throw unsupportedIn(fn, "an ocaml frame table holds at most 65,535 calls, and none in a comdat");
      for (const { symbol, offset } of returnAddresses) {
        descriptors.address(WORD, symbol, offset);
        shorts(descriptors, [size, rootOffsets.length, ...rootOffsets]);
        descriptors.alignTo(WORD);
      }
      return;
    }
    const note = new Fragment();
    shorts(note, [returnAddresses.length]);
    for (const { symbol, offset } of returnAddresses) note.address(4, symbol, offset);
    const stackArity = Math.max(0, fn.arguments.length - ERLANG_REGISTER_ARGUMENTS);
    shorts(note, [size / WORD, stackArity, rootOffsets.length, ...rootOffsets.map((offset) => offset / WORD)]);
    append(this.writer.section(ERLANG_NOTES, fn.comdat), note);
  }

  /** After all code and data. */
  finish(): void {
    for (const [comdat, functions] of this.maps) {
      const section = this.writer.section(this.mapKind, comdat);
      if (comdat === null) {
        const symbol = this.symbols.temporary("__LLVM_StackMaps");
        symbol.binding = "local";
        section.define(symbol);
      }
      append(section, encodeStackMap(functions));
    }
    if (this.ocaml === null) return;
    this.defineOcamlSymbol(TEXT, "code_end");
    const data = this.defineOcamlSymbol(WRITABLE, "data_end");
    data.add(new Uint8Array(WORD));
    data.align(WORD);
    this.defineOcamlSymbol(WRITABLE, "frametable");
    const count = new Fragment();
    count.u64(this.ocaml.count);
    append(data, count);
    append(data, this.ocaml.descriptors);
  }

  /** As in `camlList__frametable`, for the module `list.ll`. */
  private defineOcamlSymbol(kind: SectionKind, suffix: string): Section {
    const [stem = ""] = this.module.name.split(/[/\\]/).at(-1)!.split(".");
    const section = this.writer.section(kind);
    section.define(this.symbols.named(`caml${stem.replace(/^[a-z]/, (letter) => letter.toUpperCase())}__${suffix}`));
    return section;
  }
}

function append(section: Section, fragment: Fragment): void {
  section.align(WORD);
  section.add(fragment.view(), fragment.relocations);
}

function encodeStackMap(functions: readonly MappedFunction[]): Fragment {
  const records = functions.flatMap((fn) => fn.records);
  const constants = new Map<bigint, number>();
  for (const { number } of records.flatMap(({ locations }) => locations))
    if (BigInt.asIntN(32, number) !== number && !constants.has(number)) constants.set(number, constants.size);
  const map = new Fragment();
  for (const field of [3, functions.length, constants.size, records.length]) map.u32(field);
  for (const { start, stackSize, records } of functions) {
    map.address(WORD, start.symbol, start.offset);
    map.integer(WORD, BigInt(stackSize ?? -1));
    map.u64(records.length);
  }
  for (const constant of constants.keys()) map.integer(WORD, constant);
  for (const { start, records } of functions) {
    for (const { id, position, locations, liveOuts } of records) {
      map.integer(WORD, id);
      map.distance(start, position);
      map.u16(0);
      map.u16(locations.length);
      for (const { kind, size, register, number } of locations) {
        const index = constants.get(number);
        for (const field of [index === undefined ? kind : LocationKind.constantIndex, size, register, 0])
          map.u16(field);
        map.u32(index ?? Number(number));
      }
      map.alignTo(WORD);
      for (const field of [0, liveOuts.length, ...liveOuts.flatMap(([register, size]) => [register, size << 8])])
        map.u16(field);
      map.alignTo(WORD);
    }
  }
  return map;
}
