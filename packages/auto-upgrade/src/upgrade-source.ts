/** The upgrade of a module whose text is to be edited, and not printed anew. */
import type { Instruction, Module, Release, Type } from "@wyrm/ir-core";
import { findIntrinsic, type RawInstruction, rawInstruction } from "@wyrm/ir-core/internal";
import { foldedConstants } from "./constants/rules.ts";
import { impliedAlignment } from "./instructions/alignments.ts";
import { attributesRule } from "./intrinsics/declarations.ts";
import { overloadRuleFor } from "./intrinsics/mangling.ts";
import type { Rule, UpgradeListener } from "./rule.ts";
import { runStages } from "./upgrade-module.ts";
import { UpgradeRun } from "./upgrade-run.ts";

/** Options of {@link upgradeSource}. */
export interface SourceUpgradeOptions {
  /** The rules of later releases are left out. It must be 15 or more. */
  readonly release: Release;
  /** Whether to remove a cast or a `getelementptr`, should it have become useless. */
  readonly removesCast: (cast: Instruction) => boolean;
  readonly listener: UpgradeListener;
}

/**
 * As `upgradeModule`, but it leaves unsaid what every reader supplies: alignments that the layout implies, the folding
 * of constants and the attributes of intrinsics.
 */
export function upgradeSource(module: Module, { release, removesCast, listener }: SourceUpgradeOptions): void {
  const applies = (rule: Rule): boolean =>
    rule.release <= release && rule !== foldedConstants && rule !== attributesRule;
  const unaligned = module.functions
    .flatMap((fn) => [...fn.instructions()].map(rawInstruction))
    .filter((instruction) => accessedTypeOf(instruction) !== null && instruction.align === 0);
  const applied = (rule: Rule, offset: number): void => void (applies(rule) && listener.applied?.(rule, offset));
  runStages(new UpgradeRun(module, false, { ...listener, applied }, { applies, removesCast }));

  for (const access of unaligned) {
    if (access.parent === null) continue;
    if (access.align === impliedAlignment(access, accessedTypeOf(access)!, module.dataLayout)) access.align = 0;
  }
  // Declarations are made from LLVM 22's table, and so may spell types that the release did not.
  for (const fn of module.functions) {
    const name = findIntrinsic(fn.name)?.name;
    const rule = name === undefined ? undefined : overloadRuleFor(name);
    if (rule === undefined || applies(rule)) continue;
    const older = /^llvm\.(ptr\.)?annotation\.\w+/.exec(fn.name)?.[0] ?? name!;
    if (module.getGlobal(older) === null) fn.name = older;
  }
}

function accessedTypeOf(instruction: RawInstruction): Type | null {
  const { opcode } = instruction;
  if (opcode === "load") return instruction.type;
  if (opcode === "alloca") return instruction.detail as Type;
  return opcode === "store" || opcode === "cmpxchg" || opcode === "atomicrmw" ? instruction.value.type : null;
}
