/** Runs `wyrm opt`, and finds the step that changed what a program does. */
import { wyrmCommand } from "@wyrm/testing/commands";
import { behaviourOf, execute, LIMIT_AFTER, type Program } from "./programs.ts";

/** One line of `--diagnostics json`. */
interface Result {
  readonly output: string | null;
  readonly diagnostics: readonly { readonly problem: string }[];
  readonly steps?: readonly { readonly pass: string; readonly functions: readonly string[] | null }[];
}

/** One result for each input, in order. */
export async function optimize(args: readonly string[]): Promise<Result[]> {
  const [program, ...start] = wyrmCommand();
  const { stderr } = await execute(program, [...start, "opt", "-S", "--diagnostics=json", ...args], {
    maxBuffer: Number.POSITIVE_INFINITY,
  }).catch((error: { stderr: string }) => error);
  const lines = stderr.trim().split("\n");
  if (!lines.every((line) => line.startsWith('{"file":"'))) throw new Error(`wyrm opt failed:\n${stderr}`);
  return lines.map((line) => JSON.parse(line));
}

/** Says what is to blame, for a program that is known to go wrong. `flags` choose the pipeline. */
export async function blame({ file, expected }: Program, flags: readonly string[]): Promise<string> {
  const output = file.replace(/\.ll$/, ".optimized.ll");
  const runUpTo = async (limit: number): Promise<Result> =>
    (await optimize([...flags, "-verify-each", `-opt-bisect-limit=${limit}`, file, "-o", output]))[0]!;
  const isRightUpTo = async (limit: number): Promise<boolean> => {
    await runUpTo(limit);
    return (await behaviourOf(output, LIMIT_AFTER)) === expected;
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
