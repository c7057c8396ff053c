import { Op } from "../low/opcodes.ts";
import type { Target } from "../low/target.ts";
import { isVector, Ty } from "../low/types.ts";
import { canReturn } from "./abi.ts";
import { hasScalarRule } from "./select/select-function.ts";
import { vectorRuleFor } from "./select/vectors.ts";

/** Baseline x86-64, as the legaliser sees it. It supports what instruction selection has a rule for. */
export const target: Target = {
  name: "x86-64",
  pointerType: Ty.I64,
  hasF80: true,
  hasF128: true,
  hasVectors: true,
  passesHalfAsFloat: true,
  vaList: "x86-64",
  // Relative to gs, fs and ss, and the three of Microsoft's mixed pointer sizes.
  specialAddressSpaces: [256, 257, 258, 270, 271, 272],
  roundingModes: [0xc00, 0, 0x800, 0x400],
  supports(op, type) {
    if (op === Op.Select) return true;
    if (isVector(type)) return vectorRuleFor(op, type) !== null;
    if (type === Ty.F80) return op === Op.FSqrt;
    return type !== Ty.F128 && hasScalarRule(op);
  },
  canReturn,
};
