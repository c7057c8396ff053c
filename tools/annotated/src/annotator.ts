/** Writes annotations that are true of one run of a program: often the strongest, and anything of what never ran. */
import type { Dice } from "@wyrm/random-ir";
import type { Footprint, Leaves, Observed } from "./machine.ts";

/** Two ways to divide the same memory, and the reserved root. */
const [FIRST, SECOND] = [
  ["vm/object/a", "vm/object/b", "vm/object/c", "vm/gc/cards", "vm/gc/nursery", "vm/stack"],
  ["age/young", "age/old", "age/old/pinned/x"],
] as const;
const RESERVED = ["rc/strong", "rc/weak"];

export function randomLeaves(random: Dice): Leaves {
  if (random.oneIn(8)) return [random.pick(RESERVED)];
  return [random.pick(FIRST), random.pick([SECOND[0], SECOND[2]])];
}

export const LIES = ["tag", "lists", "nonnull", "range", "noalias"] as const;
export type Lie = (typeof LIES)[number];

/** Numbers the metadata of a module. */
export class Nodes {
  private readonly ids = new Map<string, number>();

  tuple(elements: readonly string[]): string {
    const text = `!{${elements.join(", ")}}`;
    if (!this.ids.has(text)) this.ids.set(text, this.ids.size);
    return `!${this.ids.get(text)}`;
  }

  heap(path: string): string {
    const cut = path.lastIndexOf("/");
    return this.tuple([`!"${path.slice(cut + 1)}"`, ...(cut < 0 ? [] : [this.heap(path.slice(0, cut))])]);
  }

  get lines(): string[] {
    return [...this.ids].map(([text, id]) => `!${id} = ${text}`);
  }
}

function commonPrefixOf(paths: readonly string[]): string {
  const [first, ...others] = paths.map((path) => path.split("/"));
  const end = first!.findIndex((name, depth) => others.some((other) => other[depth] !== name));
  return first!.slice(0, end < 0 ? undefined : end).join("/");
}

export interface AnnotatorOptions {
  readonly random: Dice;
  readonly nodes: Nodes;
  /** The kind of false annotation to plant, and at which of the places that could take one. */
  readonly lie: { readonly kind: Lie; readonly place: number } | null;
}

export class Annotator {
  /** How many places could have taken the lie. */
  chances = 0;
  private readonly random: Dice;
  private readonly nodes: Nodes;
  private readonly lie: AnnotatorOptions["lie"];
  private readonly tags = new Map<Footprint, string | null>();

  constructor({ random, nodes, lie }: AnnotatorOptions) {
    this.random = random;
    this.nodes = nodes;
    this.lie = lie;
  }

  /** The attachment of a load or a store. */
  tag(access: Footprint): string {
    const path = this.pathOf(access);
    return path === null ? "" : `, !heap ${this.nodes.heap(path)}`;
  }

  /** The attachment of a call. */
  listsOfCall(call: Footprint): string {
    if (call.writes.size > 0 && this.lies("lists")) return `, ${this.lists([], [])}`;
    return this.random.oneIn(3) ? "" : `, ${this.lists(this.cover(call.reads), this.cover(call.writes))}`;
  }

  /** The attachment of a function. The verifier wants its lists to cover even the tagged accesses that never run. */
  listsOfFunction(whole: Footprint, loads: readonly Footprint[], stores: readonly Footprint[]): string {
    if (this.random.oneIn(2)) return "";
    const tagsOf = (accesses: readonly Footprint[]): string[] => accesses.flatMap((each) => this.pathOf(each) ?? []);
    return this.lists([...this.cover(whole.reads), ...tagsOf(loads)], [...this.cover(whole.writes), ...tagsOf(stores)]);
  }

  pointer({ wasNull, wasAliased, align, readableBytes }: Observed): string {
    if (wasNull && this.lies("nonnull")) return "nonnull ";
    if (wasAliased && this.lies("noalias")) return "noalias ";
    return this.some([
      ...(wasAliased ? [] : ["noalias"]),
      ...(wasNull ? [] : ["nonnull", `dereferenceable(${readableBytes})`]),
      ...["noundef", `align ${align}`, `dereferenceable_or_null(${readableBytes})`],
    ]);
  }

  integer({ wasMade, least, greatest }: Observed): string {
    if (wasMade && this.lies("range")) return `range(i32 ${(greatest + 1) | 0}, ${(greatest + 2) | 0}) `;
    const [lower, upper] = wasMade ? [least, (greatest + 1) | 0] : [77, 78];
    return this.some(["noundef", ...(lower === upper ? [] : [`range(i32 ${lower}, ${upper})`])]);
  }

  float({ wasNaN }: Observed): string {
    return this.some(["noundef", ...(wasNaN ? [] : ["nofpclass(nan)"])]);
  }

  private lies(kind: Lie): boolean {
    return this.lie?.kind === kind && this.chances++ === this.lie.place;
  }

  private some(attributes: readonly string[]): string {
    return attributes.map((attribute) => (this.random.oneIn(3) ? "" : `${attribute} `)).join("");
  }

  private pathOf(access: Footprint): string | null {
    if (!this.tags.has(access)) this.tags.set(access, this.choosePath([...access.reads, ...access.writes]));
    return this.tags.get(access) ?? null;
  }

  private choosePath(touched: readonly Leaves[]): string | null {
    const { random } = this;
    if (touched.length === 0) return random.pick([...FIRST, ...SECOND, ...RESERVED]);
    if (touched.some((leaves) => leaves.length === 0)) return null;
    if (this.lies("tag")) return "vm/unused";
    const root = random.oneIn(6) ? -1 : 0;
    const path = commonPrefixOf(touched.map((leaves) => leaves.at(root)!));
    return path === "" || random.oneIn(10) ? null : this.widened(path);
  }

  private widened(path: string): string {
    return this.random.oneIn(6) ? path.replace(/\/[^/]*$/, "") : path;
  }

  private cover(touched: ReadonlySet<Leaves>): string[] {
    const root = this.random.oneIn(6) ? -1 : 0;
    return [...touched].flatMap((leaves) => (leaves.length === 0 ? ["any", "rc"] : this.widened(leaves.at(root)!)));
  }

  private lists(reads: readonly string[], writes: readonly string[]): string {
    const { nodes } = this;
    const listOf = (paths: readonly string[]): string =>
      nodes.tuple([...new Set(paths)].map((path) => nodes.heap(path)));
    return `!heap.effects ${nodes.tuple([listOf(reads), listOf(writes)])}`;
  }
}
