import type { FunctionPass } from "@wyrm/ir-core";

export const lcssa: FunctionPass = { name: "lcssa", unit: "function", run: () => "none" }; // PLACEHOLDER
