/** `wyrm compile`, and the first half of `wyrm run`. */
import type { Module } from "@wyrm/ir-core";
import { type CodeFormat, compileLoaded } from "../compile.ts";
import type { Trace } from "./opt/trace.ts";
import { tracingOptions } from "./opt/tracer.ts";
import { type Compilation, type Execution, levelOf } from "./tasks.ts";

/** Mangled names, and the parts of the C++ runtime that the C library lacks. */
const CPP_SYMBOL = /^(?:_Z|__gxx_personality|__dynamic_cast$|__cxa_(?!atexit$|finalize$|thread_atexit_impl$))/;

export function compileAsAsked(
  module: Module,
  task: Compilation | Execution,
  emit: CodeFormat,
  trace: Trace,
): Uint8Array | string {
  const level = levelOf(task.O ?? "2");
  return compileLoaded(module, { ...tracingOptions(module, task, trace), level, target: task.target, emit });
}

/** The system libraries that a module's object file is linked with. Only the latter names the back end's own calls. */
export function librariesFor(module: Module, object: Uint8Array | string): string[] {
  const imported = [...module.functions, ...module.variables].filter((global) => global.isDeclaration);
  const cpp = imported.some(({ name }) => CPP_SYMBOL.test(name)) ? ["stdc++"] : [];
  return [...cpp, ...(Buffer.from(object).includes("\0__atomic_") ? ["atomic"] : []), "m"];
}
