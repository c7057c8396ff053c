/** Lists a module's symbols from their records alone, without building a type or a module. */
import type { GlobalValue, Linkage } from "@wyrm/ir-core";
import { invalid } from "@wyrm/ir-core/internal";
import type { BitstreamReader } from "../bitstream/reader.ts";
import { Block, ModuleCode, SymbolCode } from "../format/codes.ts";
import { dllStorageOfLinkage, linkages } from "../format/encodings.ts";
import { Envelope } from "./envelope.ts";
import { refuseOldTypeTable, versionIn } from "./eras.ts";
import { decode, entryOf } from "./source.ts";
import { TextTable } from "./text-table.ts";

/** A variable, function, alias or ifunc, as `listSymbols` gives it. */
export interface BitcodeSymbol {
  /** Empty for a global that has only a number. */
  name: string;
  kind: GlobalValue["kind"];
  linkage: Linkage;
  isDeclaration: boolean;
}

/** For each record, its kind of symbol and the index of its linkage after any name. */
const symbolRecords: { readonly [code: number]: readonly [GlobalValue["kind"], number] } = {
  [ModuleCode.GLOBALVAR]: ["variable", 3],
  [ModuleCode.FUNCTION]: ["function", 3],
  [ModuleCode.ALIAS_OLD]: ["alias", 2],
  [ModuleCode.ALIAS]: ["alias", 3],
  [ModuleCode.IFUNC]: ["ifunc", 3],
};

/**
 * The symbols of the one module in some bitcode, in the order of the file. It is several times quicker than even a
 * lazy `readBitcode`, and checks only what it reads.
 */
export function listSymbols(bytes: Uint8Array, options: { readonly fileName?: string } = {}): BitcodeSymbol[] {
  const envelope = new Envelope(bytes, options.fileName);
  try {
    envelope.stream.enter(envelope.findModule());
    return readSymbols(envelope.stream, new TextTable(envelope.stringTable));
  } catch (error) {
    throw envelope.explain(error);
  }
}

function readSymbols(stream: BitstreamReader, strings: TextTable): BitcodeSymbol[] {
  const symbols: BitcodeSymbol[] = [];
  let hasStringTable = false;
  for (let entry = stream.next(); entry !== "end"; entry = stream.next()) {
    if (entry === "record") {
      if (stream.record.code === ModuleCode.VERSION) hasStringTable = versionIn(stream) >= 2;
      const symbol = symbolIn(stream, hasStringTable ? strings : null);
      if (symbol !== null) symbols.push(symbol);
    } else if (stream.block.id === Block.BLOCKINFO) stream.readBlockInfo();
    else if (stream.block.id === Block.VALUE_SYMTAB && !hasStringTable) readNames(stream, symbols);
    else refuseOldTypeTable(stream);
  }
  return symbols;
}

function symbolIn({ record }: BitstreamReader, strings: TextTable | null): BitcodeSymbol | null {
  const layout = symbolRecords[record.code];
  if (layout === undefined) return null;
  const { low, count } = record;
  const kind = layout[0];
  const at = layout[1] + (strings === null ? 0 : 2);
  if (at >= count) throw invalid(`expected more than the record's ${count} operands`);
  const linkage = dllStorageOfLinkage.decode(low[at]!) ? "external" : decode(linkages, low[at]!, "a linkage");
  // Before the linkage, a variable has the id of its initializer plus one, and a function whether it lacks a body.
  const isDeclaration = kind === "variable" ? low[at - 1] === 0 : kind === "function" && low[at - 1] !== 0;
  return { name: strings?.get(low[0]!, low[1]!) ?? "", kind, linkage, isDeclaration };
}

function readNames(stream: BitstreamReader, symbols: readonly BitcodeSymbol[]): void {
  const { record } = stream;
  for (stream.enter(); stream.nextRecord(); ) {
    if (record.code !== SymbolCode.ENTRY && record.code !== SymbolCode.FNENTRY) continue;
    entryOf(symbols, record.low[0]!, "global").name = record.text(record.code === SymbolCode.ENTRY ? 1 : 2);
  }
}
