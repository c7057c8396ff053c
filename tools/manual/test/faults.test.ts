/** Each kind of fault in a page fails the check. */
import { expect, test } from "vitest";
import { brokenLinks } from "./pages.ts";
import { runSteps } from "./scratch.ts";
import { stepsOf } from "./steps.ts";

const block = (lang, text) => `\`\`\`${lang}\n${text}\n\`\`\`\n\n`;

test.each([
  ["a failing command", block("sh", "wyrm verify missing.ll\ntrue"), "status 1"],
  ["a failure in a pipe", block("sh", "false | cat"), "status 1"],
  ["a failure that bash would pass over", block("sh", "false && true\ntrue"), "before &&"],
  ["a failing command in the text", "Run `wyrm verify missing.ll`.", "status 1"],
  ["another output", block("sh", "echo one") + block("text", "two"), "expected 'one'"],
  ["an excerpt out of order", block("sh", "echo one two") + block("text", "... two ... one ..."), "expected 'one two'"],
  ["invalid IR", block("llvm", "@x = global i32 1.5"), "expected a constant"],
  ["a file that no command uses", block("c", "// idle.c\nint x;"), "no command uses idle.c"],
  ["a block of another language", block("bash", "true"), "nothing checks"],
  ["an output of nothing", block("text", "42"), "nothing checks"],
  ["a block in a list", "- item\n\n  ```sh\n  false\n  ```\n", "inside a list"],
])("%s", async (_, page, problem) => {
  await expect(async () => runSteps(stepsOf(page))).rejects.toThrow(problem);
});

test("a link to no file or no heading", () => {
  const page = "[a](limits.md#sizes) [b](limits.md#none) ![c](none.png) [d](#none) [e](../examples)";
  expect(brokenLinks("docs/limits.md", page)).toEqual(["limits.md#none", "none.png", "#none"]);
});
