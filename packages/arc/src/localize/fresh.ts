/** The operations on an object that run before anything but its own function can know of it. */
import type { BlockOrder } from "@wyrm/analyses";
import type { Instruction, IrFunction, Use } from "@wyrm/ir-core";
import { hasIrregularFlow } from "../model/eligibility.ts";
import { operationOf } from "../model/operations.ts";

/** An object counts as fresh for at most this many blocks, which bounds the search for loops. */
const MAX_BLOCKS = 64;

/** `renames`: the result is the object or an address in it. `publishes`: it may be cast, linked or escape from here. */
function roleOf({ user, index }: Use): "renames" | "harmless" | "publishes" {
  const operation = operationOf(user);
  if (operation === null) {
    if (user.opcode === "getelementptr") return "renames";
    const isAccess = user.opcode === "load" || (user.opcode === "store" && index === 1);
    return isAccess || user.opcode === "icmp" ? "harmless" : "publishes";
  }
  const { name, forwards } = operation;
  if (name === "cast_to_shared_irreversible" || name === "weak_lock" || name === "alloc") return "publishes";
  if ((name === "link" && index === 1) || (name === "store" && index === 2)) return "publishes";
  return forwards ? "renames" : "harmless";
}

/** By value id: 1 for each operation whose first operand is sure to be fresh and unmarked. */
export function freshOperationsOf(fn: IrFunction, order: BlockOrder): Uint8Array {
  const isFresh = new Uint8Array(fn.valueIdLimit);
  // A `longjmp` closes a cycle that the CFG does not show.
  if (hasIrregularFlow(fn)) return isFresh;
  const blocks = order.reversePostOrder;
  // Instructions are numbered in reverse post-order, so only an edge that closes a cycle leads to a lower number.
  const positions = new Int32Array(fn.valueIdLimit).fill(-1);
  const allocations: Instruction[] = [];
  let count = 0;
  for (const block of blocks) {
    for (const instruction of block) {
      positions[instruction.id] = count++;
      if (operationOf(instruction)?.name === "alloc") allocations.push(instruction);
    }
  }
  /** By rank: the last position from which the block is entered. */
  const lastEntries = Int32Array.from(blocks, (block) =>
    order.predecessorsOf(block).reduce((last, source) => Math.max(last, positions[source.last!.id]!), -1),
  );
  for (const allocation of allocations) {
    const rank = order.rankOf(allocation.parent!);
    const lastRank = Math.min(rank + MAX_BLOCKS, blocks.length - 1);
    let end = positions[blocks[lastRank]!.last!.id]!;
    const candidates: Instruction[] = [];
    const names = [allocation];
    for (const name of names) {
      for (const use of name.uses) {
        const { user, index } = use;
        const source = user.opcode === "phi" ? user.operands[index + 1]! : null;
        const position = positions[source?.kind === "block" ? source.last!.id : user.id]!;
        if (position < 0 || positions[user.id]! < 0) continue;
        const role = roleOf(use);
        if (role === "renames") names.push(user);
        if (role === "publishes") end = Math.min(end, position);
        else if (index === 0 && operationOf(user) !== null) candidates.push(user);
      }
    }
    // A loop that starts after the allocation brings what follows the end back before it.
    for (let header = lastRank; header > rank; header--) {
      if (lastEntries[header]! >= end) end = Math.min(end, positions[blocks[header]!.first!.id]!);
    }
    for (const candidate of candidates) if (positions[candidate.id]! < end) isFresh[candidate.id] = 1;
  }
  return isFresh;
}
