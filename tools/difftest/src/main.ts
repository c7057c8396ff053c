import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { InvalidArgumentError, program } from "commander";
import { difftest } from "./difftest.ts";

const wholeNumberFrom = (least: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`Expected a whole number from ${least} up.`);
};

program
  .name("difftest")
  .description("Checks that random C programs print the same after wyrm opt, or the command in WYRM.")
  .option("--count <programs>", "how many to compare", wholeNumberFrom(1), 100)
  .option("--seed <number>", "the first of csmith's seeds", wholeNumberFrom(0), 1)
  .option("--jobs <count>", "processes at a time", wholeNumberFrom(1), availableParallelism())
  .option("--passes <list>", "the pipeline", "default<O2>")
  .option("--plugin <file>", "a plugin with passes for the pipeline")
  .parse();

const { passes, plugin, ...numbers } = program.opts<{
  count: number;
  seed: number;
  jobs: number;
  passes: string;
  plugin?: string;
}>();
const flags = [`--passes=${passes}`, ...(plugin ? [`--plugin=${resolve(process.env.INIT_CWD ?? ".", plugin)}`] : [])];
const folder = mkdtempSync(join(tmpdir(), "wyrm-difftest-"));

let [compared, skipped, failed] = [0, 0, 0];
try {
  for await (const round of difftest({ ...numbers, flags, folder })) {
    for (const { seed, file, expected, found, cause } of round.failures) {
      console.log(`FAIL  seed ${seed} (${file}): ${cause}\n- ${expected}\n+ ${found}`);
    }
    compared += round.compared;
    skipped += round.skipped;
    failed += round.failures.length;
    console.log(`${compared - failed} of ${compared} programs print the same; ${skipped} more were skipped`);
  }
} catch (error) {
  program.error(`error: ${(error as Error).message}`);
}
if (failed === 0) rmSync(folder, { recursive: true });
else process.exitCode = 1;
