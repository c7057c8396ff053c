import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { lexer, type Tokens } from "marked";
import { expect, test } from "vitest";

interface Example {
  readonly code: string;
  readonly output: string | undefined;
}

/** The `ts` blocks of a page, each with its stated output: the next code block, unless that is another example. */
export function examplesIn(markdown: string): Example[] {
  const blocks = lexer(markdown).filter((token): token is Tokens.Code => token.type === "code");
  return blocks.flatMap((block, i) => {
    const next = blocks[i + 1];
    return block.lang === "ts" ? { code: block.text, output: next?.lang === "ts" ? undefined : next?.text } : [];
  });
}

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
