import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { wholeNumber } from "@wyrm/testing/arguments";
import { Option, program } from "commander";
import type { Lowering } from "./body.ts";
import { buildNames, compare } from "./difftest.ts";
import { randomPrograms } from "./generator.ts";
import { Toolchain } from "./toolchain.ts";

/** Programs to a module and a process. */
const BATCH = 250;

const options = program
  .name("gc-difftest")
  .description("Checks random programs under a collector that moves everything at every allocation.")
  .option("--count <programs>", "how many to compare", wholeNumber, BATCH)
  .option("--seed <number>", "the first seed", wholeNumber, 1)
  .addOption(new Option("--builds <names...>", "which to compare with the reference").choices(buildNames))
  .addOption(new Option("--print <lowering>", "only print the programs").choices(["statepoints", "shadow-stack"]))
  .parse()
  .opts<{ count: number; seed: number; builds?: string[]; print?: Lowering }>();
const seeds = Array.from({ length: options.count }, (_, index) => options.seed + index);

function check(toolchain: Toolchain): void {
  let failures = 0;
  for (let done = 0; done < seeds.length; done += BATCH) {
    const problems = compare(seeds.slice(done, done + BATCH), options.builds ?? buildNames, toolchain);
    for (const problem of problems) console.log(`FAIL  ${problem}`);
    failures += problems.length;
    console.log(`${Math.min(done + BATCH, seeds.length)} programs, ${failures} failures`);
  }
  if (failures > 0) process.exitCode = 1;
}

if (options.print !== undefined) {
  console.log(randomPrograms(seeds, options.print));
} else {
  const folder = mkdtempSync(join(tmpdir(), "wyrm-gc-difftest-"));
  try {
    check(new Toolchain(folder));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
