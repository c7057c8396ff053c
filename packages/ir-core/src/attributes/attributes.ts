import { invalid } from "../errors.ts";
import type { IntegerType, Type } from "../types/types.ts";
import { type AttributeName, type AttributeNameOf, attributeRank, attributeTable } from "./attribute-table.ts";

/** The signed integers from `lower` up to but not including `upper`. A range may wrap around. */
export interface IntegerRange {
  readonly lower: bigint;
  readonly upper: bigint;
}

/**
 * One attribute. `align` and `alignstack` hold bytes; integer attributes with several parts (`memory`, `captures`,
 * `allocsize`, ...) are packed as in bitcode. `type` is null only in legacy IR, where the pointee gave it.
 */
export type Attribute =
  | { readonly kind: "flag"; readonly name: AttributeNameOf<"flag"> }
  | { readonly kind: "integer"; readonly name: AttributeNameOf<"integer">; readonly value: bigint }
  | { readonly kind: "type"; readonly name: AttributeNameOf<"type">; readonly type: Type | null }
  | { readonly kind: "range"; readonly name: "range"; readonly type: IntegerType; readonly range: IntegerRange }
  | { readonly kind: "ranges"; readonly name: "initializes"; readonly ranges: readonly IntegerRange[] }
  | { readonly kind: "string"; readonly name: string; readonly value: string };

/** An attribute, or just the keyword of one that has no value. */
export type AttributeLike = Attribute | AttributeNameOf<"flag">;

/** A keyword attribute with a number, such as `attribute("align", 8)`. */
export function attribute(name: AttributeNameOf<"integer">, value: number | bigint): Attribute;
/** A keyword attribute with a type, such as `attribute("byval", point)`. */
export function attribute(name: AttributeNameOf<"type">, type: Type): Attribute;
export function attribute(name: AttributeName, value: number | bigint | Type): Attribute {
  const kind = typeof value === "object" ? "type" : "integer";
  if (attributeTable[name]?.[0] !== kind)
    throw invalid(`'${name}' is not an attribute that takes a value of this kind`);
  return (typeof value === "object" ? { kind, name, type: value } : { kind, name, value: BigInt(value) }) as Attribute;
}

/** A quoted attribute: `"name"="value"`. */
export function stringAttribute(name: string, value = ""): Attribute {
  return { kind: "string", name, value };
}

function compareAttributes(a: Attribute, b: Attribute): number {
  if (a.kind !== "string") return b.kind === "string" ? -1 : attributeRank.get(a.name)! - attributeRank.get(b.name)!;
  if (b.kind !== "string") return 1;
  return a.name < b.name ? -1 : a.name > b.name ? 1 : 0;
}

function valueKey(item: Attribute): string {
  const rangeKey = ({ lower, upper }: IntegerRange): string => `${lower}:${upper}`;
  switch (item.kind) {
    case "flag":
      return "";
    case "integer":
      return `${item.value}`;
    case "type":
      return `${item.type?.serial}`;
    case "range":
      return `${item.type.bits}:${rangeKey(item.range)}`;
    case "ranges":
      return item.ranges.map(rangeKey).join();
    case "string":
      return JSON.stringify(item.value);
  }
}

/** The attributes of one function, parameter or result. Immutable. */
export class AttributeSet implements Iterable<Attribute> {
  static readonly empty: AttributeSet = new AttributeSet([]);

  /** In LLVM's order. */
  readonly items: readonly Attribute[];
  private cachedKey: string | null;

  private constructor(items: readonly Attribute[]) {
    this.items = items;
    this.cachedKey = null;
  }

  /** Of two attributes with one name, the later wins. */
  static of(attributes: Iterable<AttributeLike>): AttributeSet {
    const sorted = Array.from(attributes, (item): Attribute => {
      if (typeof item !== "string") return item;
      if (attributeTable[item]?.[0] !== "flag") throw invalid(`'${item}' is not an attribute that stands alone`);
      return { kind: "flag", name: item };
    }).sort(compareAttributes);
    const items = sorted.filter((item, i) => i === sorted.length - 1 || compareAttributes(item, sorted[i + 1]!) !== 0);
    return items.length === 0 ? AttributeSet.empty : new AttributeSet(items);
  }

