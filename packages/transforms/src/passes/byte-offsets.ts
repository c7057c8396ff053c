import type { FunctionPass } from "@wyrm/ir-core";

export const byteOffsets: FunctionPass = { name: "byte-offsets", unit: "function", run: () => "none" }; // PLACEHOLDER
