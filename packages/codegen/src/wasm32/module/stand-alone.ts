/** Links a program into a module that an engine can run. Only what its exports and constructors reach is in it. */
import { bytesOfText, type GlobalValue, IrError } from "@wyrm/ir-core";
import { quoteName } from "@wyrm/ir-core/internal";
import { ByteWriter } from "../../data/byte-writer.ts";
import { retainedGlobals, unsupportedIn } from "../../data/special-globals.ts";
import { asksForImport, exportNameOf } from "../external-names.ts";
import { Wasm } from "../function/opcodes.ts";
import { ValueType } from "../signatures.ts";
import { type Body, immediateOf, isSigned, Relocation } from "./code.ts";
import { type EntryPoints, entryPointsOf, MEMORY, STACK_POINTER, TABLE } from "./entry-points.ts";
import {
  type Export,
  ExternalKind,
  FUNCREF,
  importNamesOf,
  MALFORMED,
  ModuleWriter,
  PADDED_SIZE,
  SectionId,
  TARGET_SECTION,
  writeBytes,
  writeConstant,
  writeFunctionImport,
  writeList,
  writeName,
  writeTagged,
} from "./format.ts";
import { layOutMemory, MAX_PAGES, type MemoryLayout, segmentsOf } from "./memory.ts";
import type { Program } from "./program.ts";
import type { WasmSymbol } from "./symbols.ts";

const FUNCTION_NAMES = 1;
const GLOBAL_NAMES = 7;

const isAbsent = ({ global }: WasmSymbol): boolean => global?.linkage === "extern_weak" && !asksForImport(global);

function refuseMalformed(symbol: WasmSymbol, names: readonly string[]): void {
  if (symbol.global !== null && names.some((name) => name.search(MALFORMED) >= 0))
    throw unsupportedIn(symbol.global, "the name of an import or export must be UTF-8");
}

class StandAlone {
  private readonly program: Program;
  private readonly stackSize: number;
  private readonly entryPoints: EntryPoints;
  private readonly memory: MemoryLayout;
  /** By function. Slot 0 stays empty, so that a call of null traps. */
  private readonly slots = new Map<WasmSymbol, number>();
  /** Weak functions that nothing defines. */
  private readonly absent = new Set<WasmSymbol>();

  constructor(program: Program, stackSize: number) {
    this.program = program;
    this.stackSize = stackSize;
    const { module, symbols, refusals } = program;
    const retained = retainedGlobals(module);
    const isAskedFor = (global: GlobalValue): boolean =>
      exportNameOf(global) !== null || (global.kind === "variable" && global.section !== "");
    program.include((global) => !global.hasLocalLinkage || retained.has(global) || isAskedFor(global));
    this.entryPoints = entryPointsOf(program);
    this.memory = layOutMemory(symbols.all, stackSize);
    for (const symbol of symbols.all) if (symbol.isUndefined) refusals.attempt(() => this.settle(symbol));
    for (const [name, symbol] of this.entryPoints.exported) refusals.attempt(() => refuseMalformed(symbol, [name]));
    refusals.throwAll();
  }

  write(): Uint8Array {
    const { module, types } = this.program;
    const { imports, functions } = this.program.numberFunctions();
    // These two fill the table, so they are made before it.
    const code = this.codeOf(functions);
    const segments = segmentsOf(this.memory.variables.map((symbol) => [symbol.value, this.imageOf(symbol)]));

    const writer = new ModuleWriter(types.all);
    writer.list(SectionId.Import, imports, writeFunctionImport);
    writer.functionTypes(functions);
    writer.list(SectionId.Table, [this.slots.size + 1], (out, size) => {
      out.append([FUNCREF, 0]);
      out.unsignedLeb(size);
    });
    writer.list(SectionId.Memory, [this.memory.pages], (out, pages) => {
      for (const field of [1, pages, MAX_PAGES]) out.unsignedLeb(field);
    });
    this.writeGlobalsAndExports(writer);
    writer.list(SectionId.Element, this.slots.size > 0 ? [[...this.slots.keys()]] : [], (out, entries) => {
      out.u8(0);
      writeConstant(out, 1);
      writeList(out, entries, ({ value }) => out.unsignedLeb(value));
    });
    writer.section(SectionId.Code, (out) => out.append(code));
    writer.list(SectionId.Data, segments, (out, { address, bytes }) => {
      out.u8(0);
      writeConstant(out, address);
      writeBytes(out, bytes.view());
    });
    writer.requestedSections(module);
    writer.custom("name", (out) => {
      writeNames(
        out,
        FUNCTION_NAMES,
        [...imports, ...functions].map(({ name }) => name),
      );
      writeNames(out, GLOBAL_NAMES, [STACK_POINTER]);
    });
    writer.custom(TARGET_SECTION, (out) =>
      out.append(bytesOfText(`${module.targetTriple}\n${module.dataLayout.text}`)),
    );
    return writer.finish();
  }

