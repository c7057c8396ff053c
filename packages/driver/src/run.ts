import * as wasm32 from "@wyrm/codegen/wasm32";
import type { Module } from "@wyrm/ir-core";
import { type CompileOptions, prepareToCompile } from "./compile.ts";
import { targets } from "./create-module.ts";
import { type Input, type LoadedModule, loadModule } from "./input.ts";

/** How to compile a program, and what to give it. */
export interface RunOptions extends Omit<CompileOptions, "emit">, Omit<wasm32.RunOptions, "level"> {}

/** The result of running. */
export interface Ran extends wasm32.RunResult, Omit<LoadedModule, "module"> {}

/** A program with no triple must mean the same whichever way it runs, so it is always one for x86-64. */
export function tripleToRun(module: Module, target: string = module.targetTriple): string {
  return target || targets["x86-64"].targetTriple;
}

/**
 * Upgrades IR of any era, optimises it and runs its `main` as WebAssembly. It rejects with what `compile` throws, and
 * with an `IrError` that names the functions that neither `imports` nor the built-in runtime has.
 */
export async function run(input: Input, options: RunOptions = {}): Promise<Ran> {
  const { module, warnings, report } = loadModule(input, options);
  const { level = 2 } = options;
  prepareToCompile(module, { ...options, level, target: tripleToRun(module, options.target), emit: "wasm" });
  return { ...(await wasm32.run(module, { ...options, level })), warnings, report };
}
