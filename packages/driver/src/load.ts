/** The way in for every command: read, upgrade, verify. */

import { usesArc } from "@wyrm/arc";
import { upgradeModule } from "@wyrm/auto-upgrade";
import { type Context, type Diagnostic, IrError, Module, stripDebugInfo, verifyGc, verifyModule } from "@wyrm/ir-core";
import { restoreGcStrategies } from "@wyrm/transforms";
import { readModule } from "./read.ts";
import { Recorder, type Report } from "./report.ts";

/** IR of any era as text or bytes, or a module in memory, which is changed in place. */
export type Input = Module | Uint8Array | string;

/** How to read and upgrade. */
export interface LoadOptions {
  /** The name in positions and in the `; ModuleID` comment. */
  readonly fileName?: string;
  /** Make LLVM's own choices, even where they change the meaning or leave useless casts. */
  readonly likeLlvm?: boolean;
  /** Modules that are to be linked must share one, and it has the custom GC strategies. The default is a new one. */
  readonly context?: Context;
}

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
  const { module, recorder } = loadRecorded(input, options);
  return { module, warnings: recorder.warnings, report: recorder.report() };
}

export interface RecordedModule {
  readonly module: Module;
  readonly recorder: Recorder;
}

/** Leaves the report unmade, since finding its positions costs a pass over the text. */
export function loadRecorded(input: Input, options: LoadOptions): RecordedModule {
  const isBuilt = input instanceof Module;
  if (isBuilt) checkLayout(input);
  const module = isBuilt ? input : readModule(input, options.fileName ?? "<input>", options.context);
  const recorder = new Recorder(module.origin);
  for (const { what, matters, sourceOffset } of module.origin.omissions) recorder.lost(what, matters, sourceOffset);
  upgradeModule(module, { likeLlvm: options.likeLlvm ?? false, listener: recorder });
  restoreGcStrategies(module);
  verify(module, recorder);
  for (const fault of verifyGc(module)) recorder.warnings.push(withSeverity("warning")(fault));
  return { module, recorder };
}

/** The sizes of objects are in the code already, and would be wrong under the layout that compiling picks. */
function checkLayout(module: Module): void {
  if (module.dataLayout.text !== "" || !usesArc(module)) return;
  const problem = "a module with counted objects needs its data layout before it is built; start it with createModule";
  throw new IrError("invalid", module.origin.locate(-1), problem);
}

/** Broken debug info costs the module its debug info. Any other fault, or one that outlasts that, is an error. */
function verify(module: Module, recorder: Recorder): void {
  const faults = verifyModule(module);
  if (faults.length === 0) return;
  const warnings = faults.filter((fault) => fault.concernsDebugInfo).map(withSeverity("warning"));
  let errors = faults.filter((fault) => !fault.concernsDebugInfo);
  if (errors.length > 0) refuse(errors, warnings);
  stripDebugInfo(module);
  errors = verifyModule(module);
  if (errors.length > 0) refuse(errors, []);
  for (const warning of warnings) recorder.warnings.push(warning);
  recorder.lost("all debug info, since some of it is broken", true, -1);
}

function refuse(faults: readonly Diagnostic[], warnings: readonly Diagnostic[]): never {
  const { at, problem } = faults[0]!;
  throw new IrError("invalid", at, problem, faults.slice(1).map(withSeverity("error")).concat(warnings));
}

function withSeverity(severity: Diagnostic["severity"]): (fault: Diagnostic) => Diagnostic {
  return ({ problem, at }) => ({ severity, problem, at });
}
