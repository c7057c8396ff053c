import type { Module } from "@wyrm/ir-core";
import { loadBodies, placed } from "@wyrm/ir-core/internal";
import { copyBranchProtection } from "./attributes/branch-protection.ts";
import { markReturnsTwice } from "./attributes/returns-twice.ts";
import { upgradeConstants } from "./constants/index.ts";
import { upgradeExceptions } from "./exceptions/landing-pads.ts";
import { upgradeAliases } from "./globals/aliases.ts";
import { upgradeStructors } from "./globals/structors.ts";
import { upgradeSymbols } from "./globals/symbols.ts";
import { notePointeesOfIntrinsics, upgradeIntrinsics } from "./intrinsics/index.ts";
import { keepLayout } from "./layout/keep-layout.ts";
import { upgradeDataLayout } from "./layout/layout-string.ts";
import { upgradeMetadata } from "./metadata/index.ts";
import type { UpgradeListener } from "./rule.ts";
import { UpgradeRun } from "./upgrade-run.ts";
import { walkModule } from "./walk.ts";

/** How to upgrade. */
export interface UpgradeOptions {
  /**
   * Make LLVM's own choices, for comparison with it: casts and `getelementptr`s that no longer do anything stay,
   * and fields move when the data layout changes.
   */
  readonly likeLlvm?: boolean;
  /** Hears of each rule that changes something, and of what is lost. */
  readonly listener?: UpgradeListener;
}

const stages: readonly ((run: UpgradeRun) => void)[] = [
  // A lazy reader builds a body from the types that globals had in the input, so it must finish before they change.
  ({ module }) => loadBodies(module),
  notePointeesOfIntrinsics,
  upgradeDataLayout,
  walkModule,
  // Pointers are opaque from here on.
  upgradeSymbols,
  upgradeAliases,
  upgradeStructors,
  upgradeExceptions,
  // Folding uses the new data layout, so types must have their final shape before it.
  keepLayout,
  upgradeConstants,
  upgradeMetadata,
  copyBranchProtection,
  markReturnsTwice,
  // Last, since it replaces the calls that `callsTo` lists.
  upgradeIntrinsics,
];

/**
 * Changes a module of any release from 2.9 on, in place, into one of LLVM 22. It does not verify: what is wrong in
 * the input stays wrong. Throws an `IrError` if the meaning cannot be kept, and the module is then of no further use.
 */
export function upgradeModule(module: Module, options: UpgradeOptions = {}): void {
  runStages(new UpgradeRun(module, options.likeLlvm ?? false, options.listener ?? {}));
}

export function runStages(run: UpgradeRun): void {
  try {
    for (const stage of stages) stage(run);
  } catch (error) {
    throw placed(error, () => run.module.origin.locate(run.currentOffset));
  }
}
