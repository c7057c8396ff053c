import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { difftest } from "@wyrm/difftest/difftest";
import { wholeNumber } from "@wyrm/testing/arguments";
import { runTool } from "@wyrm/testing/commands";
import { program } from "commander";
import pLimit from "p-limit";
import { faultsAmong, faultText, type Plan } from "./builds.ts";
import { type Program, randomProgram, realPrograms } from "./programs.ts";

program
  .name("retarget")
  .description("Checks that programs print the same after wyrm upgrade --llvm N, and after upgrading them again.")
  .option("--llvm <releases>", "the targets, with commas between", (text) => text.split(",").map(wholeNumber), [14])
  .option("--count <programs>", "how many random programs", wholeNumber, 20)
  .option("--seed <number>", "the first random program's seed", wholeNumber, 1)
  .option("--real <pattern>", "the real programs whose names match", (text) => new RegExp(text), /./)
  .option("--level <number>", "the optimisation level of llc", wholeNumber, 0)
  .option("--jobs <count>", "processes at a time", wholeNumber, availableParallelism())
  .parse();

const { llvm, count, seed, real, level, jobs } = program.opts<{
  llvm: number[];
  count: number;
  seed: number;
  real: RegExp;
  level: number;
  jobs: number;
}>();
const folder = mkdtempSync(join(tmpdir(), "wyrm-retarget-"));

/** Prints the faults, and gives the number of programs that have any. */
async function countFailing(programs: readonly Program[], plan: Plan): Promise<number> {
  const faults = await faultsAmong(programs, plan);
  for (const fault of faults) console.log(faultText(fault));
  if (faults.length > 0) process.exitCode = 1;
  return new Set(faults.map((fault) => fault.program)).size;
}

try {
  // A missing tool throws here, and not once for each build.
  for (const release of [...llvm, 22]) runTool(`llc-${release}`, ["--version"]);
  const plan: Plan = { releases: llvm, level, jobs, limit: pLimit(jobs), work: folder };
  const programs = realPrograms(real);
  console.log(`${programs.length - (await countFailing(programs, plan))} of ${programs.length} real modules pass`);

  let [compared, failed] = [0, 0];
  const subject = {
    generate: randomProgram,
    async failuresAmong(random: readonly Program[]): Promise<[]> {
      failed += await countFailing(random, plan);
      return [];
    },
  };
  for await (const round of difftest(subject, { count, seed, jobs, folder })) {
    compared += round.compared;
    console.log(`${compared - failed} of ${compared} random programs pass`);
  }
} catch (error) {
  console.error(`error: ${(error as Error).message}`);
  process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true });
}
