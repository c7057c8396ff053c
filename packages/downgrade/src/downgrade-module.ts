import type { Module, Release } from "@wyrm/ir-core";
import { CURRENT_RELEASE, checkTarget, placed } from "@wyrm/ir-core/internal";
import { DowngradeRun } from "./downgrade-run.ts";
import { keepEndlessLoops } from "./instructions/progress.ts";
import { downgradeLayout } from "./layout/index.ts";
import { warnOfBackEnd } from "./module/back-ends.ts";
import { downgradeModuleFlags } from "./module/module-flags.ts";
import { writeNvvmAnnotations } from "./module/nvvm-annotations.ts";
import { typePointers } from "./pointers/index.ts";
import type { DowngradeListener } from "./rule.ts";
import { walkModule } from "./walk.ts";

/** How to downgrade. */
export interface DowngradeOptions {
  /** The release that must accept the module: 7 to 22. */
  readonly release: Release;
  /** Hears of each rule that changes something, and of what is lost. */
  readonly listener?: DowngradeListener;
}

const stages: readonly ((run: DowngradeRun) => void)[] = [
  // These two read attributes in their current form.
  downgradeLayout,
  keepEndlessLoops,
  warnOfBackEnd,
  downgradeModuleFlags,
  writeNvvmAnnotations,
  walkModule,
  typePointers,
];

/**
 * Changes a current, verified module, in place, into one that holds only what an older release has. Print or write it
 * with the same `release`. Throws an `IrError` if the meaning cannot be kept, and the module is then of no further use.
 */
export function downgradeModule(module: Module, { release, listener = {} }: DowngradeOptions): void {
  checkTarget(release);
  if (release === CURRENT_RELEASE) return;
  const run = new DowngradeRun(module, release, listener);
  try {
    for (const stage of stages) stage(run);
  } catch (error) {
    throw placed(error, () => module.origin.locate(run.offset));
  }
}
