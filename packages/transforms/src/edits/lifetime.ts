/** LLVM trusts `!dereferenceable` for as long as the pointer is used, even once its memory has been freed. */
import { constantOffsetOf } from "@wyrm/analyses";
import { mayFree, passesPointerOn } from "@wyrm/analyses/internal";
import { type BasicBlock, type Instruction, isCall, type Use, type Value } from "@wyrm/ir-core";

/** Whether, after inlining or forwarding, the pointer may gain uses that are not among its present ones. */
function handsOn({ user, index }: Use): boolean {
  if (isCall(user)) return user.calledFunction?.isDeclaration !== true;
  return user.opcode === "store" ? index === 0 : !["load", "icmp", "ptrtoint"].includes(user.opcode);
}

/** Whether a later instruction makes the same pointer again, so that the two may be merged. */
function repeats(later: Instruction, pointer: Instruction): boolean {
  if (later === pointer || later.opcode !== pointer.opcode || later.type !== pointer.type || isCall(later))
    return false;
  const layout = pointer.function!.module.dataLayout;
  const [a, b] = [later, pointer].map(({ operands }) => constantOffsetOf(operands[0]!, layout));
  return a!.base === b!.base && a!.offset === b!.offset;
}

/**
 * Whether nothing can free memory between a pointer's definition and a use of it. `mayBeInlined` says that a caller
 * may come to use what the function hands on. False if more than `budget` instructions and uses would have to be read.
 */
export function outlivesUses(pointer: Instruction, mayBeInlined: () => boolean, budget: number): boolean {
  let left = budget;
  let isHandedOn = false;
  const derived = new Set<Value>([pointer]);
  for (const value of derived as Set<Instruction>) {
    left -= value.useCount;
    if (left < 0) return false;
    for (const use of value.uses) {
      if (passesPointerOn(use.user)) derived.add(use.user);
      else isHandedOn ||= handsOn(use);
    }
  }
  if (isHandedOn && mayBeInlined()) return false;

  const isCarried = [...derived].some((value) => value.kind === "instruction" && value.opcode === "phi");
  const [reachedBefore, reachedAfter] = [new Set<BasicBlock>(), new Set<BasicBlock>()];
  const starts = [{ first: pointer.next, isFreed: false }];
  for (const start of starts) {
    let { isFreed } = start;
    // Where the definition runs again it gives a new pointer, and only a phi could keep the old one.
    for (let at = start.first; at !== null && (at !== pointer || isCarried); at = at.next) {
      left -= 1 + at.operands.length;
      if (left < 0) return false;
      if (isFreed && (at.operands.some((operand) => derived.has(operand)) || repeats(at, pointer))) return false;
      isFreed ||= mayFree(at);
      if (isFreed && isHandedOn) return false;
      const reached = isFreed ? reachedAfter : reachedBefore;
      for (const block of at.successors) {
        if (!reached.has(block)) starts.push({ first: block.first, isFreed });
        reached.add(block);
      }
    }
  }
  return true;
}
