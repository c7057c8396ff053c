import type { FunctionPass } from "@wyrm/ir-core";

export const instcombine: FunctionPass = { name: "instcombine", unit: "function", run: () => "none" }; // PLACEHOLDER
