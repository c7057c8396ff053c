/**
 * What may run before what, in constant time. A path gets to a block of lower rank in reverse post-order only by
 * edges that close cycles, so it stays within the span of ranks that such edges cover.
 */
import type { BasicBlock, Instruction, IrFunction, Value } from "@wyrm/ir-core";
import type { BlockOrder } from "../block-order.ts";
import { returnsTwice } from "../calls.ts";

const NO_CYCLE = -1;

export class Timeline {
  private readonly fn: IrFunction;
  private readonly order: BlockOrder;
  /** By rank: the first rank of the span that the block lies in. */
  private readonly spans: Int32Array;
  private hasHiddenEdges: boolean | null = null;

  constructor(fn: IrFunction, order: BlockOrder) {
    this.fn = fn;
    this.order = order;
    this.spans = new Int32Array(order.reversePostOrder.length).fill(NO_CYCLE);
    let start = 0;
    let end = -1;
    for (const block of order.reversePostOrder) {
      const rank = order.rankOf(block);
      if (rank > end) start = rank;
      for (const source of order.predecessorsOf(block)) end = Math.max(end, order.rankOf(source));
      if (rank <= end) this.spans[rank] = start;
    }
  }

  private rankOf({ parent }: Instruction): number {
    return parent === null ? -1 : this.order.rankOf(parent);
  }

  /** Whether `first` is `second`, or may run before it. */
  mayPrecede(first: Instruction, second: Instruction): boolean {
    const from = this.rankOf(first);
    const to = this.rankOf(second);
    if (from < to || to < 0) return true;
    if (this.spans[from] !== NO_CYCLE && this.spans[from] === this.spans[to]) return true;
    if (from === to && !second.comesBefore(first)) return true;
    this.hasHiddenEdges ??= this.fn.blocks.some((block) => [...block].some(returnsTwice));
    return this.hasHiddenEdges;
  }

  /** Whether a value stays the same while the cycles that start at or after `across` go round. */
  isStable(value: Value, across: BasicBlock | null): boolean {
    if (across === null || value.kind !== "instruction") return true;
    const rank = this.rankOf(value);
    return rank >= 0 && (rank < this.order.rankOf(across) || this.spans[rank] === NO_CYCLE);
  }
}
