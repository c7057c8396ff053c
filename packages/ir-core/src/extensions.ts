/**
 * Whether a module has what Wyrm adds to LLVM's IR. A module notes when it first gets such a thing, and never
 * forgets, so that one that has none costs no search.
 */
import { IrError } from "./errors.ts";
import type { IrFunction } from "./function.ts";
import type { CastInstruction, Instruction, LoadInstruction } from "./instructions/instruction-types.ts";
import type { Module } from "./module.ts";
import { loadBodies } from "./reader-support.ts";
import { quoteName, quoteString } from "./text-bytes.ts";

/**
 * Whether LLVM 22 could not take the module as it is: a `load` or an `inttoptr` has attributes, or a function has a
 * GC strategy that was registered.
 */
export function usesExtensions(module: Module): boolean {
  // What a lazy reader has put off is noted only once it is read.
  loadBodies(module);
  if (module.functions.some(hasCustomStrategy)) return true;
  return module.hasHadValueAttributes && module.functions.some((fn) => attributedValuesIn(fn).length > 0);
}

function hasCustomStrategy({ gcStrategy }: IrFunction): boolean {
  return gcStrategy?.isBuiltIn === false;
}

/** Throws what a writer says of an extension that it was not asked to write. */
export function refuseExtensions(module: Module): void {
  if (!usesExtensions(module)) return;
  const advice = "run the pass export-stock first, or write with extensions";
  const custom = module.functions.find(hasCustomStrategy);
  if (custom !== undefined) {
    const problem = `LLVM 22 does not know the GC strategy ${quoteString(custom.gc)} of @${quoteName(custom.name)}`;
    throw new IrError("unsupported", module.origin.locate(custom.sourceOffset), `${problem}; ${advice}`);
  }
  const { opcode, function: fn, sourceOffset } = module.functions.flatMap(attributedValuesIn)[0]!;
  const problem = `LLVM 22 has no attributes on ${opcode}, as in @${quoteName(fn!.name)}`;
  throw new IrError("unsupported", module.origin.locate(sourceOffset), `${problem}; ${advice}`);
}

/** Whether it is a `load` or an `inttoptr`, which may have attributes on their results. */
export function takesValueAttributes(instruction: Instruction): instruction is LoadInstruction | CastInstruction {
  return instruction.opcode === "load" || instruction.opcode === "inttoptr";
}

/** The loads and `inttoptr`s that have attributes. */
export function attributedValuesIn(fn: IrFunction): (LoadInstruction | CastInstruction)[] {
  const found: (LoadInstruction | CastInstruction)[] = [];
  for (let block = fn.entry; block !== null && fn.module.hasHadValueAttributes; block = block.next) {
    for (let at = block.first; at !== null; at = at.next) {
      if (takesValueAttributes(at) && !at.attributes.isEmpty) found.push(at);
    }
  }
  return found;
}

/** False only if no `load` or `inttoptr` in the bodies read so far has attributes. */
export function mayUseValueAttributes(module: Module): boolean {
  return module.hasHadValueAttributes;
}

/** False only if nothing read so far has a heap tag or lists of heaps. */
export function mayUseHeaps(module: Module): boolean {
  return module.hasHadHeaps;
}
