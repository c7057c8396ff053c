import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { program } from "commander";
import { markdownTable } from "markdown-table";
import { measurePairs, type Pair } from "./measure.ts";
import { heading, meanLine, reportLines } from "./report.ts";
import { means, type Row, rows } from "./rows.ts";

program
  .name("bench")
  .description("Measures the wyrm command, or the command in WYRM, beside LLVM's tools.")
  .argument("[pattern]", "only the rows whose name matches this regular expression")
  .option("--runs <count>", "measured runs of each command", Number, 5)
  .option("--prepare", "make the inputs and stop")
  .addHelpText("after", `\nRows:\n${rows.map((row) => `  ${row.name}`).join("\n")}`)
  .parse();

const { runs, prepare } = program.opts<{ runs: number; prepare?: true }>();
if (!Number.isInteger(runs) || runs < 1) program.error("error: --runs takes a whole number, 1 or more");
const selected = rows.filter((row) => new RegExp(program.args[0] ?? "").test(row.name));
if (selected.length === 0) program.error("error: no row matches; --help lists them");

const scratch = mkdtempSync(join(tmpdir(), "wyrm-bench-"));
const out = join(scratch, "out");
const measured = new Map<Row, Pair[]>();
for (const row of selected) {
  try {
    const commands = row.commands(out);
    if (prepare) continue;
    console.error(`Measuring ${row.name}`);
    measured.set(row, measurePairs(commands, out, runs));
  } catch (error) {
    console.error(`${row.name} failed: ${(error as Error).message}`);
    process.exitCode = 1;
  }
}
rmSync(scratch, { recursive: true });

const lines = [...measured].flatMap(([row, pairs]) => reportLines(row, pairs));
for (const mean of means) {
  const parts = mean.rows.map((row) => measured.get(row));
  if (parts.every((pairs) => pairs !== undefined)) lines.push(meanLine(mean, parts));
}
if (lines.length > 0) {
  console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}, runs: ${runs}\n`);
  console.log(markdownTable([heading, ...lines]));
}
