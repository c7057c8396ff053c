import { type Module, textOfBytes } from "@wyrm/ir-core";
import { type CompileOptions, compile, dataLayout } from "./x86-64/compile.ts";

export { type CompileOptions, dataLayout };

/**
 * Compiles a current, verified module to a position-independent ELF object for x86-64, and leaves the module as it is.
 * What cannot be compiled, a module for another target included, is an "unsupported" `IrError`; its `others`
 * list the further functions that are refused. A module with no data layout gets {@link dataLayout}, so set that
 * before running passes, which build the layout into the code.
 */
export function compileToObject(module: Module, options: CompileOptions = {}): Uint8Array {
  return compile(module, "object", options);
}

/** As {@link compileToObject}, giving AT&T assembly. */
export function compileToAssembly(module: Module, options: CompileOptions = {}): string {
  return textOfBytes(compile(module, "assembly", options));
}
