import type { FunctionPass } from "@wyrm/ir-core";

export const earlyCse: FunctionPass = { name: "early-cse", unit: "function", run: () => "none" }; // PLACEHOLDER
