import type { Constant } from "./constants/constants.ts";
import { compactInteger } from "./constants/create.ts";
import { Context } from "./context.ts";
import { DataLayout } from "./data-layout.ts";
import { invalid } from "./errors.ts";
import { IrFunction } from "./function.ts";
import type { GlobalUses } from "./global-uses.ts";
import { type Comdat, GlobalAlias, GlobalIFunc, type GlobalValue, GlobalVariable } from "./globals.ts";
import { type DIFields, type DIKind, diLayout, type NodeValue } from "./metadata/di-table.ts";
import {
  type DIExpression,
  type DINode,
  fieldIndex,
  type Metadata,
  type MetadataNode,
  type MetadataTuple,
  RawNode,
} from "./metadata/nodes.ts";
import { NodeTable } from "./metadata/uniquing.ts";
import { type Origin, RawOrigin } from "./origin.ts";
import { Pool } from "./pool.ts";
import { quoteName } from "./text-bytes.ts";
import { createType } from "./types/raw-type.ts";
import type { FunctionType, PointerType, StructType, Type } from "./types/types.ts";
import { writable } from "./writable.ts";

interface GlobalLists {
  variable: GlobalVariable[];
  function: IrFunction[];
  alias: GlobalAlias[];
  ifunc: GlobalIFunc[];
}

/** One unit of IR: globals, the named structs and metadata that they use, and facts about the target. */
export class Module {
  readonly context: Context;
  /** Where it came from, and so the positions of what it holds. */
  readonly origin: Origin = new RawOrigin("memory", () => null);
  /** What the `; ModuleID` comment shows. */
  name: string;
  sourceFileName: string;
  /** Such as `x86_64-pc-linux-gnu`, or empty. */
  targetTriple = "";
  /** Set it before building anything, since alignments and sizes come from it. */
  dataLayout: DataLayout = DataLayout.parse("");
  /** Module-level assembly. Every line ends in a newline. */
  inlineAsm = "";
  /** @internal Set by a lazy reader; runs when metadata or a global's contents are first looked at. */
  detailsLoader: (() => void) | null = null;
  /** @internal */
  isLoadingDetails = false;
  /** @internal */
  readonly pool = new Pool(false);
  /** @internal Every node made for this module, indexed by id. */
  readonly nodes: RawNode[] = [];
  /** @internal */
  nodeTable = new NodeTable();
  /** @internal */
  globalUses: GlobalUses | null = null;
  /** @internal See `extensions.ts`. */
  hasHadValueAttributes = false;
  /** @internal */
  hasHadHeaps = false;
  private readonly lists: GlobalLists = { variable: [], function: [], alias: [], ifunc: [] };
  private readonly namedNodes = new Map<string, MetadataNode[]>();
  private hasRemovedGlobals = false;
  private readonly symbols = new Map<string, GlobalValue>();
  private readonly structList: StructType[] = [];
  private readonly structsByName = new Map<string, StructType>();
  private readonly comdatsByName = new Map<string, Comdat>();
  private readonly lastSuffixes = new Map<string, number>();

  /** An empty module. Modules that are to be linked must share a context. */
  constructor(name = "", context: Context = new Context()) {
    this.context = context;
    this.name = name;
    this.sourceFileName = name;
  }

  /** `!name = !{...}`, in order. */
  get namedMetadata(): Map<string, MetadataNode[]> {
    this.loadDetails();
    return this.namedNodes;
  }

  get variables(): readonly GlobalVariable[] {
    return this.listOf("variable");
  }

  /** Definitions and declarations, in order. */
  get functions(): readonly IrFunction[] {
    return this.listOf("function");
  }

  get aliases(): readonly GlobalAlias[] {
    return this.listOf("alias");
  }

  get ifuncs(): readonly GlobalIFunc[] {
    return this.listOf("ifunc");
  }

  /** A snapshot of the variables, functions, aliases and ifuncs, in that order. */
  get globals(): GlobalValue[] {
    return [...this.variables, ...this.functions, ...this.aliases, ...this.ifuncs];
  }

  /** The global of any kind that has this name, which is without its `@`. */
  getGlobal(name: string): GlobalValue | null {
    return this.symbols.get(name) ?? null;
  }

  /** Null also if the name is that of another kind of global. */
  getFunction(name: string): IrFunction | null {
    const global = this.symbols.get(name);
    return global?.kind === "function" ? global : null;
  }

  /** `name` if no global has it, otherwise `name` with a numeric suffix that makes it free. */
  freeName(name: string): string {
    return this.unusedName(name, this.symbols);
  }

  /** Adds a declaration, which its first block makes a definition. */
  addFunction(name: string, signature: FunctionType, addressSpace = this.dataLayout.programAddressSpace): IrFunction {
    return this.insertGlobal(new IrFunction(this, this.context.pointerType(addressSpace), signature), name);
  }

  /** Adds a variable, which is a declaration until it has an initializer. */
  addVariable(name: string, valueType: Type, initializer: Constant | null = null, addressSpace = 0): GlobalVariable {
    const variable = this.insertGlobal(
      new GlobalVariable(this, this.context.pointerType(addressSpace), valueType),
      name,
    );
    variable.initializer = initializer;
    return variable;
  }

  /** Adds another name for an address. `valueType` is the type of what is there. */
  addAlias(name: string, valueType: Type, aliasee: Constant): GlobalAlias {
    const alias = this.insertGlobal(new GlobalAlias(this, pointerTypeOf(aliasee), valueType), name);
    alias.aliasee = aliasee;
    return alias;
  }

