/** `llvm.experimental.constrained.*`, whose floating-point exceptions a program can see. */
import { floatPredicates } from "@wyrm/ir-core/internal";
import { FloatCondition, IntCondition, Op } from "../../low/opcodes.ts";
import { Ty } from "../../low/types.ts";
import { Int } from "../int.ts";
import { mapLanes } from "../lanes.ts";
import { formats, Real } from "../real.ts";
import { type Expansion, type Expansions, forAll } from "./expansion.ts";

const FLOAT_ONE = 0x3f800000;

/** The operation, kept in its place even if nothing uses it, since it reads and sets the processor's state. */
export function constrained(expand: Expansion): Expansion {
  return (cx, call, ...operands) => {
    const parts = cx.simd.laneByLane(() => expand(cx, call, ...operands));
    for (const part of parts) cx.b.emit(Op.Keep, Ty.Void, part);
    return parts;
  };
}

/** Low IR compares quietly, so this divides 0 by 0 if there is a NaN, and otherwise 1 by 1. */
function signalIfUnordered(x: Real, y: Real): void {
  const number = Real.fromBits(formats.float, x.compare(FloatCondition.Ord, y).resize(32).mul(FLOAT_ONE));
  x.b.emit(Op.Keep, Ty.Void, number.arithmetic(Op.FDiv, number).value);
}

function comparison(name: string): Expansion {
  return (cx, { type }, first, second, predicate) => {
    const condition = floatPredicates.findIndex((each) => predicate.kind === "metadata" && predicate.content === each);
    return mapLanes(cx, type, [first, second], (x: Real, y: Real) => {
      if (name === "fcmps") signalIfUnordered(x, y);
      // The second test hides the first from users that would repeat it with other instructions.
      return Int.truth(cx.b, cx.b.compareWith(IntCondition.Ne, x.compare(condition, y).value, 0));
    });
  };
}

/** Those whose ordinary expansions raise other exceptions. */
export const strictIntrinsics: Expansions = {
  ...forAll("fcmp fcmps", comparison),
  ...forAll(
    "minnum maxnum",
    (name) =>
      (cx, { type }, first, second) =>
        mapLanes(cx, type, [first, second], (x: Real, y: Real) => x.callLibrary(`f${name.slice(0, 3)}`, y)),
  ),
};
