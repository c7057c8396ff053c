/** What a garbage collector does during a call, whatever the call's attributes, scopes and heaps say. */
import { type GcStrategy, type Instruction, type IrFunction, isCall, type Type, type Value } from "@wyrm/ir-core";
import { holdsManagedPointer, isGcRoot, isMarkedLeaf, isStatepoint, stripPointerCasts } from "@wyrm/ir-core/internal";
import type { Location } from "./location.ts";
import { objectsOf } from "./objects.ts";

export class Collector {
  private readonly strategy: GcStrategy | null;
  private readonly roots = new Set<Value>();
  private hasStatepoints = false;

  constructor(fn: IrFunction) {
    this.strategy = fn.gcStrategy;
    for (const at of fn.instructions()) {
      if (isGcRoot(at)) this.roots.add(stripPointerCasts(at.operands[0]!));
      this.hasStatepoints ||= isStatepoint(at);
    }
  }

  /** Whether a statepoint of the function may change a value of this type in memory, even an immutable one. */
  mayMove(type: Type): boolean {
    return this.hasStatepoints && this.strategy !== null && holdsManagedPointer(type, this.strategy);
  }

  /** Whether it may read and update a location: any managed pointer at a statepoint, and a root at any call. */
  mayVisit(instruction: Instruction, { pointer, access }: Location): boolean {
    if (!isCall(instruction)) return false;
    if (isStatepoint(instruction)) {
      const type = access?.opcode === "store" ? access.value.type : access?.type;
      return type !== undefined && this.mayMove(type);
    }
    if (this.roots.size === 0 || instruction.calledFunction?.isIntrinsic || isMarkedLeaf(instruction)) return false;
    return objectsOf(pointer)?.some((object) => this.roots.has(object)) ?? true;
  }
}
