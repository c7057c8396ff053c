import type { FunctionPass } from "@wyrm/ir-core";

export const licm: FunctionPass = { name: "licm", unit: "function", run: () => "none" }; // PLACEHOLDER
