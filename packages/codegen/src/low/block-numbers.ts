import type { BasicBlock } from "@wyrm/ir-core";

/**
 * The values of `blockaddress` constants. Each is a small number and `indirectbr` is a jump table over them, so every
 * edge can be split and a target needs no addresses of code. Two instances agree on a module.
 */
export class BlockNumbers {
  private readonly numbers = new Map<BasicBlock, number>();

  /** From 1, in the order of the function's blocks. 0 if the block's address is never taken. */
  of(block: BasicBlock): number {
    if (!block.hasAddressTaken) return 0;
    if (!this.numbers.has(block)) {
      let count = 0;
      for (const other of block.parent!.blocks) if (other.hasAddressTaken) this.numbers.set(other, ++count);
    }
    return this.numbers.get(block)!;
  }
}
