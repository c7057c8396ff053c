import type { FunctionPass } from "@wyrm/ir-core";

export const loopSimplify: FunctionPass = { name: "loop-simplify", unit: "function", run: () => "none" }; // PLACEHOLDER
