import type { FunctionPass } from "@wyrm/ir-core";

export const memcpyopt: FunctionPass = { name: "memcpyopt", unit: "function", run: () => "none" }; // PLACEHOLDER
