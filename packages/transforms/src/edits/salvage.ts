import type { Instruction } from "@wyrm/ir-core";

export function salvageDebugUses(_instruction: Instruction): void {} // PLACEHOLDER
