/** Walks along paths, and places for new instructions on edges. */
import { returnsTwice } from "@wyrm/analyses/internal";
import type { BasicBlock, Instruction, IrFunction } from "@wyrm/ir-core";
import { canRedirect, splitPredecessors } from "@wyrm/transforms/internal";

/** Follow this path further, end it here, or give up the whole walk. */
export type Verdict = "go" | "stop" | "fail";

export interface Visitor {
  visit(instruction: Instruction): Verdict;
  cross(source: BasicBlock, target: BasicBlock): Verdict;
}

/** Each walk may take so many steps. Longer ones share an allowance that is linear in the function. */
const FREE_STEPS = 256;
const SHARED_STEPS_PER_VALUE = 16;
const SHARED_STEPS = 20_000;

export class Walker {
  private allowance: number;

  constructor(fn: IrFunction) {
    this.allowance = SHARED_STEPS + SHARED_STEPS_PER_VALUE * fn.valueIdLimit;
  }

  /** Follows every path from just after some instructions, and from the tops of some blocks. Phis are not visited. */
  forward(starts: readonly (Instruction | BasicBlock)[], visitor: Visitor): boolean {
    let steps = 0;
    const places = new Set(starts);
    for (const place of places) {
      const block = place.kind === "block" ? place : place.parent!;
      let verdict: Verdict = "go";
      let at = place.kind === "block" || place.opcode === "phi" ? block.firstNonPhi : place.next;
      for (; at !== null && verdict === "go"; at = at.next)
        verdict = this.mayTake(++steps) ? visitor.visit(at) : "fail";
      if (verdict === "fail") return false;
      for (const target of verdict === "go" ? block.successors : []) {
        verdict = this.mayTake(++steps) ? visitor.cross(block, target) : "fail";
        if (verdict === "fail") return false;
        if (verdict === "go") places.add(target);
      }
    }
    return true;
  }

  /** Follows every path that leads to an instruction backwards, phis included. One that reaches the entry fails. */
  backward(start: Instruction, visitor: Visitor): boolean {
    let steps = 0;
    const places = new Set<Instruction | BasicBlock>([start]);
    for (const place of places) {
      const block = place.kind === "block" ? place : place.parent!;
      let verdict: Verdict = "go";
      let at = place.kind === "block" ? place.last : place.previous;
      for (; at !== null && verdict === "go"; at = at.previous)
        verdict = this.mayTake(++steps) ? visitor.visit(at) : "fail";
      if (verdict === "fail" || (verdict === "go" && block.previous === null)) return false;
      for (const source of verdict === "go" ? block.predecessors : []) {
        verdict = this.mayTake(++steps) ? visitor.cross(source, block) : "fail";
        if (verdict === "fail") return false;
        if (verdict === "go") places.add(source);
      }
    }
    return true;
  }

  /** Charges other work to the allowance. False if that is spent. */
  spend(steps: number): boolean {
    if (steps > FREE_STEPS) this.allowance -= steps;
    return steps <= FREE_STEPS || this.allowance > 0;
  }

  private mayTake(step: number): boolean {
    return step <= FREE_STEPS || --this.allowance > 0;
  }
}

function leadsOnlyTo({ terminator }: BasicBlock, target: BasicBlock): boolean {
  return terminator!.opcode === "br" && terminator!.successors.every((each) => each === target);
}

/** A phi there may be what consumes the new instruction's result. */
function isOnlyEnteredFrom(target: BasicBlock, source: BasicBlock): boolean {
  return target.useCount === 1 && target.first!.opcode !== "phi" && target.predecessors[0] === source;
}

export function hasRoomOnEdge(source: BasicBlock, target: BasicBlock): boolean {
  if (leadsOnlyTo(source, target) || isOnlyEnteredFrom(target, source)) return true;
  return canRedirect(source) && !target.firstNonPhi!.isPad;
}

/**
 * The instruction before which something runs on just this edge, which `hasRoomOnEdge` has accepted. The edge may be
 * split, and is then no longer one.
 */
export function placeOnEdge(source: BasicBlock, target: BasicBlock): Instruction {
  if (leadsOnlyTo(source, target)) return source.terminator!;
  if (isOnlyEnteredFrom(target, source)) return target.first!.isPad ? target.first!.next! : target.first!;
  return splitPredecessors(target, [source], target.name && `${target.name}.edge`)!.terminator!;
}

/** Nothing may move in a function that `longjmp` comes back to, nor in one whose calls need a funclet's bundle. */
export function hasIrregularFlow(fn: IrFunction): boolean {
  for (const at of fn.instructions()) {
    if (at.isPad ? at.opcode !== "landingpad" : returnsTwice(at)) return true;
  }
  return false;
}
