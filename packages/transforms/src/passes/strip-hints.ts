/**
 * Removes the attributes that only inform an optimiser, and keeps those that say what code means.
 *
 *   before: call void @f(ptr nonnull byval(%T) align 8 %p) nounwind      after: call void @f(ptr byval(%T) align 8 %p)
 *           %q = load noundef ptr, ptr %a, !nonnull !{}                         %q = load ptr, ptr %a
 *
 * Sound because the attribute table marks as hints only promises, and a program that keeps its promises behaves the
 * same without them. LLVM's metadata for the same facts goes too. An intrinsic's attributes are fixed, and stay.
 * Cost: one walk of the module.
 */
import {
  type AnyCallInstruction,
  AttributeList,
  type AttributeSet,
  type Change,
  type Instruction,
  type IrFunction,
  isCall,
  type Module,
  type ModulePass,
  type PassContext,
} from "@wyrm/ir-core";
import { takesValueAttributes } from "@wyrm/ir-core/internal";
import { type AttributedValue, VALUE_FACTS } from "../edits/value-attributes.ts";

export const stripHints: ModulePass = { name: "strip-hints", unit: "module", run };

const FACT_KINDS: ReadonlySet<string> = new Set(VALUE_FACTS);

function run(module: Module, context: PassContext): Change {
  let removed = 0;
  for (const fn of module.functions) {
    if (!fn.isIntrinsic) removed += stripAttributes(fn);
    for (const instruction of fn.instructions()) {
      if (isCall(instruction)) removed += stripCall(instruction) + stripMetadata(instruction);
      else if (takesValueAttributes(instruction)) removed += stripAttributes(instruction) + stripMetadata(instruction);
    }
  }
  context.count("hints removed", removed);
  return removed > 0 ? "instructions" : "none";
}

function stripCall(call: AnyCallInstruction): number {
  // An intrinsic takes its alignment from the call, and some assume more without one.
  const removed = stripAttributes(call, call.calledFunction?.isIntrinsic ? "align" : null);
  // With this bundle, a call that gives nothing is valid only if it is known not to return.
  if (call.type.kind === "void" && call.bundles.some(({ tag }) => tag === "clang.arc.attachedcall")) {
    call.attributes = call.attributes.with("fn", "noreturn");
  }
  return removed;
}

function stripAttributes(
  holder: IrFunction | AnyCallInstruction | AttributedValue,
  spared: "align" | null = null,
): number {
  let removed = 0;
  const strip = (set: AttributeSet): AttributeSet => {
    const kept = set.filter((item) => item.name === spared || !set.isHint(item));
    removed += set.items.length - kept.items.length;
    return kept;
  };
  const { fn, result, parameters } = holder.attributes;
  const list = new AttributeList(strip(fn), strip(result), parameters.map(strip));
  if (removed > 0) holder.attributes = list.isEmpty ? AttributeList.empty : list;
  return removed;
}

function stripMetadata(instruction: Instruction): number {
  const kept = instruction.attachments.filter(({ kind }) => !FACT_KINDS.has(kind));
  const removed = instruction.attachments.length - kept.length;
  if (removed > 0) instruction.attachments = kept;
  return removed;
}
