import { WASI_FLAGS, wasiLinkArguments } from "@wyrm/programs/wasi";
import { behaviourOf, execute, LIMIT_BEFORE, UNOPTIMIZED } from "./programs.ts";
import type { Dialect } from "./signatures/types.ts";
import { wasiBehaviourOf } from "./wasi.ts";

/** A way to make IR of a C file: a name, the compiler and its flags. */
type FrontEnd = readonly [name: string, clang: string, ...flags: string[]];

export interface Target {
  readonly name: string;
  /** What clang needs to compile for it. */
  readonly clangFlags: readonly string[];
  readonly dialect: Dialect;
  frontEnds(seed: number): readonly FrontEnd[];
  /** A program is skipped if clang's build needs more seconds than this. */
  readonly patience: number;
  /** Links objects into the file `program`. */
  link(objects: readonly string[], program: string): Promise<unknown>;
  /** What a program prints, or how it fails. */
  run(program: string, seconds: number): Promise<string>;
}

const OPTIMIZED: FrontEnd = ["clang22-O2", "clang-22", "-O2"];

export const targets = {
  "x86-64": {
    name: "x86-64",
    clangFlags: [],
    dialect: { pointerBytes: 8, longDoubleBytes: 10, hasFloat16: true, takesAnyVariadic: true },
    frontEnds: () => [["clang14-unoptimized", "clang-14", ...UNOPTIMIZED], OPTIMIZED],
    patience: LIMIT_BEFORE,
    link: (objects, program) => execute("cc", [...objects, "-o", program]),
    run: (program, seconds) => behaviourOf([program], seconds),
  },
  wasm32: {
    name: "wasm32",
    clangFlags: WASI_FLAGS,
    dialect: { pointerBytes: 4, longDoubleBytes: 16, hasFloat16: false, takesAnyVariadic: false },
    frontEnds: (seed) => [["clang22-unoptimized", "clang-22", ...UNOPTIMIZED], ...(seed % 5 === 0 ? [OPTIMIZED] : [])],
    patience: 0.3,
    link: (objects, program) => execute("wasm-ld-22", wasiLinkArguments(objects, program)),
    run: wasiBehaviourOf,
  },
} as const satisfies Record<string, Target>;
