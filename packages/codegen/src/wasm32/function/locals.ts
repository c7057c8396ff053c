/**
 * Gives values their locals. When optimising, a block's parameter and what an edge gives it first join one group if their
 * lives do not meet, innermost loops first, and that edge then copies nothing. One sweep then hands each group a local
 * whose last holder's span is over.
 */
import { unsupported } from "../../legalize/unsupported.ts";
import { filled, grown } from "../../machine/arrays.ts";
import { ValueType } from "../signatures.ts";
import { type Graph, Kind, NONE, type Node } from "./graph.ts";
import { insertRange, Lifetimes, overlaps, type Ranges } from "./lifetimes.ts";
import { MAX_LOCALS } from "./limits.ts";
import { Wasm } from "./opcodes.ts";
import type { Schedule } from "./schedule.ts";
import type { Structure } from "./structure.ts";

/** The locals below this have an index of one byte. */
const SHORT_INDEXES = 128;

export class Locals {
  /** The type of each local, the function's parameters first. */
  types: number[] = [];
  /** The local that tells a loop with several entries which one to take. */
  entryLocal = NONE;
  /** By edge of a `BrIf`: whether its copies harm nothing on the other edge, and so may come before the branch. */
  copiesEarly = new Uint8Array(256);
  private readonly optimize: boolean;
  private readonly lifetimes = new Lifetimes();
  private graph!: Graph;
  /** By node: a forest of groups. A root is the lowest of its group, so an argument always is one. */
  private leader = new Int32Array(1024);
  private readonly ranges = new Map<Node, Ranges>();
  private local = new Int32Array(1024);
  /** By position: lists of the groups that start and end there, linked by node. */
  private starting = new Int32Array(1024);
  private ending = new Int32Array(1024);
  private nextStarting = new Int32Array(1024);
  private nextEnding = new Int32Array(1024);

  constructor(optimize: boolean) {
    this.optimize = optimize;
  }

  /** `NONE` for a value that has no local. */
  of(node: Node): number {
    return this.local[node]!;
  }

  assign(graph: Graph, structure: Structure, schedule: Schedule): void {
    this.graph = graph;
    this.lifetimes.compute(graph, structure, schedule);
    this.leader = grown(this.leader, graph.count);
    for (let node = 0; node < graph.count; node++) this.leader[node] = node;
    this.copiesEarly = filled(this.copiesEarly, graph.low.edgeCount, 0);
    if (this.optimize && graph.carriedCount > 0) this.coalesce(structure, schedule);
    this.sweep(schedule.count);
    this.renumber();
    this.entryLocal = structure.loops.some(({ entries }) => entries.length > 1)
      ? this.types.push(ValueType.I32) - 1
      : NONE;
    if (this.types.length > MAX_LOCALS) unsupported(`code that needs more than ${MAX_LOCALS} locals`);
  }

  private groupOf(node: Node): Node {
    const { leader } = this;
    let at = node;
    while (leader[at] !== at) {
      leader[at] = leader[leader[at]!]!;
      at = leader[at]!;
    }
    return at;
  }

  private rangesOf(group: Node): Ranges {
    let ranges = this.ranges.get(group);
    if (ranges === undefined) {
      ranges = this.lifetimes.rangesOf(group);
      this.ranges.set(group, ranges);
    }
    return ranges;
  }

  private coalesce(structure: Structure, { starts }: Schedule): void {
    const { graph, lifetimes } = this;
    const { blockCount, edgeStart, edgeTarget } = graph.low;
    const depthOf = (block: number): number => structure.loopOf(block)?.depth ?? 0;
    const blocks = Array.from(structure.order.subarray(0, blockCount)).sort((x, y) => depthOf(y) - depthOf(x));
    for (const block of blocks) {
      for (let edge = edgeStart[block]!; edge < edgeStart[block + 1]!; edge++) {
        const target = edgeTarget[edge]!;
        for (let i = 0; i < graph.paramCount[target]!; i++) {
          const value = graph.carriedBy(edge, i);
          if (graph.kind[value] !== Kind.Floating)
            this.join(this.groupOf(graph.blockStart[target]! + i), this.groupOf(value));
        }
      }
    }
    for (const block of blocks) {
      if (graph.op[graph.terminatorOf(block)] !== Wasm.BrIf) continue;
      const position = starts[structure.rank[block]! + 1]! - 1;
      this.claimEarly(edgeStart[block]!, position);
      this.claimEarly(edgeStart[block]! + 1, position);
    }
    for (const [group, ranges] of this.ranges) {
      lifetimes.start[group] = ranges[0]!;
      lifetimes.end[group] = ranges[ranges.length - 1]!;
    }
    this.ranges.clear();
  }

