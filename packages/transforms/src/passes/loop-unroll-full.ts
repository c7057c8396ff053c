import type { FunctionPass } from "@wyrm/ir-core";

export const loopUnrollFull: FunctionPass = { name: "loop-unroll-full", unit: "function", run: () => "none" }; // PLACEHOLDER
