/** What the API takes. The command takes only bytes, and its small bundle is spared what this file imports. */
import { usesArc } from "@wyrm/arc";
import { type Diagnostic, IrError, Module } from "@wyrm/ir-core";
import { type LoadOptions, loadRecorded, type RecordedModule, upgradeRecorded } from "./load.ts";
import type { Report } from "./report.ts";

/** IR of any era as text or bytes, or a module in memory, which is changed in place. */
export type Input = Module | Uint8Array | string;

/** A current, verified module, and what it took to get there. */
export interface LoadedModule {
  readonly module: Module;
  readonly warnings: readonly Diagnostic[];
  readonly report: Report;
}

/**
 * Reads text, bitcode or a container with one module, of any era, then upgrades and verifies it.
 * Throws an `IrError` for the first fault, with any further ones in its `others`.
 */
export function loadModule(input: Input, options: LoadOptions = {}): LoadedModule {
  const { module, recorder } = loadInput(input, options);
  return { module, warnings: recorder.warnings, report: recorder.report() };
}

export function loadInput(input: Input, options: LoadOptions): RecordedModule {
  if (!(input instanceof Module)) return loadRecorded(input, options);
  checkLayout(input);
  return upgradeRecorded(input, options);
}

/** The sizes of objects are in the code already, and would be wrong under the layout that compiling picks. */
function checkLayout(module: Module): void {
  if (module.dataLayout.text !== "" || !usesArc(module)) return;
  const problem = "a module with counted objects needs its data layout before it is built; start it with createModule";
  throw new IrError("invalid", module.origin.locate(-1), problem);
}
