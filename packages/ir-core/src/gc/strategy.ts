import { invalid } from "../errors.ts";
import { quoteString } from "../text-bytes.ts";
import { scalarTypeOf } from "../types/type-queries.ts";
import type { Type } from "../types/types.ts";

/** What an embedder says of a garbage collector. A fact that is left out is false or unknown. */
export interface GcFacts {
  /** What a function's `gc` names it by. */
  readonly name: string;
  /** Roots are SSA values, which statepoints relocate. Otherwise they are `llvm.gcroot` slots. */
  readonly useStatepoints?: boolean;
  /** `rewrite-statepoints-for-gc` makes the statepoints. */
  readonly useRS4GC?: boolean;
  /** The return address of each call is recorded. */
  readonly needsSafePoints?: boolean;
  /** The code generator writes a table of `llvm.gcroot` slots. Otherwise they go on a shadow stack. */
  readonly usesMetadata?: boolean;
  /** A pointer is managed just if it is in one of these. */
  readonly managedAddressSpaces?: readonly number[] | null;
  /** Relocating a null pointer gives null. */
  readonly nullRelocatesToNull?: boolean;
  /** Relocating `undef` gives `undef`. */
  readonly undefRelocatesToUndef?: boolean;
  /** The built-in strategy to pass for in LLVM, whose table it gets too. The default is one that fits. */
  readonly carrier?: string;
}

/** The facts about one collector, as {@link GcFacts} describes them. `Context.registerGcStrategy` makes one. */
export class GcStrategy {
  readonly name: string;
  readonly useStatepoints: boolean;
  readonly useRS4GC: boolean;
  readonly needsSafePoints: boolean;
  readonly usesMetadata: boolean;
  readonly managedAddressSpaces: readonly number[] | null;
  readonly nullRelocatesToNull: boolean;
  readonly undefRelocatesToUndef: boolean;
  /** Whether LLVM knows it. */
  readonly isBuiltIn: boolean;
  /** The built-in strategies under whose names LLVM compiles it correctly, best first. There may be none. */
  readonly carriers: readonly string[];

  /** @internal */
  constructor(facts: GcFacts, isBuiltIn: boolean) {
    const { name, managedAddressSpaces: spaces, carrier } = facts;
    if (typeof name !== "string" || name === "") throw invalid("a GC strategy needs a name");
    const refuse = (problem: string): never => {
      throw invalid(`the GC strategy ${quoteString(name)} ${problem}`);
    };
    for (const [key, value] of Object.entries(facts)) {
      if (!FLAGS.includes(key) && !OTHER_FACTS.includes(key)) refuse(`has the unknown fact '${key}'`);
      if (FLAGS.includes(key) && typeof (value ?? false) !== "boolean") refuse(`needs true or false for ${key}`);
    }
    if (spaces && !(Array.isArray(spaces) && spaces.every((space) => Number.isInteger(space) && space > 0)))
      refuse("needs a list of numbers above 0 as its managedAddressSpaces");
    this.name = name;
    this.useStatepoints = facts.useStatepoints ?? false;
    this.useRS4GC = facts.useRS4GC ?? false;
    this.needsSafePoints = facts.needsSafePoints ?? false;
    this.usesMetadata = facts.usesMetadata ?? false;
    this.managedAddressSpaces = spaces ? Object.freeze([...new Set(spaces)]) : null;
    this.nullRelocatesToNull = facts.nullRelocatesToNull ?? false;
    this.undefRelocatesToUndef = facts.undefRelocatesToUndef ?? false;
    this.isBuiltIn = isBuiltIn;
    if (this.useRS4GC && !(this.useStatepoints && spaces?.length))
      refuse("has useRS4GC, so it needs useStatepoints and managedAddressSpaces");
    if (this.usesMetadata && (this.useStatepoints || !this.needsSafePoints))
      refuse("has usesMetadata, so it needs needsSafePoints and cannot have useStatepoints");
    const fitting = isBuiltIn ? [name] : carriersFitting(this);
    if (carrier !== undefined && !fitting.includes(carrier)) refuse(`has facts that rule out the carrier ${carrier}`);
    // The two tables differ, so neither stands in for the other.
    this.carriers = Object.freeze(carrier !== undefined ? [carrier] : this.usesMetadata ? [fitting[0]!] : fitting);
    Object.freeze(this);
  }

  /** Whether a type is a pointer that the collector manages, or a vector of them; null if that is unknown. */
  isGCManagedPointer(type: Type): boolean | null {
    const scalar = scalarTypeOf(type);
    return scalar.kind === "pointer" ? (this.managedAddressSpaces?.includes(scalar.addressSpace) ?? null) : false;
  }
}

const FLAGS = [
  ...["useStatepoints", "useRS4GC", "needsSafePoints", "usesMetadata"],
  ...["nullRelocatesToNull", "undefRelocatesToUndef"],
];
const OTHER_FACTS = ["name", "managedAddressSpaces", "carrier"];

function carriersFitting(strategy: GcStrategy): string[] {
  if (!strategy.useStatepoints) return strategy.usesMetadata ? ["ocaml", "erlang"] : ["shadow-stack"];
  const { managedAddressSpaces, nullRelocatesToNull, undefRelocatesToUndef } = strategy;
  const fits = managedAddressSpaces?.join() === "1" && nullRelocatesToNull && undefRelocatesToUndef;
  return fits ? ["statepoint-example", "coreclr"] : [];
}

export function builtInStrategies(): Map<string, GcStrategy> {
  const relocation = { nullRelocatesToNull: true, undefRelocatesToUndef: true };
  const table = { ...relocation, needsSafePoints: true, usesMetadata: true };
  const statepoints = { ...relocation, useStatepoints: true, useRS4GC: true, managedAddressSpaces: [1] };
  const all = {
    "shadow-stack": relocation,
    erlang: table,
    ocaml: table,
    "statepoint-example": statepoints,
    coreclr: statepoints,
  };
  return new Map(Object.entries(all).map(([name, facts]) => [name, new GcStrategy({ name, ...facts }, true)]));
}
