import type { Rule } from "../rule.ts";

export const typedPointers: Rule = {
  id: "typed-pointers",
  release: 15,
  outcome: "expanded",
  construct: "Opaque pointers",
  action:
    "Each pointer gets the pointee that its uses suggest, or `i8*`. A `bitcast`, or a `getelementptr` by zeros, " +
    "stands where a use needs another. Intrinsics spell the pointees in their names.",
};

export const elementTypes: Rule = {
  id: "element-types",
  release: 15,
  outcome: "expanded",
  construct: "`elementtype` on statepoints, on Arm's exclusive accesses and, since 14, on inline assembly",
  action: "The operand points to that type.",
};

export const pointerRules: readonly Rule[] = [typedPointers, elementTypes];
