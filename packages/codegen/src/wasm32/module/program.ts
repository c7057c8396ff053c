/** Compiles each symbol that has been asked for, and so whatever those refer to. Both outputs start from this. */
import type { GlobalAlias, GlobalValue, GlobalVariable, IrFunction, Module } from "@wyrm/ir-core";
import type { ByteWriter } from "../../data/byte-writer.ts";
import { ImageMaker } from "../../data/image.ts";
import { alignmentOf, baseOf } from "../../data/placement.ts";
import { Refusals } from "../../data/refusals.ts";
import {
  blaming,
  isDefinedHere,
  isSpecial,
  type Structor,
  structorsOf,
  unsupportedIn,
} from "../../data/special-globals.ts";
import { FunctionCompiler, type FunctionOptions } from "../function/compiler.ts";
import { refuseAttributes, refuseVariable } from "../refusals.ts";
import { Signatures } from "../signatures.ts";
import { CodeRecorder } from "./code.ts";
import { Glue } from "./glue.ts";
import { DATA, SymbolTable, type WasmSymbol } from "./symbols.ts";
import { type FunctionShape, TypeTable } from "./types.ts";

interface Source {
  readonly signatures: Signatures;
  readonly compiler: FunctionCompiler;
}

export interface StructorSymbol extends Structor {
  readonly symbol: WasmSymbol;
}

export class Program {
  readonly module: Module;
  readonly symbols: SymbolTable;
  readonly types = new TypeTable();
  readonly refusals = new Refusals();
  readonly code: CodeRecorder;
  readonly glue: Glue;
  readonly options: FunctionOptions;
  private readonly images: ImageMaker;
  private readonly sources = new Map<Module, Source>();
  private compiledCount = 0;

  /** A library has the layout of `module`, and gives what that uses and does not define. */
  constructor(module: Module, libraries: readonly Module[], options: FunctionOptions) {
    this.module = module;
    this.options = options;
    this.images = new ImageMaker(module.dataLayout);
    this.symbols = new SymbolTable([module, ...libraries], (global) => blaming(global, () => this.typeOf(global)));
    this.code = new CodeRecorder(this.symbols, this.types);
    this.glue = new Glue(this.code, this.types);
  }

  /** Asks for those of the module's definitions that are `wanted`. */
  include(wanted: (global: GlobalValue) => boolean): void {
    const { functions, variables, aliases, ifuncs } = this.module;
    for (const global of [...functions, ...variables, ...aliases, ...ifuncs]) {
      if (!isDefinedHere(global) || (global.kind === "variable" && isSpecial(global))) continue;
      if (wanted(global)) this.refusals.attempt(() => this.symbols.of(global));
    }
  }

  /** By rising priority. */
  structors(list: "llvm.global_ctors" | "llvm.global_dtors"): StructorSymbol[] {
    const found: StructorSymbol[] = [];
    for (const structor of structorsOf(this.module, list)) {
      this.refusals.attempt(() => {
        const address = this.images.addresses.addressOf(structor.function);
        const symbol = address?.target && !address.minus && !address.addend ? this.symbols.of(address.target) : null;
        if (!symbol?.isFunction) throw unsupportedIn(this.module.getGlobal(list)!, "an entry is not a function");
        found.push({ ...structor, symbol });
      });
    }
    return found;
  }

  /** A new local function. */
  generate(name: string, type: FunctionShape, write: (out: ByteWriter) => void): WasmSymbol {
    const symbol = this.symbols.add(name, this.types.indexOf(type));
    this.refusals.attempt(() => {
      symbol.body = this.glue.body(write);
    });
    return symbol;
  }

  /** Gives a body or contents to each definition that has been asked for since the last call. */
  compile(): void {
    const { all } = this.symbols;
    while (this.compiledCount < all.length) {
      const symbol = all[this.compiledCount++]!;
      this.refusals.attempt(() => this.define(symbol));
    }
  }

  /** Numbers the functions, imports first. */
  numberFunctions(): { imports: WasmSymbol[]; functions: WasmSymbol[] } {
    const imports = this.symbols.all.filter(({ isFunction, isUndefined }) => isFunction && isUndefined);
    const functions = this.symbols.all.filter(({ body }) => body !== null);
    for (const [index, symbol] of [...imports, ...functions].entries()) symbol.value = index;
    return { imports, functions };
  }

  private sourceOf(module: Module): Source {
    if (!this.sources.has(module)) {
      const signatures = new Signatures(module, this.options);
      const compiler = new FunctionCompiler(module, signatures, this.code, this.options);
      this.sources.set(module, { signatures, compiler });
    }
    return this.sources.get(module)!;
  }

  private typeOf(global: GlobalValue): number {
    const base = global.kind === "alias" ? baseOf(global, this.images.addresses).base : global;
    return base.kind === "function" || base.kind === "ifunc" ? this.functionTypeOf(global) : DATA;
  }

  private functionTypeOf(global: GlobalValue): number {
    const type = this.sourceOf(global.module).signatures.ofCallee(global);
    if (type !== null) return this.types.indexOf(type);
    throw unsupportedIn(global, `WebAssembly has no ${global.kind === "ifunc" ? "ifunc" : "alias into a function"}`);
  }

  private define(symbol: WasmSymbol): void {
    const { global, adapts } = symbol;
    if (adapts !== null) {
      symbol.body = this.glue.body((out) => this.glue.forward(out, adapts, this.types.all[symbol.type]!));
    } else if (global !== null && isDefinedHere(global)) {
      if (global.kind === "function") this.defineFunction(symbol, global);
      else if (global.kind === "variable") blaming(global, () => this.defineVariable(symbol, global));
      else if (global.kind === "alias") this.defineAlias(symbol, global);
      else throw unsupportedIn(global, "WebAssembly has no ifunc");
    }
  }

  private defineFunction(symbol: WasmSymbol, fn: IrFunction): void {
    refuseAttributes(fn);
    const { compiler } = this.sourceOf(fn.module);
    symbol.body = this.code.record((out) => compiler.compile(fn, out));
  }

  private defineVariable(symbol: WasmSymbol, variable: GlobalVariable): void {
    refuseVariable(variable);
    const image = this.images.imageOf(variable.initializer!);
    for (const { target, minus } of image.relocations) {
      this.symbols.of(target);
      if (minus !== null) this.symbols.of(minus);
    }
    symbol.contents = { ...image, align: alignmentOf(variable, image.size) };
  }

  private defineAlias(symbol: WasmSymbol, alias: GlobalAlias): void {
    const { base, offset, isIndirect } = baseOf(alias, this.images.addresses);
    if (isIndirect) throw unsupportedIn(alias, "WebAssembly has no ifunc");
    if (!isDefinedHere(base)) throw unsupportedIn(alias, "an alias must lie in a definition of this module");
    if (symbol.isFunction && offset !== 0) throw unsupportedIn(alias, "WebAssembly has no alias into a function");
    symbol.base = this.symbols.of(base);
    symbol.offset = offset;
  }
}
