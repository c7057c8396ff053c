/** The pipeline: each function is legalised, selected, allocated and emitted before the next is touched. */
import { DataLayout, type Module } from "@wyrm/ir-core";
import { withLayout } from "../data/placement.ts";
import { Refusals } from "../data/refusals.ts";
import { blaming } from "../data/special-globals.ts";
import { Legalizer } from "../legalize/legalizer.ts";
import { RegisterAllocator } from "../regalloc/allocator.ts";
import { checkAllocation } from "../regalloc/checker.ts";
import { Emission } from "./emit/emission.ts";
import { emitFunction } from "./emit/emit-function.ts";
import type { Assembler } from "./encoding/assembler.ts";
import { createAssembler } from "./encoding/create-assembler.ts";
import { refuseAttributes, refuseModuleFlags, refuseOtherTarget } from "./refusals.ts";
import { selectFunction } from "./select/select-function.ts";
import { Selection } from "./select/selection.ts";
import { target } from "./target.ts";

/** How to generate code. */
export interface CompileOptions {
  /**
   * 0, the default, compiles in one sweep. 1 and 2 fold instructions together, lay out blocks and allocate registers
   * with care. No level optimises the IR itself.
   */
  readonly level?: 0 | 1 | 2;
  /** Checks each function's register allocation independently, and throws an "internal" `IrError` if it is wrong. */
  readonly checkAllocation?: boolean;
}

/** The layout that C has on x86-64 Linux. */
export const dataLayout: DataLayout = DataLayout.parse(
  "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
);

/** After a refusal it emits nothing more, but goes on to find every other function that it must refuse. */
function compileFunctions(module: Module, asm: Assembler, options: CompileOptions): void {
  const optimize = (options.level ?? 0) > 0;
  const legalizer = new Legalizer(module, target, { optimize });
  const selection = new Selection(asm, optimize);
  const allocator = new RegisterAllocator(optimize);
  const refusals = new Refusals();
  for (const fn of module.functions) {
    if (fn.isDeclaration || fn.linkage === "available_externally") continue;
    refusals.attempt(() => {
      refuseAttributes(fn);
      const low = legalizer.lower(fn);
      selectFunction(selection, low);
      const { machine, frame } = selection;
      const registers = frame.reserveRegisters();
      const allocation = allocator.allocate(machine, registers);
      if (options.checkAllocation) checkAllocation(machine, registers, allocation);
      frame.layOut(allocation);
      if (!refusals.isEmpty) return;
      blaming(fn, () => emitFunction(new Emission(asm, low, machine, allocation, frame), optimize));
    });
  }
  refusals.throwAll();
}

export function compile(module: Module, output: "object" | "assembly", options: CompileOptions): Uint8Array {
  refuseOtherTarget(module);
  refuseModuleFlags(module);
  return withLayout(module, dataLayout, () => {
    const asm = createAssembler(module, output);
    asm.gcTables.begin(output);
    compileFunctions(module, asm, options);
    return asm.finish();
  });
}
