import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { program } from "commander";
import { checksFor } from "./checks.ts";
import { inputsOf, variants } from "./inputs.ts";

program
  .name("programs")
  .description("Checks that real programs keep their meaning through the wyrm command, or the command in WYRM.")
  .argument("[pattern]", "only the checks whose name, such as json-O2-g/text, matches this regular expression")
  .option("--prepare", "compile the inputs and stop")
  .parse();

const pattern = new RegExp(program.args[0] ?? "");
const selected = variants
  .flatMap((variant) =>
    Object.entries(checksFor(variant)).map(([kind, check]) => ({ name: `${variant.name}/${kind}`, variant, check })),
  )
  .filter(({ name }) => pattern.test(name));
if (selected.length === 0) program.error("error: no check matches");

if (program.opts().prepare) {
  for (const { variant } of selected) inputsOf(variant);
} else {
  let passed = 0;
  for (const { name, variant, check } of selected) {
    const work = mkdtempSync(join(tmpdir(), "wyrm-programs-"));
    try {
      check(variant, inputsOf(variant), work);
      rmSync(work, { recursive: true });
      console.log(`ok    ${name}`);
      passed++;
    } catch (error) {
      console.log(`FAIL  ${name} (files kept in ${work})\n${(error as Error).message.slice(0, 2000)}`);
      process.exitCode = 1;
    }
  }
  console.log(`${passed} of ${selected.length} checks passed`);
}
