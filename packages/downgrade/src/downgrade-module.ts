import { IrError, type Module, type Release } from "@wyrm/ir-core";
import { CURRENT_RELEASE } from "@wyrm/ir-core/internal";
import { DowngradeRun } from "./downgrade-run.ts";
import { downgradeLayout } from "./layout/index.ts";
import { typePointers } from "./pointers/index.ts";
import type { DowngradeListener } from "./rule.ts";

const OLDEST_TARGET: Release = 7;

/** How to downgrade. */
export interface DowngradeOptions {
  /** The release that must accept the module: 7 to 22. */
  readonly release: Release;
  /** Hears of each rule that changes something, and of what is lost. */
  readonly listener?: DowngradeListener;
}

const stages: readonly ((run: DowngradeRun) => void)[] = [downgradeLayout, typePointers];

/**
 * Changes a current, verified module, in place, into one that holds only what an older release has. Print or write it
 * with the same `release`. Throws an `IrError` if the meaning cannot be kept, and the module is then of no further use.
 */
export function downgradeModule(module: Module, { release, listener = {} }: DowngradeOptions): void {
  if (!Number.isInteger(release) || release < OLDEST_TARGET || release > CURRENT_RELEASE) {
    const problem = `cannot write IR for LLVM ${release}; the targets are ${OLDEST_TARGET} to ${CURRENT_RELEASE}`;
    throw new IrError("unsupported", null, problem);
  }
  if (release === CURRENT_RELEASE) return;
  const run = new DowngradeRun(module, release, listener);
  for (const stage of stages) stage(run);
}
