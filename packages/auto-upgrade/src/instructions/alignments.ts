import type { DataLayout, Type } from "@wyrm/ir-core";
import { isSized, type RawInstruction } from "@wyrm/ir-core/internal";
import type { Rule } from "../rule.ts";
import type { UpgradeRun } from "../upgrade-run.ts";

export const explicitAlignments: Rule = {
  id: "explicit-alignments",
  release: 11,
  change: "`load`, `store` and `alloca` always have an alignment. `cmpxchg` and `atomicrmw` have had one since 13.",
  action: "A missing alignment becomes the one that the module's old data layout implied.",
};

/** A function that gives an instruction without `align` the alignment that it implied. */
export function alignmentFiller(run: UpgradeRun): (instruction: RawInstruction, accessed: Type) => void {
  const { origin, dataLayout } = run.module;
  // LLVM upgrades the layout when it reads bitcode, before it fills in alignments, and not when it reads text.
  // Text that is too old for LLVM 22 can only reach it as bitcode.
  const usesNewLayout = run.likeLlvm && (origin.format === "bitcode" || origin.latest <= 12);
  const layout = usesNewLayout ? dataLayout : run.oldLayout;
  return (instruction, accessed) => {
    instruction.align = impliedAlignment(instruction, accessed, layout);
    if (instruction.align !== 0) run.applied(explicitAlignments, instruction.sourceOffset);
  };
}

/** What an instruction without `align` means, or 0 if it must have one. */
export function impliedAlignment({ opcode, ordering }: RawInstruction, accessed: Type, layout: DataLayout): number {
  if (!isSized(accessed)) return 0;
  if (opcode === "alloca") return layout.preferredAlign(accessed);
  if (opcode === "cmpxchg" || opcode === "atomicrmw") return naturalAlign(layout.storeSize(accessed));
  // An atomic load or store never could leave its alignment out.
  return ordering === null ? layout.abiAlign(accessed) : 0;
}

function naturalAlign(size: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(1, size)));
}
