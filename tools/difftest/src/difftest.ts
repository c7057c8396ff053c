import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import pLimit, { type LimitFunction } from "p-limit";
import { blame, optimize } from "./optimizer.ts";
import { behaviourOf, generate, LIMIT_AFTER, type Program, prepareFolder } from "./programs.ts";

export interface Campaign {
  /** How many programs to compare. Those that are skipped do not count. */
  readonly count: number;
  /** The first of csmith's seeds. */
  readonly seed: number;
  readonly jobs: number;
  /** The flags of `wyrm opt` that choose the pipeline. */
  readonly flags: readonly string[];
  /** An empty folder. The programs that fail stay in it. */
  readonly folder: string;
}

export interface Failure {
  readonly seed: number;
  readonly file: string;
  readonly expected: string;
  readonly found: string;
  readonly cause: string;
}

export interface Round {
  readonly compared: number;
  readonly skipped: number;
  readonly failures: readonly Failure[];
}

/** One `wyrm opt` takes this many programs, since it needs several to reach full speed. */
const ROUND_SIZE = 250;
/** Usually about one program in eight is skipped. This many in a row mean that nothing can run. */
const MAX_SKIPPED_IN_A_ROW = 20;

/** Gives the results a round at a time. */
export async function* difftest(campaign: Campaign): AsyncGenerator<Round> {
  const limit = pLimit(campaign.jobs);
  const work = join(campaign.folder, "work");
  let nextSeed = campaign.seed;
  const nextProgram = async (): Promise<Program> => {
    for (let tries = 0; tries < MAX_SKIPPED_IN_A_ROW; tries++) {
      const program = await generate(nextSeed++, work);
      if (program !== null) return program;
    }
    throw new Error(`lli-22 could run none of ${MAX_SKIPPED_IN_A_ROW} programs in ${work}`);
  };
  for (let left = campaign.count; left > 0; left -= ROUND_SIZE) {
    const [firstSeed, compared] = [nextSeed, Math.min(left, ROUND_SIZE)];
    prepareFolder(work);
    const programs = await Promise.all(Array.from({ length: compared }, () => limit(nextProgram)));
    const failures = await failuresAmong(programs, campaign, join(work, "optimized"), limit);
    rmSync(work, { recursive: true });
    yield { compared, skipped: nextSeed - firstSeed - compared, failures };
  }
}

async function failuresAmong(
  programs: readonly Program[],
  { flags, jobs, folder }: Campaign,
  outDir: string,
  limit: LimitFunction,
): Promise<Failure[]> {
  const results = await optimize([
    ...flags,
    `--jobs=${jobs}`,
    `--out-dir=${outDir}`,
    ...programs.map(({ file }) => file),
  ]);
  const check = async (program: Program, index: number): Promise<Failure[]> => {
    const { output } = results[index]!;
    const found = output === null ? "an error from wyrm opt" : await behaviourOf(output, LIMIT_AFTER);
    if (found === program.expected) return [];
    const kept = { ...program, file: join(folder, `${program.seed}.ll`) };
    copyFileSync(program.file, kept.file);
    return [{ ...kept, found, cause: await blame(kept, flags) }];
  };
  return (await Promise.all(programs.map((program, index) => limit(check, program, index)))).flat();
}
