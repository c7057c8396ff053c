import type { ModulePass } from "@wyrm/ir-core";

export const globalopt: ModulePass = { name: "globalopt", unit: "module", run: () => "none" }; // PLACEHOLDER
