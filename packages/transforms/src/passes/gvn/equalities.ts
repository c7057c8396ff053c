/**
 * What branches and assumptions tell of integers. Pointers that compare equal may belong to different objects, and
 * floating-point zeros that do may differ in sign, so neither is ever replaced.
 */
import {
  type BasicBlock,
  type ConstantInt,
  constantInt,
  type DominatorTree,
  type Instruction,
  isLocal,
  type Value,
} from "@wyrm/ir-core";
import { ScopedTable } from "./scoped-table.ts";

/** How many facts are drawn from one condition. */
const FACT_BUDGET = 16;
/** The most operands of a phi or a `switch` that are searched for one edge. */
const EDGE_BUDGET = 512;

export class Equalities {
  private readonly table: ScopedTable<Value, Value>;

  constructor(tree: DominatorTree) {
    this.table = new ScopedTable(tree);
  }

  /** What can stand for a value in a block, if anything. */
  of(value: Value, block: BasicBlock): Value | null {
    if (value.type.kind !== "integer" || !isLocal(value)) return null;
    const equal = this.table.top(value, block)?.item ?? null;
    return equal?.kind === "instruction" && equal.parent === null ? null : equal;
  }

  /** For a block that only one edge enters. */
  learnFromEdge(terminator: Instruction, block: BasicBlock): void {
    const { operands } = terminator;
    if (terminator.opcode === "br" && terminator.condition !== null) {
      this.learn(terminator.condition, operands[1] === block, block);
    } else if (terminator.opcode === "switch" && operands.length <= EDGE_BUDGET && operands[1] !== block) {
      this.equate(terminator.condition, operands[operands.indexOf(block) - 1]!, block);
    }
  }

  /** From here on in `block`, and in those that it dominates, a condition is known. */
  learn(condition: Value, isTrue: boolean, block: BasicBlock): void {
    const pending: [Value, boolean][] = [[condition, isTrue]];
    for (let count = 0; count < pending.length && count < FACT_BUDGET; count++) {
      const [value, truth] = pending[count]!;
      this.equate(value, truthOf(value, truth), block);
      if (value.kind !== "instruction") continue;
      if (value.opcode === "icmp" && value.predicate === (truth ? "eq" : "ne")) {
        this.equate(value.left, value.right, block);
      }
      if (value.opcode === "xor" && value.right === truthOf(value, true)) pending.push([value.left, !truth]);
      for (const part of partsSharing(value, truth)) pending.push([part, truth]);
    }
  }

  /** Puts what is known in place of operands. Returns how many changed. */
  rewriteOperands(instruction: Instruction): number {
    if (this.table.isEmpty || instruction.opcode === "phi") return 0;
    let count = 0;
    for (let index = 0; index < instruction.operands.length; index++) {
      count += this.rewrite(instruction, index, instruction.parent!);
    }
    return count;
  }

  /** Likewise for what phis take from a block. */
  rewriteOutputs(block: BasicBlock): number {
    const terminator = block.terminator!;
    if (this.table.isEmpty || terminator.opcode !== "br") return 0;
    let count = 0;
    for (const successor of terminator.successors) {
      for (let phi = successor.first!; phi.opcode === "phi" && phi.operands.length <= EDGE_BUDGET; phi = phi.next!) {
        for (let index = phi.operands.indexOf(block); index >= 0; index = phi.operands.indexOf(block, index + 1)) {
          count += this.rewrite(phi, index - 1, block);
        }
      }
    }
    return count;
  }

  private rewrite(user: Instruction, index: number, block: BasicBlock): number {
    const equal = this.of(user.operands[index]!, block);
    if (equal !== null) user.setOperand(index, equal);
    return equal === null ? 0 : 1;
  }

  /** A constant stands for any value, and an older value for a newer one. */
  private equate(a: Value, b: Value, block: BasicBlock): void {
    const ageOf = (value: Value): number => (isLocal(value) ? value.id : -1);
    const [kept, replaced] = ageOf(a) < ageOf(b) ? [a, b] : [b, a];
    if (a === b || a.type.kind !== "integer" || !isLocal(replaced)) return;
    if (kept.kind === "int" || (isLocal(kept) && this.of(replaced, block) === null))
      this.table.add(replaced, kept, block);
  }
}

export function truthOf({ type }: Value, isTrue: boolean): ConstantInt {
  return constantInt(type.context.i1, isTrue ? 1 : 0);
}

/** The conditions in a conjunction that is true, or in a disjunction that is false. */
function partsSharing(condition: Instruction, isTrue: boolean): readonly Value[] {
  if (condition.opcode === (isTrue ? "and" : "or")) return condition.operands;
  if (condition.opcode !== "select") return [];
  const { ifTrue, ifFalse } = condition;
  const [shortCut, second] = isTrue ? [ifFalse, ifTrue] : [ifTrue, ifFalse];
  return shortCut === truthOf(condition, !isTrue) ? [condition.condition, second] : [];
}
