/** Vector intrinsics whose arguments changed their meaning. */
import { type AnyCallInstruction, constantFloat, constantInt } from "@wyrm/ir-core";
import { FAST_MATH_BITS, rawInstruction } from "@wyrm/ir-core/internal";
import type { Upgrade } from "../rule.ts";
import { constantArgument, loseLikeLlvm, misfit, type Rewrite, retarget, takes } from "./editing.ts";

function upgradeOrderedReduction(call: AnyCallInstruction, _: Upgrade, [, operation]: RegExpExecArray): void {
  const values = call.arguments;
  if (call.type.kind !== "float") throw misfit(call);
  if ((rawInstruction(call).flagBits & FAST_MATH_BITS) === FAST_MATH_BITS) {
    values[0] = constantFloat(call.type, operation === "fadd" ? -0 : 1);
  }
  retarget(call, `llvm.vector.reduce.${operation}`, values);
}

function upgradeSplice(call: AnyCallInstruction, upgrade: Upgrade): void {
  const { type, signed } = constantArgument(call, 2, "offset");
  const offset = constantInt(type, signed < 0 ? -signed : signed);
  retarget(call, `llvm.vector.splice.${signed < 0 ? "right" : "left"}`, [...call.arguments.slice(0, 2), offset]);
  loseLikeLlvm(upgrade, call);
  if (upgrade.likeLlvm) call.name = "";
}

export const vectorChanges: readonly Rewrite[] = [
  {
    rule: {
      id: "reduction-start",
      release: 9,
      change: "The `fadd` and `fmul` reductions began to use their start value even when they are `fast`.",
      action: "Calls become `llvm.vector.reduce.*`, and `fast` ones start from the identity.",
    },
    names: /^experimental\.vector\.reduce\.(fadd|fmul)(\.|$)/,
    isOld: takes(2),
    isUnknownToLlvm: true,
    rewrite: upgradeOrderedReduction,
  },
  {
    rule: {
      id: "vector-splice",
      release: 22,
      change: "`llvm.vector.splice`, once `experimental`, was split into `splice.left` and `splice.right`.",
      action: "The sign of the offset chooses between them.",
    },
    names: /^(experimental\.)?vector\.splice(?!\.left|\.right)(\.|$)/,
    isOld: takes(3),
    rewrite: upgradeSplice,
  },
];
