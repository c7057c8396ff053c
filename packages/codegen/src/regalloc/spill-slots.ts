/** Gives each spilled value a place in the spill area. Values whose lifetimes are apart share one. */
import { grown } from "../machine/arrays.ts";
import { ValueKind } from "../machine/machine-function.ts";
import { firstSlot } from "../machine/registers.ts";
import type { Workspace } from "./workspace.ts";

/** A sort key is a point times this, plus a value. */
const keyScale = 2 ** 26;

export class SpillSlots {
  /** By spilled value. */
  places = new Int32Array(256);
  /** By spilled value: the one whose slot it has. The lifetime of that one must cover both. */
  leaders = new Int32Array(256);
  private readonly workspace: Workspace;
  private byStart = new Float64Array(64);
  private byEnd = new Float64Array(64);
  /** The free places of 4, 8 and 16 bytes, at `size >> 3`. */
  private readonly free: readonly number[][] = [[], [], []];

  constructor(workspace: Workspace) {
    this.workspace = workspace;
  }

  /** Makes each spilled value its own leader. */
  reset(): void {
    const { fn, log, allocation } = this.workspace;
    this.places = grown(this.places, fn.valueCount);
    this.leaders = grown(this.leaders, fn.valueCount);
    for (const value of log.spilled) this.leaders[value] = value;
    allocation.spillBytes = 0;
    allocation.spillAlignment = 8;
  }

  assign(): void {
    const { fn, log, lifetimes, allocation } = this.workspace;
    if (log.spilled.length === 0) return;
    this.byStart = grown(this.byStart, log.spilled.length);
    this.byEnd = grown(this.byEnd, log.spilled.length);
    const { places, leaders, byStart, byEnd, free } = this;
    let count = 0;
    for (const value of log.spilled) {
      if (leaders[value] !== value) continue;
      if (fn.callsSetjmp || fn.valueKinds[value] !== ValueKind.variable)
        places[value] = this.newSlot(fn.valueSizes[value]!);
      else {
        byStart[count] = lifetimes.starts[value]! * keyScale + value;
        byEnd[count++] = lifetimes.ends[value]! * keyScale + value;
      }
    }
    if (count > 1) {
      byStart.subarray(0, count).sort();
      byEnd.subarray(0, count).sort();
    }
    for (const list of free) list.length = 0;
    for (let started = 0, ended = 0; started < count; started++) {
      const value = byStart[started]! % keyScale;
      for (const limit = (lifetimes.starts[value]! + 1) * keyScale; byEnd[ended]! < limit; ended++) {
        const dead = byEnd[ended]! % keyScale;
        free[fn.valueSizes[dead]! >> 3]!.push(places[dead]!);
      }
      const size = fn.valueSizes[value]!;
      places[value] = free[size >> 3]!.pop() ?? this.newSlot(size);
    }
    for (const value of log.spilled) places[value] = places[leaders[value]!]!;
    for (const operand of log.slotOperands)
      allocation.places[operand] = places[allocation.places[operand]! - firstSlot]!;
  }

  newSlot(size: number): number {
    const { allocation } = this.workspace;
    const offset = (allocation.spillBytes + size - 1) & -size;
    allocation.spillBytes = offset + size;
    allocation.spillAlignment = Math.max(allocation.spillAlignment, size);
    return firstSlot + offset;
  }
}
