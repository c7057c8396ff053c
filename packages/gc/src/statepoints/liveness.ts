/** Where managed pointers are live. Each is followed back from its uses, so the cost is the size of the answer. */
import { BlockOrder } from "@wyrm/analyses";
import type { Argument, BasicBlock, GcStrategy, Instruction, IrFunction } from "@wyrm/ir-core";
import { movableValuesOf } from "@wyrm/ir-core/internal";

export type Pointer = Instruction | Argument;

export class ManagedLiveness {
  readonly movable: ReadonlySet<Pointer>;
  /** By block id. A phi's input is live only at the end of its predecessor. */
  readonly atStart: Pointer[][];
  readonly atEnd: Pointer[][];

  constructor(fn: IrFunction, strategy: GcStrategy) {
    const order = new BlockOrder(fn);
    this.movable = movableValuesOf(fn, strategy);
    this.atStart = Array.from({ length: fn.blockIdLimit }, () => []);
    this.atEnd = Array.from({ length: fn.blockIdLimit }, () => []);
    for (const value of this.movable) {
      const add = (list: Pointer[]): boolean => list.at(-1) !== value && list.push(value) > 0;
      const pending = value.uses.map(({ user, index }) => {
        if (user.opcode !== "phi") return user.parent!;
        const source = user.operands[index + 1] as BasicBlock;
        add(this.atEnd[source.id]!);
        return source;
      });
      for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
        if (block === value.parent || !add(this.atStart[block.id]!)) continue;
        for (const source of order.predecessorsOf(block)) if (add(this.atEnd[source.id]!)) pending.push(source);
      }
    }
  }

  /** What is live just after each instruction that `isWanted`, without its own result. */
  across(fn: IrFunction, isWanted: (instruction: Instruction) => boolean): Map<Instruction, Pointer[]> {
    const found = new Map<Instruction, Pointer[]>();
    for (const block of fn.blocks) {
      const live = new Set(this.atEnd[block.id]);
      for (let at = block.last; at !== null && at.opcode !== "phi"; at = at.previous) {
        live.delete(at);
        if (isWanted(at)) found.set(at, [...live]);
        for (const operand of at.operands) if (this.movable.has(operand as Pointer)) live.add(operand as Pointer);
      }
    }
    return found;
  }
}
