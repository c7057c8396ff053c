import { wyrmCommand } from "@wyrm/testing/commands";
import { execute } from "./programs.ts";

/** One line of `--diagnostics json`. */
export interface Result {
  readonly output: string | null;
  readonly diagnostics: readonly { readonly problem: string }[];
  readonly steps?: readonly { readonly pass: string; readonly functions: readonly string[] | null }[];
}

/** One result for each input, in order. */
export async function wyrm(command: "opt" | "compile" | "upgrade", args: readonly string[]): Promise<Result[]> {
  const [program, ...start] = wyrmCommand();
  const { stderr } = await execute(program, [...start, command, "--diagnostics=json", ...args], {
    maxBuffer: Number.POSITIVE_INFINITY,
  }).catch((error: { stderr: string }) => error);
  const lines = stderr.trim().split("\n");
  if (!lines.every((line) => line.startsWith('{"file":"'))) throw new Error(`wyrm ${command} failed:\n${stderr}`);
  return lines.map((line) => JSON.parse(line));
}
