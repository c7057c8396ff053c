import { arcPipeline, linkRuntime, usesArc } from "@wyrm/arc";
import * as wasm32 from "@wyrm/codegen/wasm32";
import * as x86 from "@wyrm/codegen/x86-64";
import { gcPasses, gcPipeline, usesGc } from "@wyrm/gc";
import { IrError, type Module, verifyGc } from "@wyrm/ir-core";
import { type Pipeline, pipelines, type RunOptions, runPipeline, type Step } from "@wyrm/transforms";
import { type Input, type LoadedModule, loadModule } from "./input.ts";
import type { LoadOptions } from "./load.ts";
import { type Level, optimizeLoaded } from "./optimize.ts";

/** An object file, assembly, or a stand-alone WebAssembly module. */
export type CodeFormat = "o" | "s" | "wasm";

/** How to compile, and for what. */
export interface CompileOptions<Format extends CodeFormat = CodeFormat>
  extends LoadOptions,
    Omit<RunOptions, "isVerified"> {
  /** The default is 2. */
  readonly level?: Level;
  /** A triple to use in place of the module's own. It picks the back end for an object file or assembly. */
  readonly target?: string;
  /** An object file unless this says otherwise. */
  readonly emit?: Format;
}

/** The result of compiling. */
export interface Compiled<Format extends CodeFormat = CodeFormat> extends Omit<LoadedModule, "module"> {
  /** A string for assembly, bytes otherwise. */
  readonly output: Format extends "s" ? string : Uint8Array;
}

/** Upgrades IR of any era, optimises it and makes machine code. What it cannot compile is an `unsupported` error. */
export function compile<Format extends CodeFormat = "o">(
  input: Input,
  options: CompileOptions<Format> = {},
): Compiled<Format> {
  const { module, warnings, report } = loadModule(input, options);
  return { output: compileLoaded(module, options), warnings, report };
}

/** Takes a verified module, and changes it. */
export function compileLoaded<Format extends CodeFormat>(
  module: Module,
  options: CompileOptions<Format>,
): Compiled<Format>["output"] {
  const { level = 2, emit = "o" } = options;
  prepareToCompile(module, options);
  return backEndFor(module, emit)(module, { level }) as Compiled<Format>["output"];
}

export function isWasm(triple: string): boolean {
  return /^wasm32(?:-|$)/.test(triple);
}

function backEndFor(
  { targetTriple }: Module,
  emit: CodeFormat,
): (module: Module, options: { level: Level }) => Uint8Array | string {
  if (emit === "wasm") return wasm32.compileToWasm;
  if (isWasm(targetTriple)) return wasm32.compileToObject;
  return emit === "s" ? x86.compileToAssembly : x86.compileToObject;
}

function setTarget(module: Module, { target = module.targetTriple, emit }: CompileOptions): void {
  if (emit === "s" && isWasm(target)) {
    const problem = "there is no assembly for wasm32; write an object or a .wasm, which wasm2wat can show as text";
    throw new IrError("unsupported", module.origin.locate(-1), problem);
  }
  // A stand-alone module meets no other code, so it can keep the C types and the `va_list` that it was written for.
  if (emit !== "wasm" || !isWasm(target) || module.targetTriple === "") module.targetTriple = target;
  // Passes build the layout into the code.
  if (module.dataLayout.text !== "") return;
  const isNarrow = emit === "wasm" ? !/^[^-]*64/.test(module.targetTriple) : isWasm(target);
  module.dataLayout = isNarrow ? wasm32.dataLayout : x86.dataLayout;
}

/** Does all that comes before the back end. */
export function prepareToCompile(module: Module, options: CompileOptions): void {
  const { level = 2, emit } = options;
  setTarget(module, options);
  const { targetTriple } = module;
  // The triple tells the lowerings what they may ask of the system, such as threads or exceptions.
  if (emit === "wasm") module.targetTriple = "wasm32";
  const optimization = usesArc(module) ? arcPipeline(`O${level}`) : pipelines[`O${level}`];
  if (usesGc(module)) optimizeAndLowerGc(module, optimization, options);
  else optimizeLoaded(module, optimization, options);
  if (module.functions.some((fn) => fn.isDeclaration && fn.name.startsWith("__rc_"))) addRuntime(module, level);
  module.targetTriple = targetTriple;
}

function optimizeAndLowerGc(module: Module, optimization: Pipeline, options: RunOptions): void {
  // The optimiser could hide such a fault, and would not mend it.
  const [fault, ...others] = verifyGc(module);
  if (fault !== undefined) throw new IrError("invalid", fault.at, fault.problem, others);
  const beforeStep = (step: Step): boolean => (options.beforeStep?.(step) ?? true) || step.pass.name in gcPasses;
  optimizeLoaded(module, gcPipeline(module, optimization), { ...options, beforeStep });
}

/** It comes last, so that nothing of it is inlined into the program and the linker can prefer another runtime. */
function addRuntime(module: Module, level: Level): void {
  const own = new Set(module.functions.filter((fn) => !fn.isDeclaration));
  const isRuntime = ({ functions }: Step): boolean => functions?.every((fn) => !own.has(fn)) ?? false;
  if (linkRuntime(module)) runPipeline(module, pipelines[`O${level}`], { isVerified: true, beforeStep: isRuntime });
}
