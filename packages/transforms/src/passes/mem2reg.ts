import type { FunctionPass } from "@wyrm/ir-core";

export const mem2reg: FunctionPass = { name: "mem2reg", unit: "function", run: () => "none" }; // PLACEHOLDER
