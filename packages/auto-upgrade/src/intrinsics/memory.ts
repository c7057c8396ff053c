/** Intrinsics that copy, fill, load or store memory. */
import { type AnyCallInstruction, attribute, constantInt, type Type, zeroOf } from "@wyrm/ir-core";
import { invalid } from "@wyrm/ir-core/internal";
import type { Upgrade } from "../rule.ts";
import {
  constantArgument,
  Emitter,
  loseLikeLlvm,
  misfit,
  type Rewrite,
  retarget,
  takes,
  withoutArgument,
} from "./editing.ts";

/** Sets or, with 0, removes the `align` of an argument. */
function setAlignment(call: AnyCallInstruction, index: number, bytes: number): void {
  const others = call.attributes.parameter(index).without("align");
  call.attributes = call.attributes.withSet(index, bytes === 0 ? others : others.with(attribute("align", bytes)));
}

function upgradeTransfer(call: AnyCallInstruction, upgrade: Upgrade, [, name]: RegExpExecArray): void {
  const stated = Number(BigInt.asIntN(32, constantArgument(call, 3, "alignment").signed));
  // Early releases took any number, and a multiple of that is a multiple of its lowest set bit.
  const bytes = (stated & -stated) >>> 0;
  loseLikeLlvm(upgrade, call, ["metadata", "tail"]);
  const values = withoutArgument(call, 3);
  if (values.length === 3) values.push(zeroOf(call.type.context.i1));
  retarget(call, `llvm.${name}`, values);
  setAlignment(call, 0, bytes);
  if (name !== "memset") setAlignment(call, 1, bytes);
}

function upgradeAtomicCopy(call: AnyCallInstruction): void {
  const values = call.arguments;
  const count = values[2]!;
  if (count.type.kind !== "integer") throw misfit(call);
  const size = constantInt(count.type, constantArgument(call, 3, "element size").unsigned);
  values[2] = new Emitter(call).emit("mul", count.type, [count, size]);
  retarget(call, "llvm.memcpy.element.unordered.atomic", values);
}

function upgradeMaskedAccess(call: AnyCallInstruction, upgrade: Upgrade, [, access]: RegExpExecArray): void {
  const pointerAt = access === "load" || access === "gather" ? 0 : 1;
  const data: Type = pointerAt === 0 ? call.type : call.operands[0]!.type;
  if (data.kind !== "vector") throw misfit(call);
  const accessed = access === "load" || access === "store" ? data : data.element;
  const stated = Number(constantArgument(call, pointerAt + 1, "alignment").unsigned);
  if (stated !== 0 && !Number.isInteger(Math.log2(stated))) {
    throw invalid(`the alignment of a masked ${access} must be a power of two, not ${stated}`);
  }
  loseLikeLlvm(upgrade, call, ["attributes", "flags"]);
  retarget(call, `llvm.masked.${access}`, withoutArgument(call, pointerAt + 1));
  setAlignment(call, pointerAt, stated || upgrade.module.dataLayout.abiAlign(accessed));
}

export const memoryChanges: readonly Rewrite[] = [
  {
    rule: {
      id: "atomic-copy-bytes",
      release: 5,
      change: "`llvm.memcpy.element.atomic` became `element.unordered.atomic`, which counts bytes and not elements.",
      action: "The count is multiplied by the element size.",
    },
    names: /^memcpy\.element\.atomic(\.|$)/,
    isOld: takes(4),
    isUnknownToLlvm: true,
    rewrite: upgradeAtomicCopy,
  },
  {
    rule: {
      id: "memory-transfer-alignment",
      release: 7,
      change: "`llvm.memcpy`, `llvm.memmove` and `llvm.memset` lost their alignment argument.",
      action:
        "It becomes `align` on the pointers, unless it is 0. Calls from before 2.8, which lack the flag, are not volatile.",
    },
    names: /^(memcpy|memmove|memset)(\.[pi]\d|$)/,
    isOld: ({ parameters, context }) => parameters[3] === context.i32 && parameters.length <= 5,
    rewrite: upgradeTransfer,
  },
  {
    rule: {
      id: "masked-alignment",
      release: 22,
      change: "`llvm.masked.load`, `store`, `gather` and `scatter` lost their alignment argument.",
      action: "It becomes `align` on the pointer. For 0 that is the ABI alignment of what is accessed.",
    },
    names: /^masked\.(load|store|gather|scatter)(\.|$)/,
    isOld: takes(4),
    rewrite: upgradeMaskedAccess,
  },
];
