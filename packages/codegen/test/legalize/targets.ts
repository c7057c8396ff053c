import type { Target } from "../../src/low/target.ts";
import { Ty } from "../../src/low/types.ts";

/** The least that a target may offer: 32-bit pointers, one result and nothing optional. */
export const bareTarget: Target = {
  name: "bare",
  pointerType: Ty.I32,
  hasF80: false,
  hasF128: false,
  hasVectors: false,
  passesHalfAsFloat: false,
  vaList: "pointer",
  specialAddressSpaces: [],
  roundingModes: [-1, 0, -1, -1],
  supports: () => false,
  canReturn: (types) => types.length <= 1,
};
