import type { Rule } from "../rule.ts";

export const foldedConstants: Rule = {
  id: "folded-constants",
  release: 15,
  change: "With opaque pointers, many constant casts and `getelementptr`s do nothing, and LLVM folds them as it reads.",
  action: "Constant expressions are folded exactly as far as LLVM 22 folds them.",
};

function removal(id: string, release: number, opcodes: string): Rule {
  return {
    id: `constant-${id}`,
    release,
    change: `${opcodes} can no longer be constant expressions.`,
    action:
      "They are folded, or else become instructions that run only where the expression did. In an initializer they " +
      "are restated with the expressions that remain, or refused if those cannot say the same.",
  };
}

const division = removal(
  "division-and-floats",
  15,
  "Division, remainder, floating-point arithmetic, `extractvalue` and `insertvalue`",
);
const negation = removal("fneg", 16, "Uses of `fneg`");
const selection = removal("select", 17, "Uses of `select`");
const conversion = removal(
  "extensions-and-logic",
  18,
  "`and`, `or`, `lshr`, `ashr`, `zext`, `sext` and the floating-point conversions",
);
const comparison = removal("comparisons-and-shl", 19, "`icmp`, `fcmp` and `shl`");
const multiplication = removal("mul", 21, "Uses of `mul`");

/** The rule that removed an opcode from constant expressions. */
export function removalOf(opcode: string): Rule {
  if (/^([usf](div|rem)|fadd|fsub|fmul|\w+value)$/.test(opcode)) return division;
  if (/^([if]cmp|shl)$/.test(opcode)) return comparison;
  return { fneg: negation, select: selection, mul: multiplication }[opcode] ?? conversion;
}

export const inRangeIndex: Rule = {
  id: "inrange-index",
  release: 19,
  change: "`inrange` became a range of bytes around the result of a `getelementptr`, where it had marked an index.",
  action: "The range is computed from the data layout. With `--like-llvm` the marker is dropped, as LLVM drops it.",
};

export const constantRules: readonly Rule[] = [
  ...[foldedConstants, division, negation, selection, conversion, comparison, multiplication, inRangeIndex],
];
