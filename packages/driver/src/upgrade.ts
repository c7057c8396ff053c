import { writeBitcode } from "@wyrm/bitcode";
import type { Module } from "@wyrm/ir-core";
import { printModule } from "@wyrm/ir-text";
import { type LoadedModule, type LoadOptions, loadModule } from "./load.ts";

/** Text or bitcode. */
export type OutputFormat = "ll" | "bc";

/** How to upgrade, and what to write. */
export interface UpgradeOptions<Format extends OutputFormat = OutputFormat> extends LoadOptions {
  /** Text unless this says otherwise. */
  readonly emit?: Format;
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
  return { output: emitModule(module, options.emit), warnings, report };
}

export function emitModule<Format extends OutputFormat>(module: Module, format?: Format): Upgraded<Format>["output"] {
  return (format === "bc" ? writeBitcode(module) : printModule(module)) as Upgraded<Format>["output"];
}
