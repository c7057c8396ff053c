import type { FunctionPass } from "@wyrm/ir-core";

export const gvn: FunctionPass = { name: "gvn", unit: "function", run: () => "none" }; // PLACEHOLDER
