import { layoutRules } from "./layout/index.ts";
import { pointerRules } from "./pointers/rules.ts";
import type { Rule } from "./rule.ts";

const unsorted: Rule[] = [...layoutRules, ...pointerRules];

/** Every rule, newest release first. A target needs those whose release is after it. */
export const rules: readonly Rule[] = unsorted.sort((a, b) => b.release - a.release);
