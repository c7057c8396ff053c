/** The blocks that control can reach once branches on constants are decided, in reverse post-order. */

import type { BasicBlock, BranchInstruction, InvokeInstruction, IrFunction } from "@wyrm/ir-core";
import { grown } from "../machine/arrays.ts";
import { isManifest } from "./intrinsics/system.ts";
import { RECORDING_INTRINSIC } from "./stack-maps.ts";

/** The one place that a `br` can go, or null if it has two. */
export function onlyDestination({ operands }: BranchInstruction): BasicBlock | null {
  const first = operands[0]!;
  if (operands.length === 1) return first as BasicBlock;
  if (first.kind === "int") return operands[first.compact === 0 ? 2 : 1] as BasicBlock;
  // The side that `__builtin_constant_p` rules out may call functions that do not exist.
  const isQuery =
    first.kind === "instruction" &&
    first.opcode === "call" &&
    first.calledFunction?.name.startsWith("llvm.is.constant.");
  return isQuery ? (operands[isManifest(first.operands[0]!) ? 1 : 2] as BasicBlock) : null;
}

/** Whether it becomes a call at all. */
function canUnwind({ callee }: InvokeInstruction): boolean {
  return (
    callee.kind !== "asm" &&
    !(callee.kind === "function" && callee.isIntrinsic && !RECORDING_INTRINSIC.test(callee.name))
  );
}

const NEW = 0;
const OPEN = 1;
const DONE = 2;

export class BlockOrder {
  readonly blocks: BasicBlock[] = [];
  /** By block id: how many edges enter it. */
  edgeCounts = new Int32Array(256);
  private states = new Uint8Array(256);
  private readonly stack: BasicBlock[] = [];
  private readonly hasExceptions: boolean;

  constructor(hasExceptions: boolean) {
    this.hasExceptions = hasExceptions;
  }

  compute(fn: IrFunction): void {
    const { blocks, stack } = this;
    const limit = fn.blockIdLimit;
    if (limit > this.states.length) {
      this.states = grown(this.states, limit);
      this.edgeCounts = grown(this.edgeCounts, limit);
    }
    const states = this.states.fill(NEW, 0, limit);
    this.edgeCounts.fill(0, 0, limit);
    blocks.length = 0;
    stack.push(fn.entry!);
    while (stack.length > 0) {
      const block = stack[stack.length - 1]!;
      if (states[block.id] === NEW) {
        states[block.id] = OPEN;
        this.pushSuccessors(block);
        continue;
      }
      stack.pop();
      if (states[block.id] === OPEN) blocks.push(block);
      states[block.id] = DONE;
    }
    blocks.reverse();
  }

  /** What is pushed first comes first in the order, so the source's own order is mostly kept. */
  private pushSuccessors({ last }: BasicBlock): void {
    const terminator = last!;
    if (terminator.opcode === "br") {
      const only = onlyDestination(terminator);
      const first = only ?? (terminator.operands[1] as BasicBlock);
      const second = only ?? (terminator.operands[2] as BasicBlock);
      this.push(first.id < second.id ? first : second);
      if (only === null) this.push(first.id < second.id ? second : first);
    } else if (terminator.opcode === "invoke") {
      this.push(terminator.normalDestination);
      if (this.hasExceptions && canUnwind(terminator)) this.push(terminator.unwindDestination);
    } else if (terminator.opcode !== "ret") {
      for (const successor of terminator.successors.sort((x, y) => x.id - y.id)) {
        if (terminator.opcode !== "indirectbr" || successor.hasAddressTaken) this.push(successor);
      }
    }
  }

  private push(block: BasicBlock): void {
    this.edgeCounts[block.id]!++;
    if (this.states[block.id] === NEW) this.stack.push(block);
  }
}
