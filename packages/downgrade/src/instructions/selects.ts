/**
 * A `select` keeps back the poison in the operand that it does not choose. Before LLVM 13 the optimiser turned one of
 * `i1` into `and` or `or`, which does not. Newer optimisers write `a && b` that way, and count on it.
 */
import { isWellDefined } from "@wyrm/analyses";
import { type Instruction, isCall, isConstant, scalarTypeOf, type Value } from "@wyrm/ir-core";
import type { Emitter } from "../emitter.ts";
import { expanded } from "../rule-family.ts";
import { unaryRules } from "./unary.ts";

export const logicalSelects = expanded(
  "logical-selects",
  13,
  "A `select` of `i1` that keeps poison back",
  "An operand that may be poison is frozen. Before 10, what computes it in the same block loses its flags instead.",
);

export class SelectGuard {
  private readonly emitter: Emitter;
  private readonly isNeeded: boolean;
  private readonly stripped = new Set<Instruction>();

  constructor(emitter: Emitter) {
    const { run, module } = emitter;
    this.emitter = emitter;
    // What was written for such a release could not count on it.
    this.isNeeded = run.needs(logicalSelects) && module.origin.latest >= logicalSelects.release;
  }

  /** Returns whether there are new instructions before it. */
  guard(select: Instruction): boolean {
    const { type, operands, previous } = select;
    if (!this.isNeeded || scalarTypeOf(type) !== type.context.i1) return false;
    const { emitter } = this;
    for (const index of [1, 2]) {
      const arm = operands[index]!;
      if (isConstant(arm) || isWellDefined(arm)) continue;
      if (emitter.run.needs(unaryRules.freeze)) {
        this.stripFlags(arm, select);
      } else {
        select.setOperand(index, emitter.before(select).freeze(arm));
        emitter.run.applied(logicalSelects);
      }
    }
    return select.previous !== previous;
  }

  private stripFlags(arm: Value, { parent }: Instruction): void {
    for (const pending = [arm]; pending.length > 0; ) {
      const source = pending.pop()!;
      if (source.kind !== "instruction" || source.parent !== parent || this.stripped.has(source)) continue;
      this.stripped.add(source);
      if (source.flags.length > 0) {
        const what = `${source.flags.join(" ")} on ${source.opcode}`;
        this.emitter.run.dropped(logicalSelects, what, false, source.sourceOffset);
        source.flags = [];
      }
      const computes = isCall(source) ? source.calledFunction?.isIntrinsic : !/^(phi|load)$/.test(source.opcode);
      if (computes) pending.push(...source.operands);
    }
  }
}
