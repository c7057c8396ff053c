import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { arcPasses } from "@wyrm/arc";
import { wholeNumber } from "@wyrm/testing/arguments";
import { parsePipeline } from "@wyrm/transforms";
import { Option, program } from "commander";
import { type BuildName, buildNames, compare } from "./difftest.ts";
import { randomPrograms } from "./generator/program.ts";
import { Toolchain } from "./toolchain.ts";

/** Programs to a module and a process. */
const BATCH = 250;

program
  .name("arc-difftest")
  .description("Checks that random reference-counting programs behave the same after optimisation.")
  .option("--count <programs>", "how many to compare", wholeNumber, 250)
  .option("--seed <number>", "the first seed", wholeNumber, 1)
  .option("--passes <list>", "the pipeline", "rc-opt")
  .addOption(new Option("--builds <names...>", "which to compare with the reference").choices(buildNames))
  .option("--stats", "print the passes' statistics")
  .parse();

const options = program.opts<{ count: number; seed: number; passes: string; builds?: BuildName[]; stats?: true }>();
const folder = mkdtempSync(join(tmpdir(), "wyrm-arc-difftest-"));
const statistics = new Map<string, number>();
const failedSeeds = new Set<number>();

function onStatistic(pass: string, statistic: string, amount: number): void {
  statistics.set(`${pass}: ${statistic}`, (statistics.get(`${pass}: ${statistic}`) ?? 0) + amount);
}

try {
  const pipeline = parsePipeline(options.passes, Object.values(arcPasses));
  const toolchain = new Toolchain(folder);
  for (let done = 0; done < options.count; done += BATCH) {
    const seeds = Array.from({ length: Math.min(BATCH, options.count - done) }, (_, i) => options.seed + done + i);
    const batch = { text: randomPrograms(seeds), seeds, pipeline, builds: options.builds ?? buildNames, onStatistic };
    for (const { seed, build, problem } of compare(batch, toolchain)) {
      const file = join(folder, `${seed}.ll`);
      writeFileSync(file, randomPrograms([seed]));
      console.log(`FAIL  seed ${seed} (${file}), ${build} build: ${problem}`);
      failedSeeds.add(seed);
    }
    console.log(`${done + seeds.length} programs, ${failedSeeds.size} failed`);
  }
} catch (error) {
  program.error(`error: ${(error as Error).message}`);
}
if (options.stats) for (const name of [...statistics.keys()].sort()) console.log(`${statistics.get(name)}\t${name}`);
if (failedSeeds.size === 0) rmSync(folder, { recursive: true });
else process.exitCode = 1;
