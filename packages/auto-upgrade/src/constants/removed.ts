import type { Constant, ConstantExpression } from "@wyrm/ir-core";
import { opcodes } from "@wyrm/ir-core/internal";

type Search = (constant: Constant) => ConstantExpression | null;

/** A search for the innermost expression in a constant that passes `test`. It looks at each distinct part once. */
export function expressionSearch(test: (expression: ConstantExpression) => boolean): Search {
  const found = new Map<Constant, ConstantExpression | null>();
  return function search(constant: Constant): ConstantExpression | null {
    if (constant.operands.length === 0) return null;
    let result = found.get(constant);
    if (result === undefined) {
      result = null;
      for (const operand of constant.operands) result ??= search(operand);
      if (constant.kind === "expression" && test(constant)) result ??= constant;
      found.set(constant, result);
    }
    return result;
  };
}

/** Whether LLVM 22 lacks an expression's own opcode. */
export function isRemoved(expression: ConstantExpression): boolean {
  return opcodes[expression.opcode].asConstant !== "current";
}
