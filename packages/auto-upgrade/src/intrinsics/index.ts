import type { Rule, Upgrade } from "../rule.ts";

export const intrinsicRules: readonly Rule[] = [];
export function notePointeesOfIntrinsics(_upgrade: Upgrade): void {}
export function upgradeIntrinsics(_upgrade: Upgrade): void {}
