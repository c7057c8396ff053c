/** `wyrm compile`, and the first half of `wyrm run`. */
import type { Module } from "@wyrm/ir-core";
import { type CodeFormat, type Compiled, compileLoaded, isWasm } from "../compile.ts";
import { tripleToRun } from "../run.ts";
import type { Trace } from "./opt/trace.ts";
import { tracingOptions } from "./opt/tracer.ts";
import { type Code, withAdvice } from "./outcome.ts";
import { type Compilation, type Execution, levelOf } from "./tasks.ts";

/** Mangled names, and the parts of the C++ runtime that the C library lacks. */
const CPP_SYMBOL = /^(?:_Z|__gxx_personality|__dynamic_cast$|__cxa_(?!atexit$|finalize$|thread_atexit_impl$))/;

const NEEDS_CC = "running this needs x86-64 Linux and a C compiler named cc to link it";
const NEEDS_LIBRARY = "running this needs a whole C library; link an object from wyrm compile with one";
const NEEDS_TARGET = "a module for another system needs --target wasm32, which runs it as WebAssembly";

export function compileAsAsked<Format extends CodeFormat>(
  module: Module,
  task: Compilation | Execution,
  emit: Format,
  trace: Trace,
): Compiled<Format>["output"] {
  const level = levelOf(task.O ?? "2");
  return compileLoaded(module, { ...tracingOptions(module, task, trace), level, target: task.target, emit });
}

export function compileToRun(module: Module, file: string, task: Execution, trace: Trace): Code {
  const triple = tripleToRun(module, task.target);
  const isForHere = /^(?:x86_64|amd64)(?:$|-.*linux)/.test(triple);
  const isNative = !isWasm(triple) && task.obstacle === undefined;
  const advice = isForHere ? `${NEEDS_CC}, and ${task.obstacle}` : NEEDS_LIBRARY;
  try {
    if (!isNative) return { wasm: compileAsAsked(module, { ...task, target: triple }, "wasm", trace), advice };
    const object = compileAsAsked(module, task, "o", trace);
    return { object, libraries: librariesFor(module, object) };
  } catch (error) {
    // Only the way that was not taken could help, and only if the module suits it.
    if (module.dataLayout.isBigEndian || isNative === isForHere) throw error;
    throw withAdvice(error, file, isNative ? NEEDS_TARGET : advice);
  }
}

/** The system libraries that a module's object file is linked with. Only the latter names the back end's own calls. */
function librariesFor(module: Module, object: Uint8Array): string[] {
  const imported = [...module.functions, ...module.variables].filter((global) => global.isDeclaration);
  const cpp = imported.some(({ name }) => CPP_SYMBOL.test(name)) ? ["stdc++"] : [];
  return [...cpp, ...(Buffer.from(object).includes("\0__atomic_") ? ["atomic"] : []), "m"];
}
