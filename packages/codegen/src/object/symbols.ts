import type { GlobalValue, Module } from "@wyrm/ir-core";
import { globalNamed, isWeak, linkerNameOf } from "../data/linker-names.ts";
import { hasMetadata, hasModuleFlag, isDefinedHere, isSpecial, unsupportedIn } from "../data/special-globals.ts";
import type { Section } from "./sections.ts";

export type SymbolType = "notype" | "object" | "function" | "tls_object" | "gnu_indirect_function";
export type ThreadLocalModel = "generaldynamic" | "initialexec" | "localexec";

export class ObjectSymbol {
  /** Dense in the object. */
  readonly id: number;
  /** For a temporary symbol this is only a hint, and need not be unique. */
  readonly name: string;
  /** A temporary symbol is local, and left out of the file where it can be. */
  binding: "temporary" | "local" | "global" | "weak" = "temporary";
  visibility: GlobalValue["visibility"] = "default";
  type: SymbolType = "notype";
  /** Whether it may lie in another shared object, or nowhere, so that code must load its address. */
  needsGot = false;
  threadLocalModel: ThreadLocalModel | null = null;
  /** Null until it is defined. */
  section: Section | null = null;
  offset = 0;
  size = 0;
  /** Above 0 for a common symbol, which the linker places. */
  commonAlign = 0;

  constructor(id: number, name: string) {
    this.id = id;
    this.name = name;
  }

  get isLocal(): boolean {
    return this.binding === "temporary" || this.binding === "local";
  }
}

/** A place in a section. The distance between two is a known number when they have the same symbol. */
export interface Position {
  readonly symbol: ObjectSymbol;
  readonly offset: number;
}

/** The symbols of one object. Each is made on first need, so an unused declaration leaves no trace. */
export class SymbolTable {
  /** By id. */
  readonly all: ObjectSymbol[] = [];
  private readonly module: Module;
  private readonly byGlobal = new Map<GlobalValue, ObjectSymbol>();
  private readonly byName = new Map<string, ObjectSymbol>();
  /** Library functions whose names local symbols have too. */
  private readonly shadowed = new Map<string, ObjectSymbol>();
  private readonly isForExecutable: boolean;
  private readonly isForLibrary: boolean;

  constructor(module: Module) {
    this.module = module;
    this.isForExecutable = hasModuleFlag(module, "PIE Level");
    this.isForLibrary = !this.isForExecutable && hasModuleFlag(module, "PIC Level");
  }

  of(global: GlobalValue): ObjectSymbol {
    let symbol = this.byGlobal.get(global);
    if (symbol === undefined) {
      if (global.linkage === "private") symbol = this.describe(this.temporary(global.name), global);
      else if (global.name !== "") symbol = this.spelled(linkerNameOf(global.name));
      else symbol = this.describe(this.temporary(this.module.freeName(`__unnamed_${this.all.length}`)), global);
      this.byGlobal.set(global, symbol);
    }
    return symbol;
  }

  /** What other objects know by this name. It is never a local symbol, which may mean anything. */
  named(name: string): ObjectSymbol {
    const symbol = this.spelled(name);
    if (!symbol.isLocal) return symbol;
    if (!this.shadowed.has(name)) this.shadowed.set(name, imported(this.temporary(name)));
    return this.shadowed.get(name)!;
  }

  /** The names that `named` has given to a second symbol. */
  get ambiguousNames(): string[] {
    return [...this.shadowed.keys()];
  }

  /** The module's symbol of this name, or else another object's. */
  private spelled(name: string): ObjectSymbol {
    let symbol = this.byName.get(name);
    if (symbol !== undefined) return symbol;
    symbol = this.temporary(name);
    this.byName.set(name, symbol);
    const global = globalNamed(this.module, name);
    return global === null ? imported(symbol) : this.describe(symbol, global);
  }

  /** The symbol of this name, local or not, if it has been asked for. */
  find(name: string): ObjectSymbol | undefined {
    return this.byName.get(name);
  }

  temporary(hint: string): ObjectSymbol {
    const symbol = new ObjectSymbol(this.all.length, hint);
    this.all.push(symbol);
    return symbol;
  }

  private describe(symbol: ObjectSymbol, global: GlobalValue): ObjectSymbol {
    const { linkage, visibility, hasLocalLinkage } = global;
    if (linkage !== "private" && (symbol.name === "" || symbol.name.includes("\0")))
      throw unsupportedIn(global, "an object file cannot hold this name");
    const isDefined = isDefinedHere(global);
    if (isDefined && global.kind === "variable" && isSpecial(global))
      throw unsupportedIn(global, "a variable that only speaks to the compiler has no address");
    if (hasLocalLinkage) symbol.binding = linkage === "private" ? "temporary" : "local";
    else symbol.binding = isWeak(global) ? "weak" : "global";
    symbol.visibility = visibility;
    symbol.type = isDefined || global.threadLocal !== null ? typeOf(global) : "notype";
    // `dso_local` on a declaration may count on a copy relocation. A linker turns a needless load back into `lea`.
    const isNear =
      hasLocalLinkage || visibility !== "default" || (global.isDsoLocal && isDefined && !this.isForLibrary);
    const isAbsolute = !isDefined && hasMetadata(global, "absolute_symbol");
    symbol.needsGot = !isNear || isAbsolute || linkage === "extern_weak" || global.kind === "ifunc";
    if (global.threadLocal === "localexec" || (global.threadLocal !== null && this.isForExecutable && isDefined))
      symbol.threadLocalModel = "localexec";
    else if (global.threadLocal !== null)
      symbol.threadLocalModel =
        global.threadLocal === "initialexec" || this.isForExecutable ? "initialexec" : "generaldynamic";
    return symbol;
  }
}

function imported(symbol: ObjectSymbol): ObjectSymbol {
  symbol.binding = "global";
  symbol.needsGot = true;
  return symbol;
}

function typeOf(global: GlobalValue): SymbolType {
  if (global.kind === "ifunc") return "gnu_indirect_function";
  if (global.threadLocal !== null) return "tls_object";
  return global.valueType.kind === "function" ? "function" : "object";
}
