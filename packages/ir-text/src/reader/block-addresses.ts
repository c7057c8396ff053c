import { BasicBlock, type GlobalValue, type IrFunction } from "@wyrm/ir-core";
import type { Key } from "./lookahead.ts";
import { type Reader, spell } from "./reader.ts";

/** A block that was named before its definition, and where. */
interface EarlyBlock {
  readonly block: BasicBlock;
  readonly offset: number;
}

/** Finds the block of a `blockaddress`, whose function may be finished, under way or still to come. */
export class BlockAddresses {
  private readonly reader: Reader;
  private readonly early = new Map<Key, Map<Key, EarlyBlock>>();
  private readonly numberedBlocks = new Map<IrFunction, readonly (readonly [number, BasicBlock])[]>();
  private readonly finished = new Map<IrFunction, Map<Key, BasicBlock>>();

  constructor(reader: Reader) {
    this.reader = reader;
  }

  blockOf(owner: GlobalValue, ownerKey: Key, key: Key, offset: number): BasicBlock {
    const { locals, lexer, context } = this.reader;
    if (locals?.fn === owner) return locals.block(key, offset);
    if (owner.kind === "function" && this.numberedBlocks.has(owner)) {
      const block = this.blocksOf(owner).get(key);
      return block ?? lexer.fail(`${spell("@", ownerKey)} has no block ${spell("%", key)}`, offset);
    }
    const blocks = this.early.get(ownerKey) ?? new Map<Key, EarlyBlock>();
    this.early.set(ownerKey, blocks);
    if (!blocks.has(key)) blocks.set(key, { block: new BasicBlock(context), offset });
    return blocks.get(key)!.block;
  }

  /** The blocks that were named before the body that now begins. */
  takeEarlyBlocks(ownerKey: Key): Iterable<readonly [Key, EarlyBlock]> {
    const blocks = this.early.get(ownerKey);
    this.early.delete(ownerKey);
    return blocks ?? [];
  }

  noteFinished(fn: IrFunction, numberedBlocks: readonly (readonly [number, BasicBlock])[]): void {
    this.numberedBlocks.set(fn, numberedBlocks);
  }

  finish(): void {
    for (const [ownerKey, blocks] of this.early) {
      for (const { offset } of blocks.values()) {
        this.reader.lexer.fail(`${spell("@", ownerKey)} has no blocks, as it is not a function with a body`, offset);
      }
    }
  }

  private blocksOf(fn: IrFunction): Map<Key, BasicBlock> {
    let blocks = this.finished.get(fn);
    if (blocks === undefined) {
      blocks = new Map<Key, BasicBlock>(this.numberedBlocks.get(fn));
      for (const block of fn.blocks) blocks.set(this.reader.lexer.words.ofText(block.name), block);
      this.finished.set(fn, blocks);
    }
    return blocks;
  }
}
