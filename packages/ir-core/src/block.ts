import type { Context } from "./context.ts";
import { invalid } from "./errors.ts";
import type { IrFunction } from "./function.ts";
import { createInstruction, rawInstruction } from "./instructions/instruction.ts";
import { NO_RECORDS } from "./instructions/instruction-core.ts";
import type { Instruction, PhiInstruction } from "./instructions/instruction-types.ts";
import { LocalBase } from "./instructions/uses.ts";
import type { DebugRecord } from "./metadata/value-holders.ts";
import type { SimpleType } from "./types/types.ts";
import { writable } from "./writable.ts";

/** Not a generator, since V8 cannot inline one into the loop that uses it. */
class Walk implements IterableIterator<Instruction> {
  private at: Instruction | null;

  constructor(first: Instruction | null) {
    this.at = first;
  }

  next(): IteratorResult<Instruction> {
    const { at } = this;
    if (at === null) return { value: undefined, done: true };
    this.at = at.next;
    return { value: at, done: false };
  }

  [Symbol.iterator](): this {
    return this;
  }
}

/** A list of instructions that ends in a terminator. Its uses are the terminators and the phis that name it. */
export class BasicBlock extends LocalBase implements Iterable<Instruction> {
  readonly kind = "block";
  readonly type: SimpleType;
  /** Null while it is in no function. */
  readonly parent: IrFunction | null = null;
  /** The block before it in its function's order, which says nothing of control flow. */
  readonly previous: BasicBlock | null = null;
  /** The block after it in its function's order. */
  readonly next: BasicBlock | null = null;
  /** The first instruction, from which `next` leads to the rest. */
  readonly first: Instruction | null = null;
  readonly last: Instruction | null = null;
  /** @internal Records left behind by a removed last instruction. The next one appended takes them. */
  trailingRecords: readonly DebugRecord[] = NO_RECORDS;
  /** @internal Whether its function's `positions` hold for its instructions. */
  isOrdered = false;

  /** A block in no function. `IrFunction.addBlock` makes one in place. */
  constructor(context: Context, name = "") {
    super(name);
    this.type = context.label;
  }

  get function(): IrFunction | null {
    return this.parent;
  }

  /** Its last instruction, if that is a terminator. */
  get terminator(): Instruction | null {
    return this.last?.isTerminator ? this.last : null;
  }

  /** One entry for each edge that leaves it. */
  get successors(): BasicBlock[] {
    return this.last === null ? [] : this.last.successors;
  }

  /** One entry for each edge that enters it. */
  get predecessors(): BasicBlock[] {
    this.parent?.buildUseLists();
    const sources: BasicBlock[] = [];
    for (let link = this.useList?.first ?? null; link !== null; link = link.next) {
      if (link.user.isTerminator) sources.push(link.user.parent!);
    }
    return sources;
  }

  /** Whether a `blockaddress` of it has ever been made. Such a block must stay in its function. */
  get hasAddressTaken(): boolean {
    return this.parent?.pool.blockAddresses.has(this) ?? false;
  }

  /** A snapshot of the phis that it starts with. */
  get phis(): PhiInstruction[] {
    const phis: PhiInstruction[] = [];
    for (let at = this.first; at?.opcode === "phi"; at = at.next) phis.push(at);
    return phis;
  }

  /** The first instruction after its phis. */
  get firstNonPhi(): Instruction | null {
    let at = this.first;
    while (at?.opcode === "phi") at = at.next;
    return at;
  }

  /** Walks the instructions. The current one may be moved or erased; what is inserted just after it is skipped. */
  [Symbol.iterator](): Iterator<Instruction> {
    return new Walk(this.first);
  }

  /** Puts an instruction at the end, taking it from wherever it was. */
  append(instruction: Instruction): void {
    const raw = rawInstruction(instruction);
    if (raw.parent !== null) raw.leaveFor(this);
    raw.link(this, null);
  }

  /** Makes the phis of this block take from `to` what they took from `from`. */
  replaceIncomingBlock(from: BasicBlock, to: BasicBlock): void {
    for (const phi of this.phis) {
      for (let i = 1; i < phi.operands.length; i += 2) if (phi.operands[i] === from) phi.setOperand(i, to);
    }
  }

  /** Moves `position` and all after it to a new block, which this one then branches to. Phis follow. */
  splitBefore(position: Instruction, name = ""): BasicBlock {
    if (this.parent === null || position.parent !== this)
      throw invalid("a block can only be split at its own instruction");
    if (position.opcode === "phi" || position.isPad)
      throw invalid(`a block cannot be split before its ${position.opcode}`);
    const tail = new BasicBlock(this.type.context, name);
    this.parent.insertBlock(tail, this.next);
    for (let at: Instruction | null = position; at !== null; ) {
      const { next, debugRecords }: Instruction = at;
      at.debugRecords = NO_RECORDS;
      tail.append(at);
      at.debugRecords = debugRecords;
      at = next;
    }
    const branch = createInstruction("br", this.type.context.void, [tail]);
    branch.debugLocation = position.debugLocation;
    branch.sourceOffset = position.sourceOffset;
    this.append(branch);
    for (const successor of new Set(tail.successors)) successor.replaceIncomingBlock(this, tail);
    return tail;
  }

  /** Takes it out of its function, instructions and all. Whatever still names it or them must be changed. */
  remove(): void {
    const fn = this.parent;
    if (fn === null) return;
    fn.buildUseLists();
    for (const instruction of this) {
      rawInstruction(instruction).unregister();
      writable(instruction).id = -1;
    }
    fn.unlinkBlock(this);
    this.isOrdered = false;
    writable(this as BasicBlock).id = -1;
  }
}
