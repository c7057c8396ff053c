/**
 * The order of instructions within a block, in constant time. A block is numbered when it is first asked about. An
 * instruction inserted later takes a number between its neighbours', until there is none left.
 */
import type { BasicBlock } from "../block.ts";
import { invalid } from "../errors.ts";
import type { Instruction } from "./instruction-types.ts";

const SPACING = 2 ** 20;

export function comesBefore(first: Instruction, second: Instruction): boolean {
  const block = first.parent;
  if (block === null || block !== second.parent || block.parent === null) {
    throw invalid("only instructions in one block of a function have an order");
  }
  const { positions } = block.parent;
  if (!block.isOrdered) {
    while (positions.length < block.parent.valueIdLimit) positions.push(0.5);
    let position = 0;
    for (let at = block.first; at !== null; at = at.next) positions[at.id] = position += SPACING;
    block.isOrdered = true;
  }
  return positions[first.id]! < positions[second.id]!;
}

/** For an instruction that has just entered a numbered block. */
export function keepOrdered(block: BasicBlock, { id, previous, next }: Instruction): void {
  const { positions } = block.parent!;
  const before = previous === null ? 0 : positions[previous.id]!;
  const after = next === null ? before + 2 * SPACING : positions[next.id]!;
  // A small step leaves room for the usual run of insertions before one instruction.
  const position = before + Math.min((after - before) / 2, next === null ? SPACING : 1);
  while (positions.length <= id) positions.push(0.5);
  positions[id] = position;
  block.isOrdered = before < position && position < after;
}