  /** Decides what becomes of a symbol that nothing defines. */
  private settle(symbol: WasmSymbol): void {
    if (!symbol.isFunction) {
      const address = this.memory.landmarks.get(symbol.name) ?? (isAbsent(symbol) ? 0 : null);
      if (address !== null) {
        symbol.value = address;
        return;
      }
      const { module, sourceOffset, name } = symbol.global!;
      const problem = `the variable @${quoteName(name)} is not defined, and a stand-alone module can import only functions`;
      throw new IrError("unsupported", module.origin.locate(sourceOffset), problem);
    }
    if (isAbsent(symbol) && !this.program.options.supplied.has(symbol.name)) {
      this.absent.add(symbol);
      symbol.body = this.program.glue.body((out) => out.u8(Wasm.Unreachable));
    } else refuseMalformed(symbol, importNamesOf(symbol));
  }

  private addressOf({ base, offset }: WasmSymbol): number {
    if (!base.isFunction) return base.value + offset;
    if (this.absent.has(base)) return 0;
    if (!this.slots.has(base)) this.slots.set(base, this.slots.size + 1);
    return this.slots.get(base)!;
  }

  private codeOf(functions: readonly WasmSymbol[]): Uint8Array {
    const [out, scratch] = [new ByteWriter(), new ByteWriter()];
    writeList(out, functions, ({ body }) => {
      scratch.clear();
      this.writeBody(scratch, body!);
      writeBytes(out, scratch.view());
    });
    return out.view();
  }

  /** No branch counts bytes, so each immediate can shrink to its shortest form. */
  private writeBody(out: ByteWriter, { bytes, references }: Body): void {
    let done = 0;
    for (const reference of references) {
      const { kind, offset, symbol } = reference;
      out.copy(bytes, done, offset);
      const value = kind === Relocation.TableSlot ? this.addressOf(symbol!) : immediateOf(reference);
      if (isSigned(kind)) out.signedLeb(value);
      else out.unsignedLeb(value);
      done = offset + PADDED_SIZE;
    }
    out.copy(bytes, done, bytes.length);
  }

  private imageOf({ contents }: WasmSymbol): Uint8Array {
    const { bytes, relocations } = contents!;
    if (relocations.length === 0) return bytes;
    const addressOf = (global: GlobalValue | null): number =>
      global === null ? 0 : this.addressOf(this.program.symbols.of(global));
    const out = new ByteWriter(bytes.length);
    out.append(bytes);
    for (const { offset, size, target, minus, addend } of relocations)
      out.setInteger(offset, size, BigInt(addressOf(target) - addressOf(minus)) + addend);
    return out.view();
  }

  private writeGlobalsAndExports(writer: ModuleWriter): void {
    const { exported, flagCount } = this.entryPoints;
    const globals = [this.stackSize, ...Array<number>(flagCount).fill(0)].map((value) => ({ value, isMutable: true }));
    const exports: Export[] = [
      { name: MEMORY, kind: ExternalKind.Memory, index: 0 },
      { name: TABLE, kind: ExternalKind.Table, index: 0 },
      { name: STACK_POINTER, kind: ExternalKind.Global, index: 0 },
    ];
    for (const [name, symbol] of exported) {
      if (symbol.isFunction) {
        exports.push({ name, kind: ExternalKind.Function, index: symbol.base.value });
      } else {
        exports.push({ name, kind: ExternalKind.Global, index: globals.length });
        globals.push({ value: this.addressOf(symbol), isMutable: false });
      }
    }
    writer.list(SectionId.Global, globals, (out, { value, isMutable }) => {
      out.append([ValueType.I32, Number(isMutable)]);
      writeConstant(out, value);
    });
    writer.exports(exports);
  }
}

function writeNames(section: ByteWriter, subsection: number, names: readonly string[]): void {
  writeTagged(section, subsection, (out) =>
    writeList(out, names, (name, index) => {
      out.unsignedLeb(index);
      writeName(out, name.replace(MALFORMED, "\ufffd"));
    }),
  );
}

export const writeStandAlone = (program: Program, stackSize: number): Uint8Array =>
  new StandAlone(program, stackSize).write();
