import { BasicBlock, type IrFunction } from "@wyrm/ir-core";
import type { EntryPlace } from "../bitstream/reader.ts";
import { entryOf, type Source } from "./source.ts";

interface AwaitedBlock {
  readonly block: BasicBlock;
  readonly place: EntryPlace;
}

/** Makes the blocks of functions. A `blockaddress` may name one by number before its function's body is read. */
export class BlockAddresses {
  private readonly source: Source;
  private readonly declared = new Map<IrFunction, readonly BasicBlock[]>();
  private readonly awaited = new Map<IrFunction, Map<number, AwaitedBlock>>();

  constructor(source: Source) {
    this.source = source;
  }

  blockOf(fn: IrFunction, index: number): BasicBlock {
    const blocks = this.declared.get(fn);
    if (blocks !== undefined) return entryOf(blocks, index, "block");
    const awaited = this.awaited.get(fn) ?? new Map<number, AwaitedBlock>();
    const entry = awaited.get(index) ?? { block: new BasicBlock(this.source.context), place: this.source.stream.place };
    this.awaited.set(fn, awaited.set(index, entry));
    return entry.block;
  }

  /** Gives a function its blocks, which are empty as yet. */
  declare(fn: IrFunction, count: number): readonly BasicBlock[] {
    const awaited = this.awaited.get(fn);
    const blocks: BasicBlock[] = [];
    for (let index = 0; index < count; index++) {
      const block = awaited?.get(index)?.block ?? new BasicBlock(this.source.context);
      awaited?.delete(index);
      fn.insertBlock(block, null);
      blocks.push(block);
    }
    if (awaited?.size === 0) this.awaited.delete(fn);
    this.declared.set(fn, blocks);
    return blocks;
  }

  /** The functions with blocks that are named but not placed. It takes in those that are added during the walk. */
  awaitedFunctions(): Iterable<IrFunction> {
    return this.awaited.keys();
  }

  expectAllPlaced(): void {
    for (const blocks of this.awaited.values()) {
      for (const [index, { place }] of blocks) {
        throw this.source.stream.error(`the function has no block ${index} to take the address of`, "invalid", place);
      }
    }
  }
}
