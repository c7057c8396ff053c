import type { Module } from "@wyrm/ir-core";
import { linkerNameOf } from "../data/linker-names.ts";
import { Op } from "../low/opcodes.ts";
import type { Target } from "../low/target.ts";
import { Ty } from "../low/types.ts";
import { asksForImport } from "./external-names.ts";
import { MAX_TABLE_LENGTH } from "./function/limits.ts";
import { screenerFor } from "./function/refusals.ts";

const ON_WORDS = new Set([Op.RotateLeft, Op.RotateRight, Op.Clz, Op.Ctz, Op.Popcount]);
const ON_FLOATS = new Set([
  ...[Op.Select, Op.UToF, Op.FToU, Op.FCopySign],
  ...[Op.FSqrt, Op.FFloor, Op.FCeil, Op.FTrunc, Op.FNearest],
]);
const ON_MEMORY = new Set([Op.MemoryCopy, Op.MemoryFill, Op.MemorySize, Op.MemoryGrow]);

/** The built-in runtime reads the rest of these functions' arguments from a buffer. */
const NAMED_COUNTS = new Map(Object.entries({ printf: 1, dprintf: 2, sprintf: 2, snprintf: 3 }));

/** What the code will be linked with. */
export interface Surroundings {
  /** If not, it is an object, and has a C library and compiler-rt. */
  readonly standsAlone: boolean;
  /** The functions that the host will give a stand-alone module, in place of the built-in runtime's. */
  readonly supplied: ReadonlySet<string>;
}

export const IN_OBJECT: Surroundings = { standsAlone: false, supplied: new Set() };

/**
 * WebAssembly without SIMD or multiple results, as the legaliser sees it. A 64-bit pointer keeps all its bits in an
 * `i64`, and is cut down only where it is used as an address.
 */
export function targetFor(module: Module, { standsAlone, supplied }: Surroundings): Target {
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
    lacksWideDivision: standsAlone,
    clampedTableLength: MAX_TABLE_LENGTH,
    namedCountOf(fn) {
      const name = linkerNameOf(fn.name);
      return standsAlone && !supplied.has(name) && !asksForImport(fn) ? NAMED_COUNTS.get(name) : undefined;
    },
    screen: screenerFor(module, standsAlone),
  };
}
