import type { FunctionPass } from "@wyrm/ir-core";

export const sccp: FunctionPass = { name: "sccp", unit: "function", run: () => "none" }; // PLACEHOLDER
