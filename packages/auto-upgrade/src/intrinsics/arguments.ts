/** Intrinsics that gained, lost or widened an argument. */
import { type AnyCallInstruction, constantInt, type Value, zeroOf } from "@wyrm/ir-core";
import { findIntrinsic } from "@wyrm/ir-core/internal";
import { Emitter, loseLikeLlvm, moveAttributes, type Rewrite, retarget, takes, withoutArgument } from "./editing.ts";

/** The first group of the match names the intrinsic. */
function appending(more: (call: AnyCallInstruction) => Value[]): Rewrite["rewrite"] {
  return (call, upgrade, [, name]) => {
    loseLikeLlvm(upgrade, call);
    retarget(call, `llvm.${name}`, [...call.arguments, ...more(call)]);
  };
}

function falseFor(call: AnyCallInstruction): Value {
  return zeroOf(call.type.context.i1);
}

/** Extends each integer argument whose parameter is now `i64`. */
const widening: Rewrite["rewrite"] = (call, _, [, suffix]) => {
  const { name, parameters } = findIntrinsic(`llvm.${suffix}`)!;
  const emitter = new Emitter(call);
  const values = call.arguments.map((value, i) => {
    const pattern = parameters[i];
    return pattern?.kind === "fixed" && pattern.name === "i64" ? emitter.resize(value, value.type.context.i64) : value;
  });
  retarget(call, name, values);
};

export const argumentChanges: readonly Rewrite[] = [
  {
    rule: {
      id: "prefetch-cache",
      release: 3.0,
      change: "`llvm.prefetch` gained an argument that chooses the data or the instruction cache.",
      action: "Old calls prefetch data.",
    },
    names: /^(prefetch)$/,
    isOld: takes(3),
    rewrite: appending((call) => [constantInt(call.type.context.i32, 1)]),
  },
  {
    rule: {
      id: "count-zeros",
      release: 3.1,
      change: "`llvm.ctlz` and `llvm.cttz` gained a flag that makes the result for zero undefined.",
      action: "Old calls pass `false`, so zero still gives the width.",
    },
    names: /^(ctlz|cttz)(\.|$)/,
    isOld: takes(1),
    rewrite: appending((call) => [falseFor(call)]),
  },
  {
    rule: {
      id: "stack-map-ids",
      release: 3.5,
      change: "The id of `llvm.experimental.stackmap` and `patchpoint` became an `i64`.",
      action: "The id is extended with zeros.",
    },
    names: /^(experimental\.(?:stackmap|patchpoint(?:\.void)?))(\.i64)?$/,
    isOld: ({ parameters, context }) => parameters[0] === context.i32,
    rewrite: widening,
  },
  {
    rule: {
      id: "object-size-flags",
      release: 9,
      change: "`llvm.objectsize` gained a flag for null pointers in release 5, and one for evaluation at run time.",
      action: "Old calls pass `false` for what they lack.",
    },
    names: /^(objectsize)(\.|$)/,
    isOld: takes(2, 3),
    rewrite: appending((call) => Array(4 - call.argumentCount).fill(falseFor(call))),
  },
  {
    rule: {
      id: "constrained-rounding",
      release: 10,
      change: "The constrained `ceil`, `floor`, `round`, `trunc`, `maxnum` and `minnum` lost their rounding mode.",
      action: "The argument goes. It had no effect on these operations.",
    },
    names: /^(experimental\.constrained\.(?:ceil|floor|round|trunc|maxnum|minnum))(\.|$)/,
    isOld: ({ parameters }) => parameters.at(-2)?.kind === "metadata",
    rewrite: (call, _, [, name]) => {
      retarget(call, `llvm.${name}`, withoutArgument(call, call.argumentCount - 2));
    },
  },
  {
    rule: {
      id: "column-major-matrices",
      release: 11,
      change: "`llvm.matrix.columnwise.load` and `store` became `column.major`, and gained a volatile flag.",
      action: "Calls take the new name and are not volatile.",
    },
    names: /^matrix\.columnwise\.(load|store)(\.|$)/,
    isOld: takes(4, 5),
    isUnknownToLlvm: true,
    rewrite: (call, _, [, access]) => {
      const values = call.arguments;
      values.splice(-2, 0, falseFor(call));
      moveAttributes(call, access === "load" ? [0, 1] : [0, 1, 2]);
      retarget(call, `llvm.matrix.column.major.${access}`, values);
    },
  },
  {
    rule: {
      id: "annotation-arguments",
      release: 12,
      change: "`llvm.var.annotation` and `llvm.ptr.annotation` gained a pointer to the annotation's arguments.",
      action: "Old calls pass `null`.",
    },
    names: /^((?:var|ptr)\.annotation)(\.|$)/,
    isOld: takes(4),
    rewrite: appending((call) => [zeroOf(call.operands[1]!.type)]),
  },
  {
    rule: {
      id: "xray-event-sizes",
      release: 17,
      change: "The integers of `llvm.xray.customevent` and `typedevent` became `i64`.",
      action: "They are extended with zeros.",
    },
    names: /^(xray\.(?:custom|typed)event)$/,
    isOld: ({ parameters, context }) => parameters.at(-1) === context.i32,
    rewrite: widening,
  },
];
