/** The programs that are checked, each as clang 22 optimises it with and without debug info. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { backEnd, csmithPrograms } from "@wyrm/difftest/back-end";
import { targets } from "@wyrm/difftest/targets";
import { clangIr, inputsOf, librariesOf, variants } from "@wyrm/programs/inputs";

export interface Program {
  /** Files of IR, each the whole program. No two programs have a file of the same name. */
  readonly modules: readonly string[];
  /** What `cc` needs beside the object. */
  readonly libraries: readonly string[];
  /** What it prints, trimmed. It must also return 0. */
  readonly expected: string;
}

const csmith = backEnd(
  {
    ...targets["x86-64"],
    name: "retarget",
    frontEnds: () => [
      ["O2", "clang-22", "-O2", "-g0"],
      ["O2-g", "clang-22", "-O2", "-g"],
    ],
  },
  csmithPrograms,
);

/** Null for one that does not end well. */
export async function randomProgram(seed: number, work: string): Promise<Program | null> {
  const program = await csmith.generate(seed, work);
  return program && { ...program, libraries: [] };
}

/** The C and C++ programs of `tools/programs` whose names, such as `json-O2-g`, match. */
export function realPrograms(pattern: RegExp): Program[] {
  return variants
    .filter(({ name, language, level }) => language !== "rs" && level === "2" && pattern.test(name))
    .map((variant) => ({
      modules: [clangIr(variant, 22)],
      libraries: librariesOf(variant),
      expected: readFileSync(join(inputsOf(variant), "expected.txt"), "utf8").trim(),
    }));
}
