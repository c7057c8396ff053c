/** The little language that the programs are written in, and what is decided once for each program. */
import type { Dice } from "@wyrm/random-ir";

/** A node prints when it is dropped, and may be weakly referenced. The others are quiet, and a leaf has no `drop`. */
export type Sort = "node" | "quiet" | "leaf";

/** Every object has this size and these fields. */
export const layout = { size: 48, id: 16, weak: 40 } as const;

export interface Field {
  readonly offset: number;
  readonly sort: Sort;
}

export const fieldsOf: Readonly<Record<Sort, readonly Field[]>> = {
  node: [
    { offset: 24, sort: "node" },
    { offset: 32, sort: "quiet" },
  ],
  quiet: [
    { offset: 24, sort: "quiet" },
    { offset: 32, sort: "leaf" },
  ],
  leaf: [],
};

/** A strong unit: that of an owned value, or a plain one that only the generator knows of. */
export type Strong = "owned" | "unit";

/** `scope` must be closed. `lent` is a borrowed parameter or a constant. `view` is an unowned pointer. */
export type Hold = Strong | "weak" | "scope" | "lent" | "view";

/** One name for an object, with what it obliges the function to do. Several may share an SSA value. */
export interface Ref {
  readonly name: string;
  /** Equal for references that are known to be to one object. */
  readonly identity: string;
  readonly sort: Sort;
  readonly hold: Hold;
  /** It ends before any of these. */
  readonly lenders: readonly Ref[];
  /** Whether a write to any field may kill its object. */
  readonly needsFields: boolean;
}

/** `calm` code may run beside other calm code: it frees and writes nothing. `reading` code writes no strong field. */
export type Level = "calm" | "reading" | "writing";

export interface Parameter {
  readonly sort: Sort;
  /** `alias` is unowned, and kept alive only by the unit of the parameter before it. */
  readonly mode: Strong | "lent" | "view" | "alias";
  readonly isNonNull: boolean;
}

export interface Signature {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  /** `field` is a scope or a view of the first field of parameter 0; `retains` leaves one more unit on that parameter. */
  readonly result: { readonly sort: Sort; readonly mode: Strong | "field" | "retains" } | null;
  readonly level: Level;
  readonly mayThrow: boolean;
  /** Whether it takes a last parameter, which bounds how often it calls itself. */
  readonly isRecursive: boolean;
}

export type Form = "ownership" | "plain" | "both";

export interface Program {
  readonly random: Dice;
  /** Starts the name of each of its globals. */
  readonly prefix: string;
  readonly form: Form;
  /** Whether it casts each object at birth and counts atomically, as a simple front end does. */
  readonly sharesAll: boolean;
  /** Whether it has globals, threads and pointer tricks. Without them all its objects are confined. */
  readonly letsEscape: boolean;
  readonly callable: Signature[];
  /** The text of each function and variable, by name. */
  readonly definitions: Map<string, string>;
  functionsLeft: number;
}