  /** Adds a function whose address `resolver` returns at load time. */
  addIFunc(name: string, signature: FunctionType, resolver: Constant): GlobalIFunc {
    const ifunc = this.insertGlobal(new GlobalIFunc(this, pointerTypeOf(resolver), signature), name);
    ifunc.resolver = resolver;
    return ifunc;
  }

  /** The comdat of this name, made with the selection `any` if it is new. */
  comdat(name: string): Comdat {
    const comdat = this.comdatsByName.get(name) ?? { name, selection: "any" };
    this.comdatsByName.set(name, comdat);
    return comdat;
  }

  /** Every identified struct, used or not, in the order of creation. */
  get structs(): readonly StructType[] {
    return this.structList;
  }

  /** The struct that has this name, which is without its `%`. */
  getStruct(name: string): StructType | null {
    return this.structsByName.get(name) ?? null;
  }

  /** Makes an identified struct, opaque if it has no `fields`. A name that is taken gets a numeric suffix. */
  createStruct(name: string, fields?: readonly Type[], isPacked = false): StructType {
    const struct = createType<StructType>(this.context, "struct", [], { isOpaque: true }, this.pool);
    if (fields !== undefined) struct.setBody(fields, isPacked);
    this.renameStruct(struct, name);
    this.structList.push(struct);
    return struct;
  }

  /** Gives an identified struct another name. A name that is taken gets a numeric suffix. */
  renameStruct(struct: StructType, name: string): void {
    if (struct.pool !== this.pool || struct.isLiteral) throw invalid(`${struct} is not a named struct of this module`);
    this.structsByName.delete(struct.name);
    writable(struct).name = this.unusedName(name, this.structsByName);
    if (name !== "") this.structsByName.set(struct.name, struct);
  }

  /** Above the id of every metadata node. */
  get metadataIdLimit(): number {
    return this.nodes.length;
  }

  /** `!{...}`. Equal tuples are one node unless they are distinct. */
  tuple(elements: readonly (Metadata | null)[], isDistinct = false): MetadataTuple {
    return this.makeNode("tuple", elements.slice(), isDistinct) as MetadataTuple;
  }

  /** A debug-info node. Fields left out have the value that they have when IR text leaves them out. */
  diNode<Kind extends DIKind>(kind: Kind, fields: Partial<DIFields<Kind>>, isDistinct = false): DINode<Kind> {
    const values = diLayout(kind).fallbacks.slice();
    for (const [name, value] of Object.entries(fields) as [string, NodeValue | undefined][]) {
      if (value !== undefined)
        values[fieldIndex(kind, name)] = typeof value === "bigint" ? compactInteger(value) : value;
    }
    return this.makeNode(kind, values, isDistinct) as unknown as DINode<Kind>;
  }

  /** `!DIExpression(...)`. A negative argument is stored as its 64-bit two's complement. */
  diExpression(elements: readonly (number | bigint)[] = []): DIExpression {
    const values = elements.map((element) => compactInteger(BigInt.asUintN(64, BigInt(element))));
    return this.makeNode("DIExpression", values, false) as DIExpression;
  }

  private makeNode(kind: MetadataNode["kind"], values: NodeValue[], isDistinct: boolean): MetadataNode {
    const make = (): RawNode => new RawNode(this, kind, values, isDistinct);
    const { node } = isDistinct ? make() : this.nodeTable.intern(kind, values, make);
    for (const value of values) this.globalUses?.note(node, value);
    return node;
  }

  /** @internal */
  loadDetails(): void {
    const load = this.detailsLoader;
    if (load === null) return;
    this.detailsLoader = null;
    this.isLoadingDetails = true;
    load();
    this.isLoadingDetails = false;
  }

  /** @internal */
  insertGlobal<T extends GlobalValue>(global: T, name: string): T {
    this.claimName(global, name);
    writable(global as GlobalValue).isInModule = true;
    (this.lists[global.kind] as T[]).push(global);
    return global;
  }

  /** @internal */
  removeGlobal(global: GlobalValue): void {
    if (!global.isInModule) return;
    this.symbols.delete(global.name);
    writable(global).isInModule = false;
    this.hasRemovedGlobals = true;
  }

  /** @internal */
  renameGlobal(global: GlobalValue, name: string): void {
    const old = global.name;
    if (!global.isInModule) {
      global.symbolName = name;
    } else if (name !== old) {
      this.claimName(global, name);
      this.symbols.delete(old);
    }
  }

  private claimName(global: GlobalValue, name: string): void {
    if (this.symbols.has(name)) throw invalid(`@${quoteName(name)} is already defined`);
    if (name !== "") this.symbols.set(name, global);
    global.symbolName = name;
  }

  private unusedName(name: string, taken: ReadonlyMap<string, unknown>): string {
    if (!taken.has(name)) return name;
    let suffix = this.lastSuffixes.get(name) ?? 0;
    do suffix++;
    while (taken.has(`${name}.${suffix}`));
    this.lastSuffixes.set(name, suffix);
    return `${name}.${suffix}`;
  }

  /** Removal only marks a global, so that it is cheap and safe during a walk over the old list. */
  private listOf<Kind extends keyof GlobalLists>(kind: Kind): GlobalLists[Kind] {
    if (this.hasRemovedGlobals) {
      this.hasRemovedGlobals = false;
      const lists: Record<keyof GlobalLists, GlobalValue[]> = this.lists;
      for (const each of Object.keys(lists) as Kind[]) lists[each] = lists[each].filter((global) => global.isInModule);
    }
    return this.lists[kind];
  }
}

function pointerTypeOf({ type }: Constant): PointerType {
  if (type.kind !== "pointer") throw invalid(`expected a pointer, found a constant of type ${type}`);
  return type;
}
