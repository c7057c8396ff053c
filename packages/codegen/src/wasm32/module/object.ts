/** Writes a program as a relocatable object, in the format of WebAssembly's tool conventions that `wasm-ld` reads. */
import { alignUp, type ByteWriter } from "../../data/byte-writer.ts";
import type { DataRelocation } from "../../data/image.ts";
import { unsupportedIn } from "../../data/special-globals.ts";
import { exportNameOf } from "../external-names.ts";
import { isTailCall } from "../function/opcodes.ts";
import { refuseInObject } from "../refusals.ts";
import { ValueType } from "../signatures.ts";
import { immediateOf, type Reference, Relocation } from "./code.ts";
import { STACK_POINTER, TABLE } from "./entry-points.ts";
import {
  ExternalKind,
  FUNCREF,
  ModuleWriter,
  PAGE_SIZE,
  SectionId,
  setPadded,
  writeBytes,
  writeConstant,
  writeFunctionImport,
  writeList,
  writeName,
} from "./format.ts";
import { LinkingSection } from "./linking.ts";
import type { Program } from "./program.ts";
import { initFunctionsOf, nameMain } from "./start-up.ts";
import type { WasmSymbol } from "./symbols.ts";

/** Atomic operations and thread-local variables have become plain ones, so the linker must refuse a shared memory. */
const FEATURES = ["+bulk-memory", "+mutable-globals", "+nontrapping-fptoint", "+sign-ext", "-shared-mem"];
const AFTER_CALL: ReadonlySet<number> = new Set([Relocation.FunctionIndex, Relocation.TypeIndex]);
const WITH_ADDEND: ReadonlySet<number> = new Set([
  Relocation.DataOffset,
  Relocation.DataAddress,
  Relocation.AddressInData,
  Relocation.DistanceInData,
]);

const makesTailCall = ({ body }: WasmSymbol): boolean =>
  body!.references.some(({ kind, offset }) => AFTER_CALL.has(kind) && isTailCall(body!.bytes[offset - 1]!));

function dataReference({ symbols }: Program, owner: WasmSymbol, relocation: DataRelocation): Reference {
  const { offset, size } = relocation;
  const [symbol, addend] = [symbols.of(relocation.target), Number(BigInt.asIntN(32, relocation.addend))];
  const refuse = (what: string): never => {
    throw unsupportedIn(owner.global!, `a WebAssembly object cannot hold ${what}`);
  };
  if (size !== 4) refuse(`an address or a distance in ${size * 8} bits`);
  if (symbol.isFunction && (addend !== 0 || relocation.minus !== null)) refuse("arithmetic on a function's address");
  if (relocation.minus === null)
    return { kind: symbol.isFunction ? Relocation.TableSlotInData : Relocation.AddressInData, offset, symbol, addend };
  const minus = symbols.of(relocation.minus);
  if (minus.base !== owner) refuse("the distance between symbols that the linker places apart");
  return { kind: Relocation.DistanceInData, offset, symbol, addend: addend + offset - minus.offset };
}

function refuseAliasOutside({ global, base, offset }: WasmSymbol): void {
  if (base.contents !== null && (offset < 0 || offset > base.contents.size))
    throw unsupportedIn(global!, "a WebAssembly object cannot hold an alias that lies outside its variable");
}

/** The addresses only show in a disassembly: the linker places each segment anew. */
function placeVariables(variables: readonly WasmSymbol[]): number {
  let end = 0;
  for (const symbol of variables) {
    symbol.value = alignUp(end, symbol.contents!.align);
    end = symbol.value + symbol.contents!.size;
    if (end >= 2 ** 31) throw unsupportedIn(symbol.global!, "an object's variables would need 2 GB or more");
  }
  return end;
}

function writeImports(out: ByteWriter, functions: readonly WasmSymbol[], dataSize: number): void {
  const fromLinker = (name: string, ...description: number[]): void => {
    writeName(out, "env");
    writeName(out, name);
    for (const field of description) out.unsignedLeb(field);
  };
  out.unsignedLeb(functions.length + 3);
  fromLinker("__linear_memory", ExternalKind.Memory, 0, Math.ceil(dataSize / PAGE_SIZE));
  fromLinker(TABLE, ExternalKind.Table, FUNCREF, 0, 0);
  fromLinker(STACK_POINTER, ExternalKind.Global, ValueType.I32, 1);
  for (const symbol of functions) writeFunctionImport(out, symbol);
}

