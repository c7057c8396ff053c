/**
 * Removes the casts that only changed a pointee.
 *
 *   before: %b = bitcast ptr %p to ptr                 after: %n = load i32, ptr %p
 *           %f = getelementptr %S, ptr %b, i64 0, i32 0
 *           %n = load i32, ptr %f
 *
 * The verifier runs later and would never see a misplaced cast, so a function keeps all its casts if one of them
 * breaks the rules of dominance or order. Cost: one walk of the function, while it is still in the processor's
 * cache, and no use lists.
 */
import {
  DominatorTree,
  type Instruction,
  type IrFunction,
  isConstant,
  isZero,
  type Value,
  type ValueHolder,
} from "@wyrm/ir-core";
import { operationProblem, RawInstruction, rawInstruction } from "@wyrm/ir-core/internal";
import type { Rule, Upgrade } from "../rule.ts";

export const uselessCasts: Rule = {
  id: "useless-casts",
  release: 15,
  change: "With opaque pointers, a `bitcast` of a pointer and a `getelementptr` with only zero indices do nothing.",
  action: "They are removed, and their users and debug records take the original pointer.",
};

export function hasOnlyZeroIndices(operands: readonly Value[]): boolean {
  for (let i = operands.length - 1; i > 0; i--) {
    const index = operands[i]!;
    if (!isConstant(index) || !isZero(index)) return false;
  }
  return true;
}

/** Removes those of `candidates` that have the type of their first operand. */
export function removeUselessCasts(upgrade: Upgrade, fn: IrFunction, candidates: readonly RawInstruction[]): void {
  const casts = candidates.filter(isUseless);
  if (casts.length === 0) return;
  const removal = new Removal(fn, casts);
  if (!removal.findOriginals() || !removal.findUses()) return;
  removal.redirectUses();
  for (const cast of casts) {
    cast.unlink();
    upgrade.applied(uselessCasts, cast.sourceOffset);
  }
}

function isUseless(cast: RawInstruction): boolean {
  const { type, operands, next, opcode } = cast;
  if (type !== operands[0]!.type || next === null || next.opcode === "phi" || next.isPad) return false;
  return opcode === "bitcast" || operationProblem(opcode, type, operands, cast.detail) === null;
}

class Removal {
  private readonly fn: IrFunction;
  private readonly casts: readonly RawInstruction[];
  /** By id, the value that each cast stands for. */
  private readonly originals: (Value | undefined)[];
  /** By id, whether the walk has passed an instruction. A typed array would cost more to allocate than it saves. */
  private readonly isPassed: (true | undefined)[];
  private readonly users: RawInstruction[] = [];
  private readonly holders: ValueHolder[] = [];
  private tree: DominatorTree | null = null;

  constructor(fn: IrFunction, casts: readonly RawInstruction[]) {
    this.fn = fn;
    this.casts = casts;
    this.originals = new Array(fn.valueIdLimit);
    this.isPassed = new Array(fn.valueIdLimit);
  }

  private readonly originalOf = (value: Value): Value =>
    value instanceof RawInstruction ? (this.originals[value.id] ?? value) : value;

  /** Follows each chain of casts to its start. False if one is a cycle, which unreachable code may have. */
  findOriginals(): boolean {
    const { casts, originals, originalOf } = this;
    for (const cast of casts) originals[cast.id] = cast.operands[0];
    for (const cast of casts) {
      let original: Value = cast.operands[0]!;
      for (let steps = 0; originalOf(original) !== original; steps++) {
        if (steps === casts.length) return false;
        original = originalOf(original);
      }
      if (original instanceof RawInstruction && originals[original.id] !== undefined) return false;
      for (let link: Value = cast.instruction; link !== original; ) {
        const next = originalOf(link);
        originals[(link as Instruction).id] = original;
        link = next;
      }
    }
    return true;
  }

  /** Finds what mentions a cast. False if a cast is used, or uses its operand, where that is not available. */
  findUses(): boolean {
    const { originals } = this;
    for (let block = this.fn.entry; block !== null; block = block.next) {
      for (let at = block.first; at !== null; at = at.next) {
        const user = rawInstruction(at);
        const { operands, extras } = user;
        const isCast = originals[user.id] !== undefined;
        let usesCast = false;
        for (let index = 0; index < operands.length; index++) {
          const operand = operands[index]!;
          if (operand instanceof RawInstruction) {
            if (!isCast && originals[operand.id] === undefined) continue;
            if (!this.isAvailable(operand, user, index)) return false;
            usesCast = true;
          } else if (operand.kind === "metadata") {
            this.holders.push(operand);
          }
        }
        if (usesCast && !isCast) this.users.push(user);
        if (extras !== null) for (const record of extras.debugRecords) this.holders.push(record);
        this.isPassed[user.id] = true;
      }
    }
    return true;
  }

  /** Whether `value` dominates its use. Most cases are settled without a dominator tree. */
  private isAvailable(value: RawInstruction, user: RawInstruction, index: number): boolean {
    const home = value.parent;
    const isPhi = user.opcode === "phi";
    if (!value.isTerminator) {
      if (home === (isPhi ? user.operands[index | 1] : user.parent)) {
        if (isPhi || this.isPassed[value.id] === true) return true;
      } else if (home === this.fn.entry || this.isLeftToVerifier(value, user)) {
        return true;
      }
    }
    this.tree ??= new DominatorTree(this.fn);
    return this.tree.dominatesUse(value.instruction, { user: user.instruction, index });
  }

  /** A cast in the block of its original dominates the same other blocks, so the verifier will check its use. */
  private isLeftToVerifier(cast: RawInstruction, user: RawInstruction): boolean {
    const original = this.originals[cast.id];
    return original instanceof RawInstruction && original.parent === cast.parent && !this.originals[user.id];
  }

  redirectUses(): void {
    for (const user of this.users) {
      const { operands } = user;
      for (let index = 0; index < operands.length; index++) {
        const original = this.originalOf(operands[index]!);
        if (original !== operands[index]) user.setOperand(index, original);
      }
    }
    for (const holder of this.holders) holder.mapValues(this.originalOf);
  }
}
