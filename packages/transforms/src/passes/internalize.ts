import type { ModulePass } from "@wyrm/ir-core";

export const internalize: ModulePass = { name: "internalize", unit: "module", run: () => "none" }; // PLACEHOLDER
