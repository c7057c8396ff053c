import type { FunctionPass } from "@wyrm/ir-core";

export const dse: FunctionPass = { name: "dse", unit: "function", run: () => "none" }; // PLACEHOLDER
