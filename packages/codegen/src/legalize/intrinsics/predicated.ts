/** The `vp.*` intrinsics for which the mask and the length matter: those that trap, touch memory or join lanes. */
import { poisonOf, type Value } from "@wyrm/ir-core";
import { divide } from "../division.ts";
import type { Int } from "../int.ts";
import { fromLanes, operandLanes } from "../lanes.ts";
import type { Lowering } from "../lowering.ts";
import { type Expansion, type Expansions, forAll } from "./expansion.ts";
import { type Addressing, consecutive, loadLanes, scattered, storeLanes } from "./masked.ts";
import { fold, reductionForms } from "./vectors.ts";

function enabledLanes(cx: Lowering, mask: Value, length: Value): Int[] {
  const limit = cx.int(length);
  return operandLanes<Int>(cx, mask).map((isOn, i) => isOn.and(limit.like(i).isBelow(limit)));
}

function load(addressing: Addressing): Expansion {
  return (cx, { type }, pointer, mask, length) => {
    const enabled = enabledLanes(cx, mask, length);
    return loadLanes(cx, poisonOf(type), addressing(cx, pointer, type, enabled), enabled);
  };
}

function store(addressing: Addressing): Expansion {
  return (cx, _, vector, pointer, mask, length) => {
    const enabled = enabledLanes(cx, mask, length);
    return storeLanes(cx, vector, addressing(cx, pointer, vector.type, enabled), enabled);
  };
}

const REDUCTIONS = "add and fadd fmax fmaximum fmin fminimum fmul mul or smax smin umax umin xor";

export const predicatedIntrinsics: Expansions = {
  "vp.load": load(consecutive),
  "vp.gather": load(scattered),
  "vp.store": store(consecutive),
  "vp.scatter": store(scattered),
  ...forAll("vp.select vp.merge", () => (cx, { type }, mask, ifTrue, ifFalse, length) => {
    const [x, y] = [operandLanes(cx, ifTrue), operandLanes(cx, ifFalse)];
    return fromLanes(
      cx,
      cx.shapes.of(type),
      enabledLanes(cx, mask, length).map((isOn, i) => isOn.pick(x[i]!, y[i]!)),
    );
  }),
  ...forAll("vp.sdiv vp.udiv vp.srem vp.urem", (name) => (cx, { type }, left, right, mask, length) => {
    const division = { isSigned: name.startsWith("vp.s"), wantsRemainder: name.endsWith("rem") };
    const [x, y] = [operandLanes<Int>(cx, left), operandLanes<Int>(cx, right)];
    const lanes = enabledLanes(cx, mask, length).map((isOn, i) =>
      divide(x[i]!, isOn.pick(y[i]!, y[i]!.like(1)), division),
    );
    return fromLanes(cx, cx.shapes.of(type), lanes);
  }),
  ...forAll(REDUCTIONS.replace(/\w+/g, "vp.reduce.$&"), (name) => (cx, call, start, vector, mask, length) => {
    const forms = reductionForms(name.slice("vp.reduce.".length), call);
    const enabled = enabledLanes(cx, mask, length);
    return operandLanes(cx, vector).reduce(
      (sum, lane, i) => enabled[i]!.pick(fold([sum, lane], forms), sum),
      operandLanes(cx, start)[0]!,
    ).parts;
  }),
};
