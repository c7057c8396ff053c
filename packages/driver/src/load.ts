/** The way in for every command: read, upgrade, verify. */

import { upgradeModule } from "@wyrm/auto-upgrade";
import {
  type Context,
  type Diagnostic,
  IrError,
  type Module,
  stripDebugInfo,
  verifyGc,
  verifyModule,
} from "@wyrm/ir-core";
import { restoreGcStrategies } from "@wyrm/transforms";
import { readModule } from "./read.ts";
import { Recorder } from "./report.ts";

/** How to read and upgrade. */
export interface LoadOptions {
  /** The name in positions and in the `; ModuleID` comment. */
  readonly fileName?: string;
  /** Make LLVM's own choices, even where they change the meaning or leave useless casts. */
  readonly likeLlvm?: boolean;
  /** Modules that are to be linked must share one, and it has the custom GC strategies. The default is a new one. */
  readonly context?: Context;
}

export interface RecordedModule {
  readonly module: Module;
  readonly recorder: Recorder;
}

/** Leaves the report unmade, since finding its positions costs a pass over the text. */
export function loadRecorded(input: Uint8Array | string, options: LoadOptions): RecordedModule {
  return upgradeRecorded(readModule(input, options.fileName ?? "<input>", options.context), options);
}

export function upgradeRecorded(module: Module, options: LoadOptions): RecordedModule {
  const recorder = new Recorder(module.origin);
  for (const { what, matters, sourceOffset } of module.origin.omissions) recorder.lost(what, matters, sourceOffset);
  upgradeModule(module, { likeLlvm: options.likeLlvm ?? false, listener: recorder });
  restoreGcStrategies(module);
  verify(module, recorder);
  for (const fault of verifyGc(module)) recorder.warnings.push(withSeverity("warning")(fault));
  return { module, recorder };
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
