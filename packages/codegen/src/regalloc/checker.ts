/**
 * Checks an allocation against the machine function alone. It shares no analysis with the allocators, and also catches a
 * target whose machine IR is not in SSA form.
 */
import type { MachineFunction } from "../machine/machine-function.ts";
import type { RegisterFile } from "../machine/registers.ts";
import type { Allocation } from "./allocation.ts";
import { checkLayout } from "./checking/layout.ts";
import { checkPlaces } from "./checking/places.ts";
import { ValueTracer } from "./checking/value-tracer.ts";

/** Throws an internal `IrError` at the first fault. */
export function checkAllocation(fn: MachineFunction, registers: RegisterFile, allocation: Allocation): void {
  const reachable = new Set([0]);
  for (const block of reachable) {
    for (let edge = fn.edgeStarts[block]!; edge < fn.edgeEnds[block]!; edge++) reachable.add(fn.edgeTargets[edge]!);
  }
  const subject = { fn, registers, allocation, blocks: [...reachable] };
  checkLayout(subject);
  checkPlaces(subject);
  new ValueTracer(subject).run();
}
