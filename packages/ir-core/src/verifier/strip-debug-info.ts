import type { IrFunction } from "../function.ts";
import { rawInstruction } from "../instructions/instruction.ts";
import { NO_RECORDS } from "../instructions/instruction-core.ts";
import type { Instruction } from "../instructions/instruction-types.ts";
import { isNode, type Metadata, type MetadataNode, type MetadataTuple } from "../metadata/nodes.ts";
import type { Module } from "../module.ts";

/** The attachments of an instruction that are debug info or point into it. */
const DEBUG_ATTACHMENTS = ["dbg", "heapallocsite", "DIAssignID"];

/**
 * Removes debug info as LLVM does: compile units, `!dbg` attachments, debug records and the locations in loop
 * metadata. Module flags stay, and so does a node that other named metadata holds. True if anything was removed.
 */
export function stripDebugInfo(module: Module): boolean {
  let hasChanged = false;
  for (const name of module.namedMetadata.keys()) {
    // Coverage data is of no use without the debug info that it refers to.
    if (name.startsWith("llvm.dbg.") || name === "llvm.gcov") hasChanged = module.namedMetadata.delete(name);
  }
  for (const global of module.globals) {
    if (global.getMetadata("dbg") === null) continue;
    global.setMetadata("dbg", null);
    hasChanged = true;
  }
  const hints = new Map<MetadataNode, MetadataNode | null>();
  for (const fn of module.functions) if (stripBody(fn, hints)) hasChanged = true;
  return hasChanged;
}

function stripBody(fn: IrFunction, hints: Map<MetadataNode, MetadataNode | null>): boolean {
  let hasChanged = false;
  const loops: MetadataNode[] = [];
  for (const instruction of fn.instructions()) {
    const raw = rawInstruction(instruction);
    if (raw.debugRecords.length > 0) {
      raw.debugRecords = NO_RECORDS;
      hasChanged = true;
    }
    if (isDebugCall(instruction)) {
      raw.unlink();
      hasChanged = true;
    }
    if (raw.extras === null) continue;
    for (const kind of DEBUG_ATTACHMENTS) {
      if (raw.getMetadata(kind) === null) continue;
      raw.setMetadata(kind, null);
      hasChanged = true;
    }
    const loop = raw.getMetadata("llvm.loop");
    if (loop?.kind !== "tuple" || withoutLocations(loop, hints) === loop) continue;
    raw.setMetadata("llvm.loop", hints.get(loop) ?? null);
    loops.push(loop);
    hasChanged = true;
  }
  // A loop that two functions share becomes two loops, as in LLVM.
  for (const loop of loops) hints.delete(loop);
  return hasChanged;
}

/** Whether it is a legacy call such as that of `llvm.dbg.value`. */
function isDebugCall(instruction: Instruction): boolean {
  if (instruction.opcode !== "call" || instruction.type.kind !== "void") return false;
  const { callee } = instruction;
  return callee.kind === "function" && callee.name.startsWith("llvm.dbg.");
}

/** `root` without the locations under it, or null if it held nothing else. `results` keeps the answer for each tuple. */
function withoutLocations(root: MetadataTuple, results: Map<MetadataNode, MetadataNode | null>): MetadataNode | null {
  const stack: { tuple: MetadataTuple; next: number }[] = [];
  const enter = (element: Metadata | null | undefined): void => {
    if (!isNode(element, "tuple") || results.has(element)) return;
    results.set(element, element);
    stack.push({ tuple: element, next: 0 });
  };
  for (enter(root); stack.length > 0; ) {
    const top = stack.at(-1)!;
    if (top.next < top.tuple.elements.length) enter(top.tuple.elements[top.next++]);
    else results.set(top.tuple, rebuilt(stack.pop()!.tuple, results));
  }
  return results.get(root) ?? null;
}

function rebuilt(tuple: MetadataTuple, results: ReadonlyMap<MetadataNode, MetadataNode | null>): MetadataNode | null {
  const kept = tuple.elements.flatMap((element): (Metadata | null)[] => {
    if (!isNode(element)) return [element];
    const result = element.kind === "DILocation" ? null : results.get(element);
    return result === null ? [] : [result ?? element];
  });
  if (kept.length === tuple.elements.length && kept.every((element, i) => element === tuple.elements[i])) return tuple;
  if (kept.every((element) => element === tuple)) return null;
  const copy = tuple.module.tuple(kept, tuple.isDistinct);
  if (!tuple.isDistinct) return copy;
  copy.sourceOffset = tuple.sourceOffset;
  kept.forEach((element, index) => {
    if (element === tuple) copy.setElement(index, copy);
  });
  return copy;
}
