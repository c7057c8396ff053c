import { IrError } from "@wyrm/ir-core";
import { keepLayout as keepMemoryLayout } from "@wyrm/ir-core/internal";
import type { Rule } from "../rule.ts";
import type { UpgradeRun } from "../upgrade-run.ts";

export const keptLayout: Rule = {
  id: "keep-layout",
  release: 18,
  change: "The new alignment of `i128`, like other changes to a data layout, moves fields and changes sizes.",
  action:
    "Types in memory keep their sizes, offsets and alignments: a struct that would change becomes a packed one with " +
    "explicit padding. LLVM itself lets the fields move.",
};

export function keepLayout(run: UpgradeRun): void {
  const { module, oldLayout } = run;
  if (run.likeLlvm || module.dataLayout === oldLayout) return;
  keepMemoryLayout(
    {
      module,
      before: oldLayout,
      after: module.dataLayout,
      visit(sourceOffset) {
        run.currentOffset = sourceOffset;
      },
      report: () => run.applied(keptLayout, run.currentOffset),
      refuse(problem) {
        throw new IrError("unsupported", null, `the data layout has changed, and ${problem}`);
      },
    },
    run.memoryTypes,
  );
}
