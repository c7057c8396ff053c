import type { CyclePass } from "@wyrm/ir-core";

export const inline: CyclePass = { name: "inline", unit: "cycle", run: () => "none" }; // PLACEHOLDER
