/** Tests `wyrm opt` with LLVM as the back end, and finds the step that changed what a program does. */
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import type { Failure, Subject } from "./difftest.ts";
import { behaviourOf, csmith, endedWell, execute, LIMIT_AFTER, LIMIT_BEFORE, UNOPTIMIZED } from "./programs.ts";
import { type Result, wyrm } from "./wyrm.ts";

interface Program {
  readonly seed: number;
  /** Its unoptimised IR. */
  readonly file: string;
  readonly expected: string;
}

const interpret = (file: string, seconds: number): Promise<string> => behaviourOf(["lli-22", "-O0", file], seconds);
const optimize = (args: readonly string[]): Promise<Result[]> => wyrm("opt", ["-S", ...args]);

/** `flags` choose the pipeline. */
export const optimizer = (flags: readonly string[]): Subject<Program> => ({
  async generate(seed, work) {
    const file = join(work, `${seed}.ll`);
    await execute("clang-22", [...(await csmith(seed, work)), ...UNOPTIMIZED, "-S", "-emit-llvm", "-o", file]);
    const expected = await interpret(file, LIMIT_BEFORE);
    return endedWell(expected) ? { seed, file, expected } : null;
  },

  async failuresAmong(programs, { jobs, folder, work, limit }) {
    const files = programs.map(({ file }) => file);
    const results = await optimize([...flags, `--jobs=${jobs}`, `--out-dir=${join(work, "optimized")}`, ...files]);
    const check = async (program: Program, index: number): Promise<Failure[]> => {
      const { output } = results[index]!;
      const found = output === null ? "an error from wyrm opt" : await interpret(output, LIMIT_AFTER);
      if (found === program.expected) return [];
      const kept = { ...program, file: join(folder, `${program.seed}.ll`) };
      copyFileSync(program.file, kept.file);
      return [{ ...kept, found, cause: await blame(kept, flags) }];
    };
    return (await Promise.all(programs.map((program, index) => limit(check, program, index)))).flat();
  },
});

/** Says what is to blame, for a program that is known to go wrong. `flags` choose the pipeline. */
async function blame({ file, expected }: Program, flags: readonly string[]): Promise<string> {
  const output = file.replace(/\.ll$/, ".optimized.ll");
  const runUpTo = async (limit: number): Promise<Result> =>
    (await optimize([...flags, "-verify-each", `-opt-bisect-limit=${limit}`, file, "-o", output]))[0]!;
  const isRightUpTo = async (limit: number): Promise<boolean> => {
    await runUpTo(limit);
    return (await interpret(output, LIMIT_AFTER)) === expected;
  };

  const { output: written, diagnostics, steps = [] } = await runUpTo(-1);
  if (written === null) return diagnostics[0]!.problem;
  if (await isRightUpTo(steps.length)) return "it goes right when it is optimised alone";
  let [right, wrong] = [-1, steps.length];
  while (wrong - right > 1) {
    const middle = Math.floor((right + wrong) / 2);
    if (await isRightUpTo(middle)) right = middle;
    else wrong = middle;
  }
  await runUpTo(wrong);
  const step = steps[wrong - 1];
  if (step === undefined) return "reading and writing alone change it";
  const where = step.functions?.map((name) => `@${name}`).join(", ") ?? "the module";
  return `the pass ${step.pass} on ${where} changes it, at -opt-bisect-limit=${wrong}`;
}
