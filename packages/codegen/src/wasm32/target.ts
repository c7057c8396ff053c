import type { Module } from "@wyrm/ir-core";
import { Op } from "../low/opcodes.ts";
import type { Target } from "../low/target.ts";
import { Ty } from "../low/types.ts";
import { MAX_TABLE_LENGTH } from "./function/limits.ts";
import { screenerFor } from "./function/refusals.ts";

const ON_WORDS = new Set([Op.RotateLeft, Op.RotateRight, Op.Clz, Op.Ctz, Op.Popcount]);
const ON_FLOATS = new Set([
  ...[Op.Select, Op.UToF, Op.FToU, Op.FCopySign],
  ...[Op.FSqrt, Op.FFloor, Op.FCeil, Op.FTrunc, Op.FNearest],
]);
const ON_MEMORY = new Set([Op.MemoryCopy, Op.MemoryFill, Op.MemorySize, Op.MemoryGrow]);

/**
 * WebAssembly without SIMD or multiple results, as the legaliser sees it. A 64-bit pointer keeps all its bits in an
 * `i64`, and is cut down only where it is used as an address.
 */
export function targetFor(module: Module, hasCompilerRuntime = false): Target {
  return {
    name: "wasm32",
    pointerType: module.dataLayout.pointerBits() === 64 ? Ty.I64 : Ty.I32,
    hasF80: false,
    hasF128: false,
    hasVectors: false,
    passesHalfAsFloat: false,
    vaList: "pointer",
    // WebAssembly's globals and references, and x86's segments and mixed pointer sizes.
    specialAddressSpaces: [
      ...(module.targetTriple.startsWith("wasm") ? [1, 10, 20] : []),
      256,
      257,
      258,
      270,
      271,
      272,
    ],
    roundingModes: [-1, 0, -1, -1],
    supports(op, type) {
      if (type === Ty.I32 || type === Ty.I64) return ON_WORDS.has(op);
      if (type === Ty.F32 || type === Ty.F64) return ON_FLOATS.has(op);
      return type === Ty.Void && ON_MEMORY.has(op);
    },
    canReturn: (types) => types.length <= 1,
    hasTypedCalls: true,
    lacksExceptions: true,
    isSingleThreaded: true,
    reducesDivisions: true,
    lacksWideDivision: !hasCompilerRuntime,
    clampedTableLength: MAX_TABLE_LENGTH,
    screen: screenerFor(module, !hasCompilerRuntime),
  };
}