  get isEmpty(): boolean {
    return this.items.length === 0;
  }

  /** Equal for sets of one context that hold the same attributes. */
  get key(): string {
    this.cachedKey ??= this.items
      .map((item) => `${item.kind === "string" ? JSON.stringify(item.name) : item.name}=${valueKey(item)}`)
      .join(" ");
    return this.cachedKey;
  }

  /** Whether it has a keyword attribute. `getString` finds a quoted one. */
  has(name: AttributeName): boolean {
    return this.get(name) !== undefined;
  }

  /** The keyword attribute of this name. */
  get<Name extends AttributeName>(name: Name): (Attribute & { kind: (typeof attributeTable)[Name][0] }) | undefined {
    for (const item of this.items) {
      if (item.name === name && item.kind !== "string") return item as ReturnType<typeof this.get<Name>>;
    }
    return undefined;
  }

  /** The value of a quoted attribute. */
  getString(name: string): string | undefined {
    for (const item of this.items) if (item.kind === "string" && item.name === name) return item.value;
    return undefined;
  }

  /** Whether one of its attributes may be left out. On an argument that is passed in memory, `align` may not. */
  isHint(item: Attribute): boolean {
    if (item.kind === "string" || attributeTable[item.name][2] !== "hint") return false;
    return item.name !== "align" || !this.items.some(({ kind, name }) => kind === "type" && name !== "elementtype");
  }

  /** The set with attributes added, in place of any of the same name. */
  with(...attributes: AttributeLike[]): AttributeSet {
    return AttributeSet.of([...this.items, ...attributes]);
  }

  /** The set without some keyword attributes. */
  without(...names: AttributeName[]): AttributeSet {
    return this.filter((item) => item.kind === "string" || !names.includes(item.name));
  }

  /** The set of those that pass a test. It is this very set if all do. */
  filter(keep: (item: Attribute) => boolean): AttributeSet {
    return this.items.every(keep) ? this : AttributeSet.of(this.items.filter(keep));
  }

  [Symbol.iterator](): Iterator<Attribute> {
    return this.items[Symbol.iterator]();
  }
}

/** The attributes of a function or a call: its own, its result's and each parameter's. Immutable. */
export class AttributeList {
  static readonly empty: AttributeList = new AttributeList(AttributeSet.empty, AttributeSet.empty, []);

  /** Those of the function or the call as a whole. */
  readonly fn: AttributeSet;
  readonly result: AttributeSet;
  /** May be shorter than the list of parameters. */
  readonly parameters: readonly AttributeSet[];

  constructor(fn: AttributeSet, result: AttributeSet, parameters: readonly AttributeSet[]) {
    let length = parameters.length;
    while (length > 0 && parameters[length - 1]!.isEmpty) length--;
    this.fn = fn;
    this.result = result;
    this.parameters = length === parameters.length ? parameters : parameters.slice(0, length);
  }

  get isEmpty(): boolean {
    return this.fn.isEmpty && this.result.isEmpty && this.parameters.length === 0;
  }

  /** Those of one parameter, counted from 0. Any index is allowed. */
  parameter(index: number): AttributeSet {
    return index < this.parameters.length ? this.parameters[index]! : AttributeSet.empty;
  }

  /** The list with one set replaced: the function's, the result's or that of the parameter with this index. */
  withSet(place: "fn" | "result" | number, set: AttributeSet): AttributeList {
    if (place === "fn") return new AttributeList(set, this.result, this.parameters);
    if (place === "result") return new AttributeList(this.fn, set, this.parameters);
    const length = Math.max(this.parameters.length, place + 1);
    const parameters = Array.from({ length }, (_, i) => (i === place ? set : this.parameter(i)));
    return new AttributeList(this.fn, this.result, parameters);
  }

  /** The list with attributes added at one place. */
  with(place: "fn" | "result" | number, ...attributes: AttributeLike[]): AttributeList {
    return this.withSet(place, (typeof place === "number" ? this.parameter(place) : this[place]).with(...attributes));
  }
}
