/** The custom section in which an object tells the linker of its symbols, segments, init functions and comdats. */
import type { Comdat, GlobalValue, GlobalVariable } from "@wyrm/ir-core";
import type { ByteWriter } from "../../data/byte-writer.ts";
import { retainedGlobals } from "../../data/special-globals.ts";
import { exportNameOf, importNameOf } from "../external-names.ts";
import { writeList, writeName, writeTagged } from "./format.ts";
import type { Program } from "./program.ts";
import type { InitFunction } from "./start-up.ts";
import type { WasmSymbol } from "./symbols.ts";

const VERSION = 2;
const Subsection = { Segments: 5, InitFunctions: 6, Comdats: 7, Symbols: 8 } as const;
const SymbolKind = { Function: 0, Data: 1, Global: 2 } as const;
const Flag = { Weak: 1, Local: 2, Hidden: 4, Undefined: 16, Exported: 32, ExplicitName: 64, NoStrip: 128 } as const;
const ComdatMember = { Data: 0, Function: 1 } as const;
const RETAINED_SEGMENT = 4;

/** A linker merges the segments that share such a prefix, and puts no bytes in the file for `.bss`. */
function segmentNameOf({ global, name, contents }: WasmSymbol): string {
  const { section, isConstant, isExternallyInitialized } = global as GlobalVariable;
  if (section !== "") return section;
  if (isConstant && !isExternallyInitialized) return `.rodata.${name}`;
  return `${contents!.bytes.length === 0 ? ".bss" : ".data"}.${name}`;
}

export class LinkingSection {
  private readonly symbols: readonly WasmSymbol[];
  private readonly retained: ReadonlySet<GlobalValue | null>;
  /** Each variable has a segment of its own, so that the linker can drop it. */
  private readonly segments: ReadonlyMap<WasmSymbol, number>;

  constructor({ module, symbols }: Program, variables: readonly WasmSymbol[]) {
    this.symbols = symbols.all;
    this.retained = retainedGlobals(module);
    this.segments = new Map(variables.map((symbol, index) => [symbol, index]));
  }

  /** A symbol's index is its id, and the stack pointer comes after them all. */
  write(section: ByteWriter, initFunctions: readonly InitFunction[]): void {
    section.unsignedLeb(VERSION);
    writeTagged(section, Subsection.Symbols, (out) => {
      out.unsignedLeb(this.symbols.length + 1);
      for (const symbol of this.symbols) this.writeSymbol(out, symbol);
      out.append([SymbolKind.Global, Flag.Undefined, 0]);
    });
    writeTagged(section, Subsection.Segments, (out) =>
      writeList(out, [...this.segments.keys()], (symbol) => {
        writeName(out, segmentNameOf(symbol));
        out.unsignedLeb(Math.log2(symbol.contents!.align));
        out.unsignedLeb(this.isRetained(symbol) ? RETAINED_SEGMENT : 0);
      }),
    );
    writeTagged(section, Subsection.InitFunctions, (out) =>
      writeList(out, initFunctions, ({ priority, symbol }) => {
        out.unsignedLeb(priority);
        out.unsignedLeb(symbol.id);
      }),
    );
    writeTagged(section, Subsection.Comdats, (out) => this.writeComdats(out));
  }

  private isRetained({ global }: WasmSymbol): boolean {
    return global !== null && this.retained.has(global);
  }

  private flagsOf(symbol: WasmSymbol): number {
    let flags = { local: Flag.Local, weak: Flag.Weak, global: 0 }[symbol.binding];
    if (symbol.isHidden) flags |= Flag.Hidden;
    if (this.isRetained(symbol)) flags |= Flag.NoStrip;
    if (!symbol.isUndefined) return flags | (exportNameOf(symbol.global) === null ? 0 : Flag.Exported);
    return flags | Flag.Undefined | (importNameOf(symbol.global) === null ? 0 : Flag.ExplicitName);
  }

  private writeSymbol(out: ByteWriter, symbol: WasmSymbol): void {
    const { name, base, offset, isFunction, isUndefined } = symbol;
    const flags = this.flagsOf(symbol);
    out.u8(isFunction ? SymbolKind.Function : SymbolKind.Data);
    out.unsignedLeb(flags);
    if (isFunction) out.unsignedLeb(base.value);
    // An undefined function otherwise has the name of its import.
    if (!isFunction || !isUndefined || flags & Flag.ExplicitName) writeName(out, name);
    if (isFunction || isUndefined) return;
    for (const field of [this.segments.get(base)!, offset, base.contents!.size - offset]) out.unsignedLeb(field);
  }

  private writeComdats(out: ByteWriter): void {
    const groups = new Map<Comdat, WasmSymbol[]>();
    for (const symbol of this.symbols) {
      const { comdat } = symbol;
      // The members of a `nodeduplicate` comdat are all kept, as if they had none.
      if (comdat === null || comdat.selection === "nodeduplicate") continue;
      if (!groups.has(comdat)) groups.set(comdat, []);
      groups.get(comdat)!.push(symbol);
    }
    writeList(out, [...groups], ([{ name }, members]) => {
      writeName(out, name);
      out.u8(0);
      writeList(out, members, (symbol) => {
        out.u8(symbol.isFunction ? ComdatMember.Function : ComdatMember.Data);
        out.unsignedLeb(symbol.isFunction ? symbol.value : this.segments.get(symbol)!);
      });
    });
  }
}
