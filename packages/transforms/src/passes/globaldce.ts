import type { ModulePass } from "@wyrm/ir-core";

export const globaldce: ModulePass = { name: "globaldce", unit: "module", run: () => "none" }; // PLACEHOLDER
