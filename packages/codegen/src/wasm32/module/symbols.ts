/** The functions and variables of one output, and which of them a global or a name means. */
import type { Comdat, GlobalValue, Module } from "@wyrm/ir-core";
import type { DataImage } from "../../data/image.ts";
import { globalNamed, isWeak, linkerNameOf } from "../../data/linker-names.ts";
import { isDefinedHere, unsupportedIn } from "../../data/special-globals.ts";
import { asksForImport } from "../external-names.ts";
import type { Body } from "./code.ts";

/** The `type` of a symbol that is no function. */
export const DATA = -1;

/** What a variable holds at the start. */
export interface Contents extends DataImage {
  readonly align: number;
}

export class WasmSymbol {
  /** Dense in the output. */
  readonly id: number;
  name: string;
  /** Null for a library function that is only named, and for what we generate. */
  readonly global: GlobalValue | null;
  /** An index into the type section, or `DATA`. */
  readonly type: number;
  binding: "local" | "global" | "weak" = "local";
  isHidden = false;
  comdat: Comdat | null = null;
  /** An alias lies at `offset` in `base`. Any other symbol is its own base. */
  base: WasmSymbol = this;
  offset = 0;
  /** The function that it is to call, if it stands for that function under another type. */
  adapts: WasmSymbol | null = null;
  body: Body | null = null;
  contents: Contents | null = null;
  /** A function's index or a variable's address, once the output is laid out. An alias has none of its own. */
  value = 0;

  constructor(id: number, name: string, global: GlobalValue | null, type: number) {
    this.id = id;
    this.name = name;
    this.global = global;
    this.type = type;
  }

  get isFunction(): boolean {
    return this.type !== DATA;
  }

  /** Whether it is left to the linker or the host. */
  get isUndefined(): boolean {
    if (this.body !== null || this.adapts !== null || this.base !== this) return false;
    return this.global === null || !isDefinedHere(this.global);
  }
}

/** Unnamed arguments travel in memory, where a definition that names them would not look. */
function refuseHiddenArguments(declared: GlobalValue, defined: GlobalValue | null): void {
  if (declared.kind !== "function" || defined?.kind !== "function" || !declared.valueType.isVariadic) return;
  const named = declared.valueType.parameters.length;
  if (named > 0 && named < defined.valueType.parameters.length)
    throw unsupportedIn(declared, `a variadic declaration does not fit the definition, of type ${defined.valueType}`);
}

/** A symbol is made on first need, so an unused declaration leaves no trace. */
export class SymbolTable {
  /** By id. */
  readonly all: WasmSymbol[] = [];
  private readonly modules: readonly Module[];
  private readonly typeOf: (global: GlobalValue) => number;
  private readonly byGlobal = new Map<GlobalValue, WasmSymbol>();
  private readonly byName = new Map<string, WasmSymbol>();
  private readonly adapters = new Map<string, WasmSymbol>();

  /** Of the modules that define a name, the first counts. */
  constructor(modules: readonly Module[], typeOf: (global: GlobalValue) => number) {
    this.modules = modules;
    this.typeOf = typeOf;
  }

  of(global: GlobalValue): WasmSymbol {
    let symbol = this.byGlobal.get(global);
    if (symbol !== undefined) return symbol;
    const [name, type] = [linkerNameOf(global.name), this.typeOf(global)];
    if (global.hasLocalLinkage || global.name === "")
      symbol = this.add(name || `__unnamed_${this.all.length}`, type, global);
    else symbol = this.named(name, type);
    refuseHiddenArguments(global, (symbol.adapts ?? symbol).global);
    this.byGlobal.set(global, symbol);
    return symbol;
  }

  /** What other modules know by this name, with an adapter in front if it has another type. */
  named(name: string, type: number): WasmSymbol {
    const symbol = this.byName.get(name) ?? this.resolve(name, type);
    if (symbol.type === type) return symbol;
    if (!symbol.isFunction || type === DATA)
      throw unsupportedIn(symbol.global!, "one name is used for both a function and a variable");
    const key = `${type} ${name}`;
    if (!this.adapters.has(key)) this.adapters.set(key, this.adapter(`${name}.adapter`, type, symbol));
    return this.adapters.get(key)!;
  }

  /** The symbol that other modules know by this name, if it has been asked for. */
  find(name: string): WasmSymbol | undefined {
    return this.byName.get(name);
  }

  /** A new local symbol. */
  add(name: string, type: number, global: GlobalValue | null = null): WasmSymbol {
    const symbol = new WasmSymbol(this.all.length, name, global, type);
    if (global !== null && "comdat" in global && isDefinedHere(global)) symbol.comdat = global.comdat;
    this.all.push(symbol);
    return symbol;
  }

  adapter(name: string, type: number, target: WasmSymbol): WasmSymbol {
    const symbol = this.add(name, type);
    symbol.adapts = target;
    return symbol;
  }

  private resolve(name: string, type: number): WasmSymbol {
    const candidates = this.modules
      .flatMap((module) => globalNamed(module, name) ?? [])
      .filter(({ hasLocalLinkage }) => !hasLocalLinkage);
    const global = candidates.find((each) => isDefinedHere(each) || asksForImport(each)) ?? candidates[0] ?? null;
    const symbol = this.add(name, global === null ? type : this.typeOf(global), global);
    symbol.binding = global !== null && (isWeak(global) || global.linkage === "common") ? "weak" : "global";
    symbol.isHidden = global?.visibility === "hidden";
    this.byName.set(name, symbol);
    return symbol;
  }
}
