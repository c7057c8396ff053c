import type { Module } from "@wyrm/ir-core";
import {
  type CompileOptions,
  compileObject,
  compileStandalone,
  dataLayout,
  type WasmOptions,
} from "./wasm32/compile.ts";

export { ExitError, type ImportedFunction } from "./wasm32/host/c-library.ts";
export type { WasmFunction, WasmMemory } from "./wasm32/host/engine.ts";
export { type Instance, instantiate } from "./wasm32/host/instantiate.ts";
export type { OutputListener } from "./wasm32/host/output.ts";
export type { InstantiateOptions } from "./wasm32/host/program.ts";
export { type RunOptions, type RunResult, run } from "./wasm32/host/run.ts";
export { type CompileOptions, dataLayout, type WasmOptions };

/**
 * Compiles a current, verified module to a WebAssembly module that stands alone, and leaves the module as it is. It
 * exports its memory and each definition that is not local, and imports the functions that nothing defines. The data
 * layout may be any little-endian one with pointers of 32 or 64 bits; a module with none gets {@link dataLayout}.
 * What cannot be compiled is an "unsupported" `IrError`, whose `others` list the further refusals.
 */
export function compileToWasm(module: Module, options: WasmOptions = {}): Uint8Array {
  return compileStandalone(module, options);
}

/**
 * As {@link compileToWasm}, giving a relocatable object in clang's C ABI, for `wasm-ld`. The module must be for wasm32,
 * or name no target.
 */
export function compileToObject(module: Module, options: CompileOptions = {}): Uint8Array {
  return compileObject(module, options);
}
