import { type AnalysisCache, type AttributeLike, type Instruction, type IrFunction, isCall } from "@wyrm/ir-core";

/** The functions whose attributes are inferred together. */
export interface Cycle {
  /** The reachable instructions of each, in reverse post-order. */
  readonly bodies: ReadonlyMap<IrFunction, readonly Instruction[]>;
  readonly analyses: AnalysisCache;
  /** Adds an attribute, in place of any with its name. */
  add(fn: IrFunction, place: "fn" | "result" | number, item: AttributeLike): void;
}

/** The member of the cycle that an instruction calls. A bundle may do more than the callee's body shows. */
export function memberCalledBy(instruction: Instruction, { bodies }: Cycle): IrFunction | null {
  if (!isCall(instruction)) return null;
  const callee = instruction.calledFunction;
  return callee !== null && bodies.has(callee) && instruction.bundles.length === 0 ? callee : null;
}

/** Whether it is atomic in a way that orders it with other threads. */
export function isOrdered(instruction: Instruction): boolean {
  switch (instruction.opcode) {
    case "load":
    case "store":
      return instruction.ordering !== null && instruction.ordering !== "unordered";
    default:
      return instruction.opcode === "fence" || instruction.opcode === "cmpxchg" || instruction.opcode === "atomicrmw";
  }
}
