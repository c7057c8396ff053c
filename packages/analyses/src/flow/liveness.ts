/**
 * Liveness by walking back from each use to the definition, as in Brandner and others, "Computing Liveness Sets for
 * SSA-Form Programs" (2011). It needs no fixed point, and its cost follows the size of the answer.
 */
import type { Analysis, Argument, BasicBlock, Instruction, IrFunction } from "@wyrm/ir-core";
import { type BlockOrder, blockOrder } from "../block-order.ts";

/** Instructions and arguments that are live at one point. */
export type LiveSet = ReadonlySet<Instruction | Argument>;

/** By block id. */
type LiveSets = (Set<Instruction | Argument> | undefined)[];

const NOTHING: LiveSet = new Set();

/**
 * Which values may still be used at the start and the end of each block.
 *
 * A phi uses its input on the edge: the input is live out of that predecessor, and neither it nor the phi is thereby
 * live into the phi's block. Debug records are not uses. Unreachable blocks use nothing and have nothing live.
 */
export class Liveness {
  private readonly atStart: LiveSets;
  private readonly atEnd: LiveSets;

  /** @internal */
  constructor(fn: IrFunction, order: BlockOrder) {
    this.atStart = new Array(fn.blockIdLimit).fill(undefined);
    this.atEnd = new Array(fn.blockIdLimit).fill(undefined);
    for (const block of order.reversePostOrder) {
      for (const { opcode, operands } of block) {
        for (const [index, value] of operands.entries()) {
          if (value.kind !== "instruction" && value.kind !== "argument") continue;
          const place = opcode === "phi" ? (operands[index + 1] as BasicBlock) : block;
          if (order.rankOf(place) < 0) continue;
          if (opcode === "phi") add(this.atEnd, place, value);
          this.extendBack(value, place, order);
        }
      }
    }
  }

  /** The values defined elsewhere that are needed when `block` starts. Arguments are defined before the entry. */
  liveIn(block: BasicBlock): LiveSet {
    return this.atStart[block.id] ?? NOTHING;
  }

  /** The values that are needed after the terminator of `block`, on some edge. */
  liveOut(block: BasicBlock): LiveSet {
    return this.atEnd[block.id] ?? NOTHING;
  }

  private extendBack(value: Instruction | Argument, from: BasicBlock, order: BlockOrder): void {
    const pending = [from];
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      if (block === value.parent || !add(this.atStart, block, value)) continue;
      for (const source of order.predecessorsOf(block)) if (add(this.atEnd, source, value)) pending.push(source);
    }
  }
}

/** False if the value was there already. */
function add(sets: LiveSets, { id }: BasicBlock, value: Instruction | Argument): boolean {
  sets[id] ??= new Set();
  return sets[id].size < sets[id].add(value).size;
}

/** Gives a function's {@link Liveness}. */
export const liveness: Analysis<Liveness> = {
  compute: (fn, analyses) => new Liveness(fn, analyses.get(blockOrder, fn)),
};
