import type { FunctionPass } from "@wyrm/ir-core";

export const instsimplify: FunctionPass = { name: "instsimplify", unit: "function", run: () => "none" }; // PLACEHOLDER
