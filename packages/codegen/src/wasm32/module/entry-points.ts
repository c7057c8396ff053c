/** What the host can call and read in a stand-alone module, and how constructors come to run first. */
import { IrError } from "@wyrm/ir-core";
import { quoteString } from "@wyrm/ir-core/internal";
import { exportNameOf } from "../external-names.ts";
import { Wasm } from "../function/opcodes.ts";
import { PROCEDURE } from "./glue.ts";
import type { Program, StructorSymbol } from "./program.ts";
import type { WasmSymbol } from "./symbols.ts";

export const MEMORY = "memory";
export const TABLE = "__indirect_function_table";
export const STACK_POINTER = "__stack_pointer";
export const INITIALIZE = "_initialize";
export const FINALIZE = "_finalize";
/** A WASI command's one entry point. Hosts refuse a module that exports `_initialize` beside it. */
const START = "_start";
const RESERVED = new Set([MEMORY, TABLE, STACK_POINTER, INITIALIZE, FINALIZE]);

export interface EntryPoints {
  /** By export name. */
  readonly exported: ReadonlyMap<string, WasmSymbol>;
  /** How many mutable globals, which start at 0, must follow the stack pointer. */
  readonly flagCount: number;
}

function visibleDefinitions({ symbols, module }: Program): Map<string, WasmSymbol> {
  const exported = new Map<string, WasmSymbol>();
  const definitions = symbols.all.filter(({ global, isUndefined }) => global !== null && !isUndefined);
  for (const symbol of definitions) {
    const name = exportNameOf(symbol.global);
    if (name === null) continue;
    if (exported.has(name) || RESERVED.has(name)) {
      const at = module.origin.locate(symbol.global!.sourceOffset);
      throw new IrError("invalid", at, `the export name ${quoteString(name)} is taken`);
    }
    exported.set(name, symbol);
  }
  const others = definitions.filter((symbol) => symbol.binding !== "local" && exportNameOf(symbol.global) === null);
  const isTaken = (name: string): boolean => exported.has(name) || RESERVED.has(name);
  const displaced = others.filter(({ name }) => isTaken(name));
  for (const symbol of others) if (!isTaken(symbol.name)) exported.set(symbol.name, symbol);
  for (const symbol of displaced) {
    let { name } = symbol;
    while (isTaken(name)) name += "_";
    exported.set(name, symbol);
  }
  return exported;
}

/**
 * Constructors cannot be the start function, since the imports that they call need the exported memory. So each
 * exported function calls `_initialize`, which does its work once.
 */
export function entryPointsOf(program: Program): EntryPoints {
  const { glue, types } = program;
  let flagCount = 0;
  const runOnce = (name: string, structors: readonly StructorSymbol[]): WasmSymbol | null => {
    if (structors.length === 0) return null;
    const flag = ++flagCount;
    return program.generate(name, PROCEDURE, (out) => {
      out.append([Wasm.GlobalGet, flag, Wasm.BrIf, 0, Wasm.I32Const, 1, Wasm.GlobalSet, flag]);
      for (const { symbol } of structors) glue.forward(out, symbol, PROCEDURE);
    });
  };
  const initialize = runOnce(INITIALIZE, program.structors("llvm.global_ctors"));
  const finalize = runOnce(FINALIZE, program.structors("llvm.global_dtors").reverse());
  program.compile();

  const exported = visibleDefinitions(program);
  for (const [name, symbol] of exported) {
    const after = name === START ? finalize : null;
    if (!symbol.isFunction || (initialize === null && after === null)) continue;
    const type = types.all[symbol.type]!;
    const wrapper = program.generate(`${symbol.name}.export`, type, (out) => {
      if (initialize !== null) glue.call(out, initialize);
      glue.forward(out, symbol, type);
      if (after !== null) glue.call(out, after);
    });
    exported.set(name, wrapper);
  }
  if (initialize !== null && !exported.get(START)?.isFunction) exported.set(INITIALIZE, initialize);
  if (finalize !== null) exported.set(FINALIZE, finalize);
  return { exported, flagCount };
}