/** The relocations of one section. */
class RelocationList {
  private readonly entries: Reference[] = [];
  private readonly sectionIndex: number;

  constructor(sectionIndex: number) {
    this.sectionIndex = sectionIndex;
  }

  add(start: number, references: readonly Reference[]): void {
    for (const { kind, offset, symbol, addend } of references)
      this.entries.push({ kind, offset: start + offset, symbol, addend });
  }

  write(writer: ModuleWriter, name: string, stackPointer: number): void {
    if (this.entries.length === 0) return;
    writer.custom(name, (out) => {
      out.unsignedLeb(this.sectionIndex);
      writeList(out, this.entries, ({ kind, offset, symbol, addend }) => {
        out.u8(kind);
        out.unsignedLeb(offset);
        out.unsignedLeb(symbol?.id ?? (kind === Relocation.TypeIndex ? addend : stackPointer));
        if (WITH_ADDEND.has(kind)) out.signedLeb(addend | 0);
      });
    });
  }
}

function writeCode(writer: ModuleWriter, functions: readonly WasmSymbol[]): RelocationList {
  const relocations = new RelocationList(writer.sectionCount);
  writer.list(SectionId.Code, functions, (out, { body }) => {
    const { bytes, references } = body!;
    for (const reference of references) setPadded(bytes, reference.offset, immediateOf(reference));
    writeBytes(out, bytes);
    relocations.add(out.length - bytes.length, references);
  });
  return relocations;
}

function writeData(writer: ModuleWriter, variables: ReadonlyMap<WasmSymbol, readonly Reference[]>): RelocationList {
  const relocations = new RelocationList(writer.sectionCount);
  writer.list(SectionId.Data, [...variables], (out, [{ value, contents }, references]) => {
    const { size, bytes } = contents!;
    out.u8(0);
    writeConstant(out, value);
    out.unsignedLeb(size);
    relocations.add(out.length, references);
    out.append(bytes);
    out.zeros(size - bytes.length);
  });
  return relocations;
}

export function writeObject(program: Program): Uint8Array {
  const { module, symbols, refusals, types } = program;
  program.include(() => true);
  program.compile();
  const initFunctions = initFunctionsOf(program);
  nameMain(program);
  program.compile();
  const data = new Map<WasmSymbol, Reference[]>();
  for (const symbol of symbols.all) {
    refusals.attempt(() => {
      if (symbol.global !== null) refuseInObject(symbol.global, symbol.contents);
      refuseAliasOutside(symbol);
      const references = symbol.contents?.relocations.map((each) => dataReference(program, symbol, each));
      if (references !== undefined) data.set(symbol, references);
    });
  }
  refusals.throwAll();

  const variables = [...data.keys()];
  const dataSize = placeVariables(variables);
  const { imports, functions } = program.numberFunctions();
  const writer = new ModuleWriter(types.all);
  writer.section(SectionId.Import, (out) => writeImports(out, imports, dataSize));
  writer.functionTypes(functions);
  writer.exports(
    functions.flatMap((symbol) => {
      const name = exportNameOf(symbol.global);
      return name === null ? [] : { name, kind: ExternalKind.Function, index: symbol.value };
    }),
  );
  const [inCode, inData] = [writeCode(writer, functions), writeData(writer, data)];
  writer.requestedSections(module);
  writer.custom("linking", (out) => new LinkingSection(program, variables).write(out, initFunctions));
  inCode.write(writer, "reloc.CODE", symbols.all.length);
  inData.write(writer, "reloc.DATA", symbols.all.length);
  writer.custom("target_features", (out) =>
    writeList(out, functions.some(makesTailCall) ? [...FEATURES, "+tail-call"] : FEATURES, (feature) => {
      out.u8(feature.charCodeAt(0));
      writeName(out, feature.slice(1));
    }),
  );
  return writer.finish();
}
