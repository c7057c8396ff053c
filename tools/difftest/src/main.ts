import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { InvalidArgumentError, Option, program } from "commander";
import { backEnd, csmithPrograms } from "./back-end.ts";
import { difftest, type Subject } from "./difftest.ts";
import { optimizer } from "./optimizer.ts";
import { SIGNATURES_PER_PROGRAM, signaturePrograms } from "./signatures/programs.ts";
import { targets } from "./targets.ts";

const wholeNumberFrom = (least: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`Expected a whole number from ${least} up.`);
};

program
  .name("difftest")
  .description("Checks that random C programs print the same after wyrm, or the command in WYRM.")
  .option("--count <programs>", "how many to compare", wholeNumberFrom(1), 100)
  .option("--seed <number>", "the first program's seed", wholeNumberFrom(0), 1)
  .option("--jobs <count>", "processes at a time", wholeNumberFrom(1), availableParallelism())
  .option("--passes <list>", "the pipeline", "default<O2>")
  .option("--plugin <file>", "a plugin with passes for the pipeline")
  .addOption(
    new Option("--target <name>", "test wyrm compile instead of wyrm opt")
      .choices(Object.keys(targets))
      .conflicts(["passes", "plugin"]),
  )
  .addOption(
    new Option("--signatures", `programs of ${SIGNATURES_PER_PROGRAM} random signatures instead of csmith's`).implies({
      target: "x86-64",
    }),
  )
  .parse();

const { passes, plugin, target, signatures, ...numbers } = program.opts<{
  count: number;
  seed: number;
  jobs: number;
  passes: string;
  plugin?: string;
  target?: keyof typeof targets;
  signatures?: true;
}>();
const flags = [`--passes=${passes}`, ...(plugin ? [`--plugin=${resolve(process.env.INIT_CWD ?? ".", plugin)}`] : [])];
const subject: Subject<unknown> =
  target === undefined ? optimizer(flags) : backEnd(targets[target], signatures ? signaturePrograms : csmithPrograms);
const folder = mkdtempSync(join(tmpdir(), "wyrm-difftest-"));

let [compared, skipped, failed] = [0, 0, 0];
try {
  for await (const round of difftest(subject, { ...numbers, folder })) {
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
