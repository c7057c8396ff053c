import type { CyclePass } from "@wyrm/ir-core";

export const functionAttrs: CyclePass = { name: "function-attrs", unit: "cycle", run: () => "none" }; // PLACEHOLDER
