import { writeBitcode } from "@wyrm/bitcode";
import { type Module, usesExtensions } from "@wyrm/ir-core";
import { printModule } from "@wyrm/ir-text";
import { exportStock } from "@wyrm/transforms";
import { type LoadedModule, type LoadOptions, loadModule } from "./load.ts";

/** Text or bitcode. */
export type OutputFormat = "ll" | "bc";

/** How to upgrade, and what to write. */
export interface UpgradeOptions<Format extends OutputFormat = OutputFormat> extends LoadOptions {
  /** Text unless this says otherwise. */
  readonly emit?: Format;
  /** Write what only Wyrm reads, where the default is to lower it to what LLVM accepts. */
  readonly extensions?: boolean;
}

/** The result of an upgrade. */
export interface Upgraded<Format extends OutputFormat = OutputFormat> extends Omit<LoadedModule, "module"> {
  /** A string for text, bytes for bitcode. */
  readonly output: Format extends "bc" ? Uint8Array : string;
}

/** Turns IR of any era into verified IR for the current LLVM. It takes and throws what {@link loadModule} does. */
export function upgrade<Format extends OutputFormat = "ll">(
  input: Uint8Array | string,
  options: UpgradeOptions<Format> = {},
): Upgraded<Format> {
  const { module, warnings, report } = loadModule(input, options);
  return { output: emitModule(module, options), warnings, report };
}

export function emitModule<Format extends OutputFormat>(
  module: Module,
  { emit, extensions = false }: UpgradeOptions<Format>,
): Upgraded<Format>["output"] {
  prepareToWrite(module, extensions);
  return (emit === "bc" ? writeBitcode : printModule)(module, { extensions }) as Upgraded<Format>["output"];
}

export function prepareToWrite(module: Module, extensions: boolean): void {
  if (!extensions && usesExtensions(module)) exportStock(module);
}
