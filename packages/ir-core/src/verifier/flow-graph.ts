import type { BasicBlock } from "../block.ts";
import type { IrFunction } from "../function.ts";

/**
 * A snapshot of a function's edges, by block id, made without use lists. The edges that leave block `b` are
 * `successors[successorStart[b]]` up to `successorStart[b + 1]`, and likewise for those that enter it.
 * Edges to blocks outside the function are left out.
 */
export class FlowGraph {
  /** Indexed by id, with gaps where blocks have been removed. */
  readonly blocks: (BasicBlock | undefined)[];
  readonly successorStart: Int32Array;
  readonly successors: Int32Array;
  readonly predecessorStart: Int32Array;
  readonly predecessors: Int32Array;

  constructor(fn: IrFunction) {
    const { entry, blockIdLimit: limit } = fn;
    const blocks = new Array<BasicBlock | undefined>(limit);
    for (let block = entry; block !== null; block = block.next) blocks[block.id] = block;

    const targets: number[] = [];
    const starts = new Int32Array(2 * limit + 3);
    const successorStart = starts.subarray(0, limit + 1);
    // One entry longer than it will be: filling in the edges shifts each start down to its place.
    const predecessorStart = starts.subarray(limit + 1);
    for (let id = 0; id < limit; id++) {
      const last = blocks[id]?.terminator;
      if (last) {
        for (const target of last.opcode === "br" ? last.operands : last.successors) {
          if (target.kind !== "block" || target.parent !== fn) continue;
          targets.push(target.id);
          predecessorStart[target.id + 2]!++;
        }
      }
      successorStart[id + 1] = targets.length;
    }
    for (let id = 2; id <= limit; id++) predecessorStart[id]! += predecessorStart[id - 1]!;

    const edges = new Int32Array(2 * targets.length);
    const predecessors = edges.subarray(targets.length);
    for (let id = 0, edge = 0; id < limit; id++) {
      for (; edge < successorStart[id + 1]!; edge++) {
        const target = targets[edge]!;
        edges[edge] = target;
        predecessors[predecessorStart[target + 1]!++] = id;
      }
    }
    this.blocks = blocks;
    this.successorStart = successorStart;
    this.successors = edges;
    this.predecessorStart = predecessorStart;
    this.predecessors = predecessors;
  }

  /** One entry for each edge that enters `block`. */
  predecessorsOf({ id }: BasicBlock): BasicBlock[] {
    const ids = this.predecessors.subarray(this.predecessorStart[id], this.predecessorStart[id + 1]);
    return Array.from(ids, (source) => this.blocks[source]!);
  }
}
