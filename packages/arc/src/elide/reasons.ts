/** Why an operation stays, for remarks. */
import { type Instruction, type IrFunction, isCall } from "@wyrm/ir-core";
import { instructionText, laterText } from "../ownership/wording.ts";
import type { Obstacle } from "./pairs/plan.ts";

/** What stopped E3: the allowance, the lack of a guard, or an instruction that may empty a slot. */
export type Refusal = "too long" | "unguarded" | Instruction;

export class Reasons {
  /** By function and source offset, which outlast the change to plain operations. */
  private readonly refusals = new Map<IrFunction, Map<number, () => string>>();

  note(operations: readonly Instruction[], refusal: Refusal): void {
    const writer = typeof refusal === "string" ? null : laterText(refusal);
    const text = (): string => {
      if (writer !== null) return `${writer()} may empty a field that the copy was read through`;
      return refusal === "unguarded"
        ? "nothing else holds the object for as long as the copy"
        : "the copy is held for too long to follow";
    };
    for (const { function: fn, sourceOffset } of operations) {
      if (sourceOffset >= 0) this.refusals.set(fn!, (this.refusals.get(fn!) ?? new Map()).set(sourceOffset, text));
    }
  }

  /** `obstacle` is what E1 met, if the operation has a partner at all. */
  explain(operation: Instruction, isAcquire: boolean, obstacle: Obstacle | null): string {
    const unpaired = isAcquire
      ? "its unit is stored, returned or passed on, and not released here"
      : "it gives up a unit that was not acquired here, which may be the last";
    const refusal = this.refusals.get(operation.function!)?.get(operation.sourceOffset);
    const reasons = [obstacle === null ? (refusal ? null : unpaired) : obstacleText(obstacle), refusal?.()];
    return reasons.filter(Boolean).join("; ");
  }
}

function obstacleText({ kind, at }: Obstacle): string {
  const text = instructionText(at);
  switch (kind) {
    case "barrier":
      return `${text} may lower the count or synchronise before the release`;
    case "exit":
      return isCall(at) ? `${text} may leave the function with the unit held` : `its unit is still held at ${text}`;
    case "join":
      return `after ${text} it meets a path that holds fewer units`;
    case "crowd":
      return `too many acquires are waiting for their releases at ${text}`;
  }
}
