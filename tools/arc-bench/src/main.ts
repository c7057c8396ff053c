import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { printModule } from "@wyrm/ir-text";
import { toolText } from "@wyrm/testing/commands";
import { Argument, Command, Option } from "commander";
import { markdownTable } from "markdown-table";
import { twinOf } from "./builds.ts";
import { countsAroundOptimizing } from "./counts.ts";
import { type Benchmark, benchmarkModule, benchmarks, forms, sizes, targets } from "./index.ts";
import { scalingOf, shapes } from "./scaling.ts";
import { timesOf } from "./times.ts";
import { builds, runInWasm, singleThreaded } from "./wasm.ts";

const CHECKED_SIZE = 2;

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;
const geometricMean = (values: number[]): number => Math.exp(mean(values.map(Math.log)));
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

function printCounts(names: Benchmark[]): void {
  for (const form of forms) {
    const rows = names.map((name) => {
      const [before, after] = countsAroundOptimizing(name, form);
      const gone = [1 - after.operations / before.operations, 1 - after.calls / before.calls];
      const others = [`${before.atomic} to ${after.atomic}`, `${before.allocations} to ${after.allocations}`];
      return { gone, cells: [name, `${before.operations}`, `${after.operations}`, ...gone.map(percent), ...others] };
    });
    const heading = [form, "Before", "After", "Gone", "Gone, counting nulls", "Atomic", "Allocations"];
    const means = [0, 1].map((column) => percent(mean(rows.map(({ gone }) => gone[column]!))));
    console.log(`${markdownTable([heading, ...rows.map(({ cells }) => cells), ["Mean", "", "", ...means]])}\n`);
  }
}

function printTimes(names: Benchmark[], { runs, recycling }: { runs: string; recycling: boolean }): void {
  const twins = ["shared_ptr", "manual"] as const;
  const pairs = forms.flatMap((form) => twins.map((twin) => [form, twin] as const));
  const rows = names.map((name) => {
    const times = timesOf(name, Number(runs), { recycling });
    const ratios = pairs.map(([form, twin]) => times[form] / times[twin]);
    const milliseconds = twins.map((twin) => (1000 * times[twin]).toFixed(0));
    return { ratios, cells: [name, ...milliseconds, ...ratios.map((ratio) => ratio.toFixed(2))] };
  });
  const heading = ["", ...twins.map((twin) => `${twin}, ms`), ...pairs.map((pair) => pair.join(" / "))];
  const means = pairs.map((_, column) => geometricMean(rows.map(({ ratios }) => ratios[column]!)).toFixed(2));
  console.log(markdownTable([heading, ...rows.map(({ cells }) => cells), ["Geometric mean", "", "", ...means]]));
}

async function printWasm(names: Benchmark[]): Promise<void> {
  const rows = [["", "Form", "Build", "Size", "Allocations", "Leaked", "Prints as its twin"]];
  for (const name of names) {
    for (const build of builds) {
      const size = build === "checking" ? CHECKED_SIZE : sizes[name];
      const expected = toolText(twinOf(name, "manual", size), []);
      for (const form of forms) {
        const { output, allocations, leaked } = await runInWasm(benchmarkModule(name, form, size, "wasm32"), build);
        rows.push([name, form, build, `${size}`, `${allocations}`, `${leaked}`, output === expected ? "yes" : "NO"]);
        if (leaked !== 0 || output !== expected) process.exitCode = 1;
      }
    }
  }
  console.log(markdownTable(rows));
}

function printScaling({ count }: { count: string }): void {
  const rows = forms.flatMap((form) =>
    shapes.map((shape) => {
      const [small, large] = scalingOf(shape, form, Number(count));
      const cells = [small, large].flatMap(({ instructions, milliseconds }) => [
        `${instructions}`,
        milliseconds.toFixed(0),
      ]);
      return [`${shape}, ${form}`, ...cells, (large.milliseconds / small.milliseconds).toFixed(1)];
    }),
  );
  console.log(markdownTable([["", "Instructions", "ms", "Instructions", "ms", "Ratio"], ...rows]));
}

function emit(names: Benchmark[], options: { outDir: string; size?: string; target: keyof typeof targets }): void {
  const size = options.size === undefined ? undefined : Number(options.size);
  mkdirSync(options.outDir, { recursive: true });
  for (const name of names) {
    for (const form of forms) {
      writeFileSync(
        join(options.outDir, `${name}.${form}.ll`),
        printModule(benchmarkModule(name, form, size, options.target)),
      );
    }
  }
}

const program = new Command("arc-bench");
const command = (name: string, description: string, names: Benchmark[] = benchmarks): Command =>
  program
    .command(name)
    .description(description)
    .addArgument(new Argument("[benchmarks...]").choices(names).default(names));

command("counts", "count the operations executed before and after rc-opt").action(printCounts);
command("times", "time the optimised programs beside their twins")
  .option("--runs <n>", "how many runs to take the best of", "3")
  .option("--no-recycling", "have the runtime call malloc and free for every object")
  .action(printTimes);
command("wasm", "run the programs as WebAssembly, and count leaks", singleThreaded).action(printWasm);
command("emit", "write the front end's IR")
  .requiredOption("--out-dir <folder>")
  .option("--size <n>", "how much work each program does (default: as when timed)")
  .addOption(new Option("--target <name>").choices(Object.keys(targets)).default("x86-64"))
  .action(emit);
program
  .command("scaling")
  .description("time rc-opt on some code and on ten times as much")
  .option("--count <n>", "the size of the smaller input, in some thousands of instructions", "2")
  .action(printScaling);
await program.parseAsync();
