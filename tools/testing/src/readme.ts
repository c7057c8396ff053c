import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { type Example, examplesIn } from "./markdown.ts";

/** Runs an example in a process of its own, as if it were a file in `folder`, and checks what it prints. */
export async function checkExample({ code, output }: Example, folder: string): Promise<void> {
  if (output === undefined) throw new Error("a `ts` block must be followed by a code block that shows what it prints");
  const { outputFiles } = await build({
    stdin: { contents: code, loader: "ts", resolveDir: folder, sourcefile: "README.md" },
    bundle: true,
    write: false,
    format: "esm",
    platform: "node",
    conditions: ["@wyrm/source"],
    logLevel: "silent",
  });
  const input = outputFiles[0]!.contents;
  const printed = execFileSync(process.execPath, ["--input-type=module"], { input, cwd: folder, stdio: "pipe" });
  expect(printed.toString().trim()).toBe(output.trim());
}

/**
 * Declares a test for each `ts` block of a README, which must print what the code block after it shows. Its imports are
 * resolved from `folder`.
 */
export function testReadme(readme: URL, folder: URL = new URL(".", readme)): void {
  const examples = examplesIn(readFileSync(readme, "utf8"));
  if (examples.length === 0) throw new Error(`${fileURLToPath(readme)} has no \`ts\` example`);
  for (const [i, example] of examples.entries()) {
    test(`README example ${i + 1} prints what it says`, () => checkExample(example, fileURLToPath(folder)));
  }
}
