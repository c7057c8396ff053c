import { DataLayout, IrError, type Module } from "@wyrm/ir-core";
import { alignUp } from "../data/byte-writer.ts";
import { withLayout } from "../data/placement.ts";
import { refuseModuleAssembly } from "../data/refusals.ts";
import { STACK_ALIGN } from "./function/linkage.ts";
import { writeObject } from "./module/object.ts";
import { Program } from "./module/program.ts";
import { writeStandAlone } from "./module/stand-alone.ts";
import { refuseLayout, refuseOtherTarget } from "./refusals.ts";
import { runtimeLibrary } from "./runtime/library.ts";
import { IN_OBJECT } from "./target.ts";

/** How to generate code. */
export interface CompileOptions {
  /** 0 is the default. 1 and 2 take more care over the code. No level optimises the IR itself. */
  readonly level?: 0 | 1 | 2;
}

/** How to make a stand-alone module. */
export interface WasmOptions extends CompileOptions {
  /** The bytes of memory for `alloca`s and the like, up to 1 GiB. The default is 8 MiB. */
  readonly stackSize?: number;
}

/** The layout that C has on wasm32. */
export const dataLayout: DataLayout = DataLayout.parse(
  "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20",
);

const DEFAULT_STACK_SIZE = 8 * 2 ** 20;
const MAX_STACK_SIZE = 2 ** 30;

/** The host will give the module the functions that are `supplied`, so the built-in runtime leaves them out. */
export function compileStandalone(
  module: Module,
  options: WasmOptions,
  supplied: ReadonlySet<string> = new Set(),
): Uint8Array {
  const { level = 0, stackSize = DEFAULT_STACK_SIZE } = options;
  if (!Number.isInteger(stackSize) || stackSize < 1 || stackSize > MAX_STACK_SIZE)
    throw new IrError("invalid", null, `the stack size must be from 1 byte to 1 GiB, not ${stackSize}`);
  refuseModuleAssembly(module);
  return withLayout(module, dataLayout, () => {
    refuseLayout(module, [32, 64], "WebAssembly");
    return writeStandAlone(
      new Program(module, [runtimeLibrary(module, supplied)], { optimize: level > 0, standsAlone: true, supplied }),
      alignUp(stackSize, STACK_ALIGN),
    );
  });
}

export function compileObject(module: Module, { level = 0 }: CompileOptions): Uint8Array {
  refuseOtherTarget(module);
  refuseModuleAssembly(module);
  return withLayout(module, dataLayout, () => {
    refuseLayout(module, [32], "a wasm32 object");
    return writeObject(new Program(module, [], { optimize: level > 0, ...IN_OBJECT }));
  });
}
