/** The parts of the binary format that both outputs use. */
import { bytesOfText, IrError, type Module } from "@wyrm/ir-core";
import { quoteString } from "@wyrm/ir-core/internal";
import { ByteWriter } from "../../data/byte-writer.ts";
import { importModuleOf, importNameOf } from "../external-names.ts";
import { Wasm } from "../function/opcodes.ts";
import type { WasmSymbol } from "./symbols.ts";
import type { FunctionShape } from "./types.ts";

export const SectionId = {
  Custom: 0,
  Type: 1,
  Import: 2,
  Function: 3,
  Table: 4,
  Memory: 5,
  Global: 6,
  Export: 7,
  Element: 9,
  Code: 10,
  Data: 11,
} as const;

export const ExternalKind = { Function: 0, Table: 1, Memory: 2, Global: 3 } as const;

export const FUNCREF = 0x70;
export const PAGE_SIZE = 65536;
/** A LEB128 of this many bytes can hold any 32-bit value, so a linker can rewrite it in place. */
export const PADDED_SIZE = 5;
/** The custom section with a stand-alone module's triple and data layout. */
export const TARGET_SECTION = "wyrm.target";
/** The bytes of a name that are not UTF-8. An engine refuses them. */
export const MALFORMED = /\p{Surrogate}/gu;

const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const FUNCTION_TYPE = 0x60;

type Write = (out: ByteWriter) => void;

export function writeBytes(out: ByteWriter, bytes: ArrayLike<number>): void {
  out.unsignedLeb(bytes.length);
  out.append(bytes);
}

export function writeName(out: ByteWriter, name: string): void {
  writeBytes(out, bytesOfText(name));
}

export function writeList<Item>(out: ByteWriter, items: readonly Item[], write: (item: Item, i: number) => void): void {
  out.unsignedLeb(items.length);
  for (let i = 0; i < items.length; i++) write(items[i]!, i);
}

/** A section or subsection. `write` gets a writer of its own, whose length is an offset in the contents. */
export function writeTagged(out: ByteWriter, tag: number, write: Write): void {
  const contents = new ByteWriter();
  write(contents);
  out.u8(tag);
  writeBytes(out, contents.view());
}

/** A constant expression that gives an `i32`. */
export function writeConstant(out: ByteWriter, value: number): void {
  out.u8(Wasm.I32Const);
  out.signedLeb(value | 0);
  out.u8(Wasm.End);
}

/** A negative value is written as a signed LEB128, and any other as an unsigned one. */
export function setPadded(bytes: Uint8Array, at: number, value: number): void {
  for (let i = 0; i < PADDED_SIZE - 1; i++) bytes[at + i] = (value >> (7 * i)) | 0x80;
  bytes[at + PADDED_SIZE - 1] = Math.floor(value / 2 ** 28) & 0x7f;
}

export function importNamesOf({ global, name }: WasmSymbol): [module: string, field: string] {
  return [importModuleOf(global) ?? "env", importNameOf(global) ?? name];
}

export function writeFunctionImport(out: ByteWriter, symbol: WasmSymbol): void {
  for (const name of importNamesOf(symbol)) writeName(out, name);
  out.u8(ExternalKind.Function);
  out.unsignedLeb(symbol.type);
}

export interface Export {
  readonly name: string;
  readonly kind: number;
  readonly index: number;
}

export class ModuleWriter {
  sectionCount = 0;
  private readonly out = new ByteWriter();

  constructor(types: readonly FunctionShape[]) {
    this.out.append(HEADER);
    this.list(SectionId.Type, types, (out, { parameters, results }) => {
      out.u8(FUNCTION_TYPE);
      writeBytes(out, parameters);
      writeBytes(out, results);
    });
  }

  section(id: number, write: Write): void {
    writeTagged(this.out, id, write);
    this.sectionCount++;
  }

  /** A section that is one list. An empty one is left out. */
  list<Item>(id: number, items: readonly Item[], write: (out: ByteWriter, item: Item) => void): void {
    if (items.length > 0) this.section(id, (out) => writeList(out, items, (item) => write(out, item)));
  }

  functionTypes(functions: readonly WasmSymbol[]): void {
    this.list(SectionId.Function, functions, (out, { type }) => out.unsignedLeb(type));
  }

  exports(exports: readonly Export[]): void {
    this.list(SectionId.Export, exports, (out, { name, kind, index }) => {
      writeName(out, name);
      out.u8(kind);
      out.unsignedLeb(index);
    });
  }

  custom(name: string, write: Write): void {
    this.section(SectionId.Custom, (out) => {
      writeName(out, name);
      write(out);
    });
  }

  /** Those that the module lists in `!wasm.custom_sections`. */
  requestedSections({ namedMetadata, origin }: Module): void {
    for (const entry of namedMetadata.get("wasm.custom_sections") ?? []) {
      const [name, contents] = entry.kind === "tuple" ? entry.elements : [];
      if (typeof name !== "string" || typeof contents !== "string")
        throw new IrError("invalid", origin.locate(-1), "an entry of !wasm.custom_sections must be two strings");
      if (name === TARGET_SECTION || name.search(MALFORMED) >= 0)
        throw new IrError("unsupported", origin.locate(-1), `a custom section cannot be named ${quoteString(name)}`);
      this.custom(name, (out) => out.append(bytesOfText(contents)));
    }
  }

  finish(): Uint8Array {
    return this.out.bytes.slice(0, this.out.length);
  }
}
