import { wholeNumber } from "@wyrm/testing/arguments";
import { Option, program } from "commander";
import { LIES, type Lie } from "./annotator.ts";
import { check, ROUTES, type Route } from "./check.ts";
import { moduleText, programFor } from "./programs.ts";

/** Programs to a module. */
const BATCH = 250;

program
  .name("annotated")
  .description("Checks that true heap annotations and value attributes never change what a program prints.")
  .option("--count <programs>", "how many to compare", wholeNumber, BATCH)
  .option("--seed <number>", "the first program", wholeNumber, 1)
  .option("--passes <list>", "our pipeline", "default<O2>")
  .addOption(new Option("--routes <names...>", "the ways to machine code").choices(ROUTES).default(ROUTES))
  .addOption(new Option("--lie <kind>", "plant one false annotation in each program").choices(LIES))
  .option("--verify-each", "verify after each of our passes")
  .option("--print", "only print the first program")
  .parse();

const options = program.opts<{
  count: number;
  seed: number;
  passes: string;
  routes: Route[];
  lie?: Lie;
  verifyEach?: boolean;
  print?: boolean;
}>();

if (options.print) {
  console.log(moduleText([programFor(options.seed)], options.lie ?? "true"));
} else {
  const failed = new Map<Route, number>();
  for (let done = 0; done < options.count; done += BATCH) {
    const batch = { ...options, seed: options.seed + done, count: Math.min(BATCH, options.count - done) };
    for (const { route, failures } of check(batch)) {
      failed.set(route, (failed.get(route) ?? 0) + failures.length);
      if (failures.length === 0) continue;
      console.log(`FAIL  ${route}: seeds ${failures.join(" ")}`);
      process.exitCode = 1;
    }
  }
  for (const [route, count] of failed)
    console.log(`${route}: ${options.count - count} of ${options.count} print the same`);
}
