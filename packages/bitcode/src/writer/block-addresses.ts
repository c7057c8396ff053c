import type { BasicBlock, Constant, IrFunction } from "@wyrm/ir-core";
import { invalid } from "@wyrm/ir-core/internal";

/**
 * What `blockaddress` needs: the positions of blocks in any function, and for each function the others whose bodies
 * use its blocks. LLVM loads those along with it when it links lazily.
 */
export class BlockAddresses {
  readonly users = new Map<IrFunction, Set<IrFunction>>();
  private readonly positions = new Map<BasicBlock, number>();
  /** For each constant with block addresses in it, their functions. */
  private readonly addressed = new Map<Constant, Set<IrFunction>>();

  positionOf(block: BasicBlock, fn: Constant): number {
    if (block.parent !== fn) throw invalid("a blockaddress names a block that is not in its function");
    if (!this.positions.has(block)) {
      for (const [position, each] of fn.blocks.entries()) this.positions.set(each, position);
    }
    return this.positions.get(block)!;
  }

  /** Call it for each constant that has operands, after those. */
  noteConstant(constant: Constant): void {
    if (constant.kind === "blockaddress") {
      this.addressed.set(constant, new Set(constant.block.parent === null ? [] : [constant.block.parent]));
      return;
    }
    for (const operand of constant.operands) {
      const functions = this.functionsIn(operand);
      if (functions !== undefined) for (const fn of functions) addTo(this.addressed, constant, fn);
    }
  }

  noteUse(constant: Constant, user: IrFunction): void {
    const functions = this.functionsIn(constant);
    if (functions !== undefined) for (const fn of functions) if (fn !== user) addTo(this.users, fn, user);
  }

  private functionsIn(constant: Constant): Set<IrFunction> | undefined {
    return this.addressed.size === 0 || constant.operands.length === 0 ? undefined : this.addressed.get(constant);
  }
}

function addTo<Key>(sets: Map<Key, Set<IrFunction>>, key: Key, fn: IrFunction): void {
  sets.set(key, (sets.get(key) ?? new Set<IrFunction>()).add(fn));
}
