import { IrError } from "@wyrm/ir-core";
import type { MachineFunction } from "../../machine/machine-function.ts";
import { classOfRegister, encodingOf, isRegister, type RegisterFile, slotOffset } from "../../machine/registers.ts";
import type { Allocation } from "../allocation.ts";

export interface Subject {
  readonly fn: MachineFunction;
  readonly registers: RegisterFile;
  readonly allocation: Allocation;
  /** Those that can be reached, nearest the entry first. */
  readonly blocks: readonly number[];
}

export function fault(problem: string): IrError {
  return new IrError("internal", null, `bad register allocation: ${problem}`);
}

export function nameOfPlace(place: number): string {
  return isRegister(place) ? `${"rf"[classOfRegister(place)]}${encodingOf(place)}` : `[${slotOffset(place)}]`;
}

/** `masks` has one for each class, from `start` on. */
export function isAmong(masks: ArrayLike<number>, place: number, start = 0): boolean {
  return isRegister(place) && ((masks[start + classOfRegister(place)]! >>> encodingOf(place)) & 1) === 1;
}
