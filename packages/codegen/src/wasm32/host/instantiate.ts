/** A module as a library for JavaScript. */
import { IrError, type Module, textOfBytes } from "@wyrm/ir-core";
import { quoteName } from "@wyrm/ir-core/internal";
import { engine, type WasmFunction, type WasmMemory } from "./engine.ts";
import { addressOf } from "./memory.ts";
import { Output } from "./output.ts";
import { type InstantiateOptions, loadProgram, type Program } from "./program.ts";

/** A module that is ready to be called. */
export interface Instance<Exports extends object = Record<string, WasmFunction>> {
  /** The functions that are defined and not local, by name. */
  readonly exports: Exports;
  readonly memory: WasmMemory;
  /** Where in the memory a variable that is not local lies. */
  addressOf(variable: string): number;
  /** The text that a pointer points to, up to its zero byte. */
  stringAt(pointer: number | bigint): string;
  /** What the module has printed since the last call. With `onOutput` that is nothing. */
  takeOutput(): string;
}

/** An exception passes through frames without popping them, so the call that it leaves gives their stack back. */
function exportedFunctions({ exports, stackPointer }: Program): Record<string, WasmFunction> {
  const base = stackPointer.value;
  let depth = 0;
  const guard =
    (fn: WasmFunction): WasmFunction =>
    (...args) => {
      // Reading a global is slow.
      const entry = depth++ === 0 ? base : stackPointer.value;
      try {
        return fn(...args);
      } catch (error) {
        stackPointer.value = entry;
        throw error;
      } finally {
        depth--;
      }
    };
  const functions = Object.entries(exports).filter(([, value]) => typeof value === "function");
  return Object.fromEntries(functions.map(([name, fn]) => [name, guard(fn as WasmFunction)]));
}

/**
 * Compiles a current, verified module, or takes the result of `compileToWasm`; gives it its imports; and runs its
 * constructors. Functions that neither `imports` nor the built-in runtime has are an `IrError` that names them all.
 * `Exports` is the caller's word for the types of the functions, and is not checked.
 */
export async function instantiate<Exports extends object = Record<string, WasmFunction>>(
  source: Module | Uint8Array,
  options: InstantiateOptions = {},
): Promise<Instance<Exports>> {
  const output = new Output(options.onOutput);
  const program = await loadProgram(source, options, output);
  program.runConstructors();
  return {
    exports: exportedFunctions(program) as Exports,
    memory: program.wasmMemory,
    addressOf(variable) {
      const global = program.exports[variable];
      if (global instanceof engine().Global) return addressOf(global.value);
      throw new IrError("invalid", null, `the module exports no variable @${quoteName(variable)}`);
    },
    stringAt: (pointer) => textOfBytes(program.memory.string(addressOf(pointer))),
    takeOutput: () => output.takeText(),
  };
}
