import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { wholeNumber } from "@wyrm/testing/arguments";
import { Argument, program } from "commander";
import { type Format, isLikeLlvm } from "./protocol.ts";
import { fuzz } from "./supervisor.ts";

interface Flags {
  readonly count: number;
  readonly seed: number;
  readonly seeds?: string[];
  readonly out: string;
}

const DETAIL_LINES = 5;

async function run(format: Format, { count, seed, seeds, out }: Flags): Promise<void> {
  const { accepted, refused, failures } = await fuzz({ format, count, seed, seedFolders: seeds });
  for (const failure of failures) {
    const file = join(out, `${format}-${seed}-${failure.index}.${format === "text" ? "ll" : "bc"}`);
    mkdirSync(out, { recursive: true });
    writeFileSync(file, failure.input);
    console.log(`${failure.count} x ${failure.group}`);
    console.log(`  wyrm upgrade ${isLikeLlvm(failure.index) ? "--like-llvm " : ""}${file}`);
    for (const line of failure.detail.trim().split("\n", DETAIL_LINES)) console.log(`  ${line.slice(0, 200)}`);
  }
  console.log(
    `${format}, seed ${seed}: ${accepted} accepted, ${refused} refused, ${count - accepted - refused} failed`,
  );
  process.exitCode = failures.length === 0 ? 0 : 1;
}

await program
  .name("fuzz")
  .description("Checks that mutated inputs each end in a verified module or an error with a position.")
  .addArgument(new Argument("<format>").choices(["text", "bitcode"]))
  .option("--count <n>", "the number of cases", wholeNumber, 200_000)
  .option("--seed <n>", "another seed gives other cases", wholeNumber, 1)
  .option("--seeds <folder...>", "mutate the files in these folders, not the project's test inputs")
  .option("--out <folder>", "where to save reproducers", join(import.meta.dirname, "../.cache"))
  .action(run)
  .parseAsync();
