/** Calls that an intrinsic took once and no longer does, though its signature is the same. */
import { constantInt, scalarTypeOf } from "@wyrm/ir-core";
import { shapedLike } from "@wyrm/ir-core/internal";
import { type Adjustment, Emitter, moveAttributes, retarget } from "./editing.ts";

export const pointerMaskWidth: Adjustment = {
  rule: {
    id: "pointer-mask-width",
    release: 18,
    change: "The mask of `llvm.ptrmask` must be as wide as the pointer's index.",
    action: "The mask is extended with zeros or cut, as it once was implicitly.",
  },
  name: "llvm.ptrmask",
  adjust(call, { module: { dataLayout, context } }) {
    const pointer = scalarTypeOf(call.type);
    const mask = call.operands[1]!;
    if (pointer.kind !== "pointer") return false;
    const bits = dataLayout.indexBits(pointer.addressSpace);
    const type = shapedLike(mask.type, context.integerType(bits));
    // No mask can now reach the bits of a pointer above its index.
    if (type === mask.type || bits !== dataLayout.pointerBits(pointer.addressSpace)) return false;
    moveAttributes(call, [0]);
    retarget(call, "llvm.ptrmask", [call.operands[0]!, new Emitter(call).resize(mask, type)]);
    return true;
  },
};

export const assumedBundles: Adjustment = {
  rule: {
    id: "assumed-bundles",
    release: 22,
    change: "A call of `llvm.assume` has a condition or operand bundles, and no longer both.",
    action: "The condition moves to a call of its own.",
  },
  name: "llvm.assume",
  adjust(call) {
    if (call.bundles.length === 0) return false;
    const condition = call.operands[0]!;
    const always = constantInt(call.type.context.i1, 1);
    if (condition === always) return false;
    new Emitter(call).callIntrinsic("llvm.assume", [condition], call.type);
    call.setOperand(0, always);
    return true;
  },
};