  private join(x: Node, y: Node): void {
    if (x === y) return;
    const first = this.rangesOf(x);
    const second = this.rangesOf(y);
    const [few, many] = first.length < second.length ? [first, second] : [second, first];
    for (let i = 0; i < few.length; i += 2) if (overlaps(many, few[i]!, few[i + 1]!)) return;
    for (let i = 0; i < few.length; i += 2) insertRange(many, few[i]!, few[i + 1]!);
    this.leader[Math.max(x, y)] = Math.min(x, y);
    this.ranges.delete(Math.max(x, y));
    this.ranges.set(Math.min(x, y), many);
  }

  /** Makes the parameters that an edge writes live at its branch, if none of them is yet. */
  private claimEarly(edge: number, position: number): void {
    const { graph } = this;
    const target = graph.low.edgeTarget[edge]!;
    const written: Ranges[] = [];
    for (let i = 0; i < graph.paramCount[target]!; i++) {
      const group = this.groupOf(graph.blockStart[target]! + i);
      if (group !== this.groupOf(graph.carriedBy(edge, i))) written.push(this.rangesOf(group));
    }
    if (written.some((ranges) => overlaps(ranges, position, position + 1))) return;
    for (const ranges of written) insertRange(ranges, position, position + 1);
    this.copiesEarly[edge] = 1;
  }

  private sweep(positionCount: number): void {
    const { graph } = this;
    const { start, end } = this.lifetimes;
    this.local = filled(this.local, graph.count, NONE);
    this.starting = filled(this.starting, positionCount + 1, NONE);
    this.ending = filled(this.ending, positionCount + 1, NONE);
    this.nextStarting = grown(this.nextStarting, graph.count);
    this.nextEnding = grown(this.nextEnding, graph.count);
    const { local, starting, ending, nextStarting, nextEnding } = this;
    // The lists come out in the order of ids, so the arguments take the first locals.
    for (let node = graph.count - 1; node >= 0; node--) {
      if (start[node] === NONE || this.leader[node] !== node) continue;
      nextStarting[node] = starting[start[node]!]!;
      starting[start[node]!] = node;
      nextEnding[node] = ending[end[node]!]!;
      ending[end[node]!] = node;
    }
    this.types = [];
    const free: number[][] = [[], [], [], []];
    for (let position = 0; position < positionCount; position++) {
      for (let node = ending[position]!; node !== NONE; node = nextEnding[node]!)
        free[ValueType.I32 - graph.type[node]!]!.push(local[node]!);
      for (let node = starting[position]!; node !== NONE; node = nextStarting[node]!)
        local[node] = free[ValueType.I32 - graph.type[node]!]!.pop() ?? this.types.push(graph.type[node]!) - 1;
    }
  }

  /** The locals that are read most get short indexes, and those of one type come together to be declared at once. */
  private renumber(): void {
    const { graph, local, types } = this;
    const { start, reads } = this.lifetimes;
    const argumentCount = graph.paramCount[0]!;
    const weights = types.map(() => 0);
    for (let node = 0; node < graph.count; node++) {
      if (start[node] === NONE) continue;
      local[node] = local[this.groupOf(node)]!;
      weights[local[node]!]! += reads[node]! + 1;
    }
    const all = types.map((_, index) => index);
    const own = all.slice(argumentCount).sort((x, y) => weights[y]! - weights[x]!);
    const short = own.splice(0, Math.max(SHORT_INDEXES - argumentCount, 0));
    const byType = (x: number, y: number): number => types[y]! - types[x]!;
    const order = [...all.slice(0, argumentCount), ...short.sort(byType), ...own.sort(byType)];
    for (let index = 0; index < order.length; index++) all[order[index]!] = index;
    for (let node = 0; node < graph.count; node++) if (start[node] !== NONE) local[node] = all[local[node]!]!;
    this.types = order.map((index) => types[index]!);
  }
}
