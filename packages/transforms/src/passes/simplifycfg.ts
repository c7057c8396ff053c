import type { FunctionPass } from "@wyrm/ir-core";

export const simplifycfg: FunctionPass = { name: "simplifycfg", unit: "function", run: () => "none" }; // PLACEHOLDER
