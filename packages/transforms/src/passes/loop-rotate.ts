import type { FunctionPass } from "@wyrm/ir-core";

export const loopRotate: FunctionPass = { name: "loop-rotate", unit: "function", run: () => "none" }; // PLACEHOLDER
