/**
 * Where each value that needs a local is live, in positions of the schedule. An edge reads its values at the last
 * position of its block, and a parameter is live from the first position of its own.
 *
 * Every value has a span, which covers all of its life and takes no search to find. The exact ranges are found on demand.
 */
import { filled, grown } from "../../machine/arrays.ts";
import { type Graph, Kind, NONE, type Node } from "./graph.ts";
import { Action, actionOf, nodeOf, type Schedule } from "./schedule.ts";
import { contains, isFlat, type Structure } from "./structure.ts";

/** The start and end of each range in turn, rising. */
export type Ranges = number[];

/** The blocks that searches may visit, for each step of the function. After that, spans stand in for exact ranges. */
const VISITS_PER_STEP = 32;

export class Lifetimes {
  /** By node: its span. The start is `NONE` if it needs no local. */
  start = new Int32Array(1024);
  end = new Int32Array(1024);
  /** By node: how often its local is read. */
  reads = new Int32Array(1024);
  private graph!: Graph;
  private structure!: Structure;
  private schedule!: Schedule;
  private definition = new Int32Array(1024);
  /** Each node's uses are a list of triples: the position, the block and the next triple. */
  private firstUse = new Int32Array(1024);
  private useList = new Int32Array(1024);
  private useListLength = 0;
  /** By block: the value that a search last found live there, and where that life ends. */
  private liveValue = new Int32Array(256);
  private liveEnd = new Int32Array(256);
  private budget = 0;

  compute(graph: Graph, structure: Structure, schedule: Schedule): void {
    const { blockCount } = graph.low;
    this.graph = graph;
    this.structure = structure;
    this.schedule = schedule;
    this.start = filled(this.start, graph.count, NONE);
    this.firstUse = filled(this.firstUse, graph.count, NONE);
    this.reads = filled(this.reads, graph.count, 0);
    this.end = grown(this.end, graph.count);
    this.definition = grown(this.definition, graph.count);
    this.useList = grown(this.useList, (schedule.count + graph.carriedCount) * 3);
    this.useListLength = 0;
    this.liveValue = filled(this.liveValue, blockCount, NONE);
    this.liveEnd = grown(this.liveEnd, blockCount);
    this.budget = schedule.count * VISITS_PER_STEP;
    // In the order of the low IR, a definition comes before its uses.
    for (let block = 0; block < blockCount; block++) this.walk(block);
  }

  private walk(block: number): void {
    const { graph } = this;
    const { edgeStart, edgeTarget } = graph.low;
    const { steps, starts } = this.schedule;
    const rank = this.structure.rank[block]!;
    const end = starts[rank + 1]!;
    for (let i = 0; i < graph.paramCount[block]!; i++) this.define(graph.blockStart[block]! + i, starts[rank]!);
    for (let position = starts[rank]!; position < end; position++) {
      const action = actionOf(steps[position]!);
      if (action === Action.Get) this.use(nodeOf(steps[position]!), position, block);
      else if (action !== Action.Compute) this.define(nodeOf(steps[position]!), position);
    }
    for (let edge = edgeStart[block]!; edge < edgeStart[block + 1]!; edge++) {
      for (let i = 0; i < graph.paramCount[edgeTarget[edge]!]!; i++) {
        const value = graph.carriedBy(edge, i);
        if (graph.kind[value] !== Kind.Floating) this.use(value, end - 1, block);
      }
    }
  }

  private define(node: Node, position: number): void {
    this.start[node] = this.definition[node] = position;
    this.end[node] = position + 1;
  }

  private use(node: Node, position: number, block: number): void {
    const { structure, useList } = this;
    const at = this.useListLength;
    useList[at] = position;
    useList[at + 1] = block;
    useList[at + 2] = this.firstUse[node]!;
    this.firstUse[node] = at;
    this.useListLength += 3;
    this.reads[node]!++;

    let end = position + 1;
    const home = this.graph.block[node]!;
    if (home !== block) {
      const { starts } = this.schedule;
      let loop = structure.loopOf(block);
      for (; loop !== null && !contains(loop, structure.rank[home]!); loop = loop.parent) end = starts[loop.end]!;
      const own = structure.loopOf(home);
      if (own !== null && isFlat(own)) {
        // Its blocks are not in the order of dominance.
        this.start[node] = starts[own.start]!;
        end = Math.max(end, starts[own.end]!);
      }
    }
    this.end[node] = Math.max(this.end[node]!, end);
  }

  /** Each value may be asked about once. */
  rangesOf(node: Node): Ranges {
    if (this.budget < 0) return [this.start[node]!, this.end[node]!];
    const { useList, liveValue, liveEnd } = this;
    const { rank, predecessorStart, predecessors } = this.structure;
    const { starts } = this.schedule;
    const home = this.graph.block[node]!;
    const blocks: number[] = [];
    const reach = (block: number, end: number): void => {
      if (liveValue[block] !== node) blocks.push(block);
      liveEnd[block] = liveValue[block] === node ? Math.max(liveEnd[block]!, end) : end;
      liveValue[block] = node;
      this.budget--;
    };
    reach(home, this.definition[node]! + 1);
    for (let use = this.firstUse[node]!; use !== NONE; use = useList[use + 2]!)
      reach(useList[use + 1]!, useList[use]! + 1);
    for (let next = 1; next < blocks.length; next++) {
      const block = blocks[next]!;
      for (let i = predecessorStart[block]!; i < predecessorStart[block + 1]!; i++)
        reach(predecessors[i]!, starts[rank[predecessors[i]!]! + 1]!);
    }
    const ranges: Ranges = [];
    for (const block of blocks.sort((x, y) => rank[x]! - rank[y]!)) {
      const start = block === home ? this.definition[node]! : starts[rank[block]!]!;
      if (ranges.length > 0 && ranges[ranges.length - 1] === start) ranges.pop();
      else ranges.push(start);
      ranges.push(liveEnd[block]!);
    }
    return ranges;
  }
}

/** The index of the first range that ends after `position`. */
function firstEndingAfter(ranges: Ranges, position: number): number {
  let low = 0;
  for (let high = ranges.length >> 1; low < high; ) {
    const middle = (low + high) >> 1;
    if (ranges[middle * 2 + 1]! > position) high = middle;
    else low = middle + 1;
  }
  return low * 2;
}

export function overlaps(ranges: Ranges, start: number, end: number): boolean {
  const at = firstEndingAfter(ranges, start);
  return at < ranges.length && ranges[at]! < end;
}

/** Adds a range that overlaps none. */
export function insertRange(ranges: Ranges, start: number, end: number): void {
  const at = firstEndingAfter(ranges, start);
  const joinsBefore = at > 0 && ranges[at - 1] === start;
  const joinsAfter = at < ranges.length && ranges[at] === end;
  if (joinsBefore && joinsAfter) ranges.splice(at - 1, 2);
  else if (joinsBefore) ranges[at - 1] = end;
  else if (joinsAfter) ranges[at] = start;
  else ranges.splice(at, 0, start, end);
}
