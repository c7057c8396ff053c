/** `llvm.gcroot` under a strategy that has a frame table, and the checks of any function that names a strategy. */
import { type AllocaInstruction, IrError, type IrFunction } from "@wyrm/ir-core";
import { gcFaultsIn, isGcRoot, quoteString, stripPointerCasts } from "@wyrm/ir-core/internal";
import { Int } from "./int.ts";
import type { Lowering } from "./lowering.ts";
import { fillMemory } from "./memory.ts";
import { unsupported } from "./unsupported.ts";

/** Gives each root a slot that holds null before anything can collect. */
export function enterCollectedFunction(cx: Lowering, fn: IrFunction): void {
  const { b } = cx;
  const strategy = fn.gcStrategy ?? unsupported(`the unregistered GC strategy ${quoteString(fn.gc)}`);
  const [fault, ...others] = gcFaultsIn(fn);
  if (fault !== undefined) throw new IrError("invalid", fault.at, fault.problem, others);
  for (const mark of fn.instructions()) {
    if (!isGcRoot(mark)) continue;
    if (strategy.useStatepoints) unsupported("llvm.gcroot under a strategy that uses statepoints");
    if (!strategy.usesMetadata) unsupported("llvm.gcroot before shadow-stack-gc-lowering");
    const root = stripPointerCasts(mark.operands[0]!) as AllocaInstruction;
    if (cx.roots.has(root)) continue;
    if (root.count.kind !== "int") unsupported("a root of variable size");
    const size = cx.shapes.sizeOf(root.allocatedType) * Number(root.count.unsigned);
    const slot = b.slot(size, Math.max(root.align, 8));
    const transfer = { mayOverlap: false, mayCall: false, unit: 1, access: 0 };
    fillMemory(cx, slot, Int.constant(b, 8, 0), Int.constant(b, 64, size), transfer);
    b.fn.rootSlots.push(b.fn.imm2[slot]!);
    cx.roots.set(root, slot);
  }
}
