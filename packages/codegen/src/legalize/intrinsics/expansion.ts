import type { AttributeList, Flag, Type, Value } from "@wyrm/ir-core";
import type { Parts } from "../builder.ts";
import { mapLanes } from "../lanes.ts";
import type { Lowering } from "../lowering.ts";
import type { Forms } from "../operations.ts";

/** What an expansion may ask of the call. */
export interface IntrinsicCall {
  readonly type: Type;
  readonly attributes: AttributeList;
  hasFlag(flag: Flag): boolean;
}

/** Emits the code of an intrinsic and gives its result. It names as many of the arguments as it needs. */
export type Expansion = (cx: Lowering, call: IntrinsicCall, ...operands: Value[]) => Parts;

/** By name, without `llvm.` and the types. */
export type Expansions = Record<string, Expansion>;

export const NOTHING: Parts = [];

/** The same expansion for several names, which are separated by spaces. */
export function forAll(names: string, expansionOf: (name: string) => Expansion): Expansions {
  return Object.fromEntries(names.split(" ").map((name) => [name, expansionOf(name)]));
}

export function laneWise(...forms: Forms): Expansion {
  return (cx, { type }, ...operands) => mapLanes(cx, type, operands, ...forms);
}

/** The value of an `immarg`. */
export function immediateOf(operand: Value): number {
  return operand.kind === "int" ? Number(operand.unsigned) : 0;
}
