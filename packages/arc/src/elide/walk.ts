/** Walks along paths, within a budget. */
import type { BasicBlock, Instruction, IrFunction } from "@wyrm/ir-core";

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
