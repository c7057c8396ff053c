import { AttributeList, type AttributeSet } from "./attributes/attributes.ts";
import { BasicBlock } from "./block.ts";
import type { Constant } from "./constants/constants.ts";
import { invalid } from "./errors.ts";
import type { GcStrategy } from "./gc/strategy.ts";
import { GlobalObject } from "./globals.ts";
import { rawInstruction } from "./instructions/instruction.ts";
import type { Instruction } from "./instructions/instruction-types.ts";
import { LocalBase } from "./instructions/uses.ts";
import type { Module } from "./module.ts";
import type { FunctionType, PointerType, Type } from "./types/types.ts";
import { writable } from "./writable.ts";

/** A parameter as the function's body sees it. */
export class Argument extends LocalBase {
  readonly kind = "argument";
  readonly type: Type;
  readonly parent: IrFunction;
  /** Its place among the parameters, counted from 0. */
  readonly index: number;

  /** @internal */
  constructor(parent: IrFunction, index: number, type: Type) {
    super("");
    this.type = type;
    this.parent = parent;
    this.index = index;
    writable(this as Argument).id = index;
  }

  get function(): IrFunction {
    return this.parent;
  }

  /** Those that its function has for it. Change them through the function's `attributes`. */
  get attributes(): AttributeSet {
    return this.parent.attributes.parameter(this.index);
  }
}

/** A function's declaration or definition. Its `valueType` is its signature. */
export class IrFunction extends GlobalObject<FunctionType> {
  readonly kind = "function";
  /** One for each parameter of its signature, in a declaration too. */
  readonly arguments: readonly Argument[];
  attributes: AttributeList = AttributeList.empty;
  /** A number from `callingConventions`. */
  callingConvention = 0;
  /** The name of its garbage collection strategy, or empty. */
  gc = "";
  /** Above the id of every argument and instruction. */
  readonly valueIdLimit: number;
  /** Above the id of every block. */
  readonly blockIdLimit: number = 0;
  /** @internal */
  hasUseLists = false;
  /** @internal By instruction id; see `order.ts`. */
  readonly positions: number[] = [];
  /** @internal Set by a lazy reader; runs when the body is first looked at. */
  bodyLoader: (() => void) | null = null;
  private firstBlock: BasicBlock | null = null;
  private lastBlock: BasicBlock | null = null;
  private blockList: readonly BasicBlock[] | null = null;

  /** @internal */
  constructor(module: Module, type: PointerType, signature: FunctionType) {
    super(module, type, signature);
    this.arguments = signature.parameters.map((parameter, index) => new Argument(this, index, parameter));
    this.valueIdLimit = this.arguments.length;
  }

  /** Whether it has no body. */
  override get isDeclaration(): boolean {
    return this.firstBlock === null && this.bodyLoader === null;
  }

  /** Whether its name starts with `llvm.`. */
  get isIntrinsic(): boolean {
    return this.symbolName.startsWith("llvm.");
  }

  /** The facts about its `gc`. Null if it names none, or one that the context does not know. */
  get gcStrategy(): GcStrategy | null {
    return this.gc === "" ? null : this.module.context.getGcStrategy(this.gc);
  }

  /** The routine that the unwinder calls for its frames. */
  get personality(): Constant | null {
    return this.contents[0] ?? null;
  }

  set personality(personality: Constant | null) {
    this.setContent(0, personality);
  }

  /** Data that lies just before its address. */
  get prefix(): Constant | null {
    return this.contents[1] ?? null;
  }

  set prefix(prefix: Constant | null) {
    this.setContent(1, prefix);
  }

  /** Machine code that lies at its address, before the body. */
  get prologue(): Constant | null {
    return this.contents[2] ?? null;
  }

  set prologue(prologue: Constant | null) {
    this.setContent(2, prologue);
  }

  /** The first block, from which `BasicBlock.next` leads to the rest. Null for a declaration. */
  get entry(): BasicBlock | null {
    if (this.bodyLoader !== null) this.loadBody(this.bodyLoader);
    return this.firstBlock;
  }

  /** A snapshot of the blocks in order, which later edits do not change. */
  get blocks(): readonly BasicBlock[] {
    if (this.blockList === null) {
      const blocks: BasicBlock[] = [];
      for (let block = this.entry; block !== null; block = block.next) blocks.push(block);
      this.blockList = blocks;
    }
    return this.blockList;
  }

  /** Walks every instruction. The current one may be moved or erased. */
  *instructions(): IterableIterator<Instruction> {
    for (const block of this.blocks) yield* block;
  }

  /** Makes a block at the end. */
  addBlock(name = ""): BasicBlock {
    const block = new BasicBlock(this.module.context, name);
    this.insertBlock(block, null);
    return block;
  }

  /** Puts a block before `next`, or with null at the end, taking it from wherever it was. */
  insertBlock(block: BasicBlock, next: BasicBlock | null): void {
    if (this.bodyLoader !== null) this.loadBody(this.bodyLoader);
    if (next === block) return;
    if (next !== null && next.parent !== this) throw invalid("a block cannot be put before one of another function");
    const isMove = block.parent === this;
    if (isMove) this.unlinkBlock(block);
    else block.remove();

    const previous = next === null ? this.lastBlock : next.previous;
    const links = writable(block);
    links.parent = this;
    links.previous = previous;
    links.next = next;
    if (previous === null) this.firstBlock = block;
    else writable(previous).next = block;
    if (next === null) this.lastBlock = block;
    else writable(next).previous = block;
    this.blockList = null;
    if (isMove) return;

    const self = writable(this as IrFunction);
    links.id = self.blockIdLimit++;
    for (let at = block.first; at !== null; at = at.next) {
      writable(at).id = self.valueIdLimit++;
      rawInstruction(at).register();
    }
  }

  /** Gives arguments, instructions and blocks ids without gaps, in program order. Tables by id go stale. */
  renumber(): void {
    const self = writable(this as IrFunction);
    const { entry } = this;
    self.valueIdLimit = this.arguments.length;
    self.blockIdLimit = 0;
    for (let block = entry; block !== null; block = block.next) {
      writable(block).id = self.blockIdLimit++;
      block.isOrdered = false;
      for (let at = block.first; at !== null; at = at.next) writable(at).id = self.valueIdLimit++;
    }
  }

  /** @internal Bitcode keeps a definition's attachments, and once kept its personality, in the body. */
  override loadDetails(): void {
    super.loadDetails();
    if (this.bodyLoader !== null && !this.module.isLoadingDetails) this.loadBody(this.bodyLoader);
  }

  /** @internal */
  unlinkBlock(block: BasicBlock): void {
    const { previous, next } = block;
    if (previous === null) this.firstBlock = next;
    else writable(previous).next = next;
    if (next === null) this.lastBlock = previous;
    else writable(next).previous = previous;
    const links = writable(block);
    links.parent = links.previous = links.next = null;
    this.blockList = null;
  }

  /** @internal */
  buildUseLists(): void {
    if (this.hasUseLists) return;
    const { entry } = this;
    this.hasUseLists = true;
    for (let block = entry; block !== null; block = block.next) {
      for (let at = block.first; at !== null; at = at.next) rawInstruction(at).register();
    }
  }

  private loadBody(loader: () => void): void {
    this.bodyLoader = null;
    loader();
  }
}
