import { writeBitcode } from "@wyrm/bitcode";
import { downgradeModule } from "@wyrm/downgrade";
import type { Release } from "@wyrm/ir-core";
import { printModule } from "@wyrm/ir-text";
import { type Input, type LoadedModule, loadInput } from "./input.ts";
import type { LoadOptions, RecordedModule } from "./load.ts";
import { lowerExtensions } from "./stock.ts";

/** Text or bitcode. */
export type OutputFormat = "ll" | "bc";

/** How to upgrade, and what to write. */
export interface UpgradeOptions<Format extends OutputFormat = OutputFormat> extends LoadOptions {
  /** Text unless this says otherwise. */
  readonly emit?: Format;
  /** The LLVM to write for, from 7 to 22. The default is 22. */
  readonly release?: Release;
  /** Write what only Wyrm reads, where the default is to lower it to what LLVM accepts. */
  readonly extensions?: boolean;
}

/** The result of an upgrade. */
export interface Upgraded<Format extends OutputFormat = OutputFormat> extends Omit<LoadedModule, "module"> {
  /** A string for text, bytes for bitcode. */
  readonly output: Format extends "bc" ? Uint8Array : string;
}

/** Turns IR of any era into IR for one release of LLVM. It throws what {@link loadModule} and `downgradeModule` do. */
export function upgrade<Format extends OutputFormat = "ll">(
  input: Input,
  options: UpgradeOptions<Format> = {},
): Upgraded<Format> {
  return emitModule(loadInput(input, options), options);
}

export function emitModule<Format extends OutputFormat>(
  { module, recorder }: RecordedModule,
  { emit, release, extensions }: UpgradeOptions<Format>,
): Upgraded<Format> {
  if (!extensions) lowerExtensions(module);
  if (release !== undefined) downgradeModule(module, { release, listener: recorder });
  const output = (emit === "bc" ? writeBitcode : printModule)(module, { release, extensions });
  return { output: output as Upgraded<Format>["output"], warnings: recorder.warnings, report: recorder.report() };
}
