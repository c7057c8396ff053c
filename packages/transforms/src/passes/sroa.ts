import type { FunctionPass } from "@wyrm/ir-core";

export const sroa: FunctionPass = { name: "sroa", unit: "function", run: () => "none" }; // PLACEHOLDER
