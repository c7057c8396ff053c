/** What an object adds so that a C library can start it: the names of `main`, constructors and destructors. */

import { EMPTY_BLOCK, Wasm } from "../function/opcodes.ts";
import { ValueType } from "../signatures.ts";
import { Relocation } from "./code.ts";
import { PROCEDURE } from "./glue.ts";
import type { Program, StructorSymbol } from "./program.ts";
import type { WasmSymbol } from "./symbols.ts";
import type { FunctionShape } from "./types.ts";

const { I32 } = ValueType;
const MAIN_VOID: FunctionShape = { parameters: [], results: [I32] };
const MAIN_ARGC_ARGV: FunctionShape = { parameters: [I32, I32], results: [I32] };
const EXIT_HANDLER: FunctionShape = { parameters: [I32], results: [] };
const AT_EXIT: FunctionShape = { parameters: [I32, I32, I32], results: [I32] };

export interface InitFunction {
  readonly priority: number;
  readonly symbol: WasmSymbol;
}

/**
 * A call must have the callee's exact type, so each type of `main` has a name of its own. clang gives `__main_void`
 * and `__main_argc_argv`, and llc `__original_main`. Other front ends know only `main`.
 */
export function nameMain({ symbols, types }: Program): void {
  const main = symbols.find("main");
  if (!main?.isFunction) return;
  const isVoid = main.type === types.indexOf(MAIN_VOID);
  const isRenamed = isVoid && !symbols.find("__original_main");
  if (isRenamed) main.name = "__original_main";
  if (main.isUndefined) return;
  if (isRenamed) {
    const wrapper = symbols.adapter("main", types.indexOf(MAIN_ARGC_ARGV), main);
    wrapper.binding = main.binding;
    wrapper.isHidden = main.isHidden;
  }
  // The C library has no third argument to give, so such a `main` is left for the linker to report.
  if (types.all[main.type]!.parameters.length > MAIN_ARGC_ARGV.parameters.length) return;
  if (symbols.find("__main_void") || symbols.find("__main_argc_argv")) return;
  const [name, type] = isVoid ? ["__main_void", MAIN_VOID] : ["__main_argc_argv", MAIN_ARGC_ARGV];
  const entry = symbols.adapter(name, types.indexOf(type), main);
  entry.binding = "weak";
  entry.isHidden = true;
}

const comdatOf = ({ key }: StructorSymbol): WasmSymbol["comdat"] =>
  key !== null && "comdat" in key ? key.comdat : null;

/** A linker drops an init function together with the comdat that holds it. */
function constructorOf({ symbols, types }: Program, structor: StructorSymbol): WasmSymbol {
  const { symbol } = structor;
  const type = types.indexOf(PROCEDURE);
  if (symbol.type === type && symbol.comdat === comdatOf(structor) && !symbol.isUndefined) return symbol;
  const caller = symbols.adapter(`${symbol.name}.constructor`, type, symbol);
  caller.comdat = comdatOf(structor);
  return caller;
}

/** Objects have no list of destructors, so an init function hands each to the C library. */
function registrarOf(program: Program, structor: StructorSymbol): WasmSymbol {
  const { symbols, types, code, glue } = program;
  const { symbol } = structor;
  const handler = program.generate(`${symbol.name}.destructor`, EXIT_HANDLER, (out) =>
    glue.forward(out, symbol, PROCEDURE),
  );
  const registrar = program.generate(`${symbol.name}.register`, PROCEDURE, (out) => {
    out.u8(Wasm.I32Const);
    code.refer(out, Relocation.TableSlot, handler);
    out.append([Wasm.I32Const, 0, Wasm.I32Const, 0]);
    glue.call(out, symbols.named("__cxa_atexit", types.indexOf(AT_EXIT)));
    out.append([Wasm.If, EMPTY_BLOCK, Wasm.Unreachable, Wasm.End]);
  });
  for (const each of [handler, registrar]) each.comdat = comdatOf(structor);
  return registrar;
}

export function initFunctionsOf(program: Program): InitFunction[] {
  const listed = (list: Parameters<Program["structors"]>[0], make: typeof constructorOf): InitFunction[] =>
    program.structors(list).map((structor) => ({ priority: structor.priority, symbol: make(program, structor) }));
  return [...listed("llvm.global_ctors", constructorOf), ...listed("llvm.global_dtors", registrarOf)];
}
