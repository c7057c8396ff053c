import { rmSync } from "node:fs";
import { join } from "node:path";
import pLimit, { type LimitFunction } from "p-limit";
import { prepareFolder } from "./programs.ts";

export interface Campaign {
  /** How many programs to compare. Those that are skipped do not count. */
  readonly count: number;
  /** The first program's seed. */
  readonly seed: number;
  readonly jobs: number;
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
  /** At most one for each program. */
  readonly failures: readonly Failure[];
}

export interface Workshop extends Campaign {
  /** A folder that lasts for one round. */
  readonly work: string;
  readonly limit: LimitFunction;
}

/** What is tested, and with which programs. */
export interface Subject<Program> {
  /** Null for a program that is to be skipped. */
  generate(seed: number, work: string): Promise<Program | null>;
  failuresAmong(programs: readonly Program[], workshop: Workshop): Promise<Failure[]>;
}

/** One run of the command takes this many programs, since it needs several to reach full speed. */
const ROUND_SIZE = 250;
/** Usually about one program in eight is skipped. This many in a row mean that nothing can run. */
const MAX_SKIPPED_IN_A_ROW = 20;

/** Gives the results a round at a time. */
export async function* difftest<Program>(subject: Subject<Program>, campaign: Campaign): AsyncGenerator<Round> {
  const limit = pLimit(campaign.jobs);
  const work = join(campaign.folder, "work");
  let nextSeed = campaign.seed;
  const nextProgram = async (): Promise<Program> => {
    for (let tries = 0; tries < MAX_SKIPPED_IN_A_ROW; tries++) {
      const program = await subject.generate(nextSeed++, work);
      if (program !== null) return program;
    }
    throw new Error(`LLVM could run none of ${MAX_SKIPPED_IN_A_ROW} programs in ${work}`);
  };
  for (let left = campaign.count; left > 0; left -= ROUND_SIZE) {
    const [firstSeed, compared] = [nextSeed, Math.min(left, ROUND_SIZE)];
    prepareFolder(work);
    const programs = await Promise.all(Array.from({ length: compared }, () => limit(nextProgram)));
    const failures = await subject.failuresAmong(programs, { ...campaign, work, limit });
    rmSync(work, { recursive: true });
    yield { compared, skipped: nextSeed - firstSeed - compared, failures };
  }
}
