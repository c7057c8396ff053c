import type { FunctionPass } from "@wyrm/ir-core";

export const adce: FunctionPass = { name: "adce", unit: "function", run: () => "none" }; // PLACEHOLDER
