import { execute, UNOPTIMIZED } from "./programs.ts";

export interface Target {
  readonly name: string;
  /** What clang needs to compile for it. */
  readonly clangFlags: readonly string[];
  /** The ways to make IR of a C file: a name, the compiler and its flags. */
  readonly frontEnds: readonly (readonly [name: string, clang: string, ...flags: string[]])[];
  /** Links objects into the file `program`, and gives the command that runs it. */
  link(objects: readonly string[], program: string): Promise<string[]>;
}

export const targets = {
  "x86-64": {
    name: "x86-64",
    clangFlags: [],
    frontEnds: [
      ["clang14-unoptimized", "clang-14", ...UNOPTIMIZED],
      ["clang22-O2", "clang-22", "-O2"],
    ],
    async link(objects, program) {
      await execute("cc", [...objects, "-o", program]);
      return [program];
    },
  },
} as const satisfies Record<string, Target>;
