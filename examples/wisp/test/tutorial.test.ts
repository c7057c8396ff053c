import { readFileSync } from "node:fs";
import { testReadme } from "@wyrm/testing";
import { codeBlocksIn } from "@wyrm/testing/markdown";
import { expect, test } from "vitest";
import { readProgram } from "./harness.ts";

const tutorial = new URL("../../../docs/tutorial.md", import.meta.url);
const blocks = codeBlocksIn(readFileSync(tutorial, "utf8"));
const unindented = (text: string): string => text.replace(/^ +/gm, "");

testReadme(tutorial, new URL("..", import.meta.url));

test("each excerpt is in the file that it names", () => {
  const excerpts = blocks.filter(({ lang }) => lang === "typescript");
  expect(excerpts).not.toEqual([]);
  for (const { text } of excerpts) {
    const [, file, excerpt] = text.match(/^\/\/ (\S+)\n(.*)$/s);
    expect(unindented(readFileSync(new URL(`../src/${file}`, import.meta.url), "utf8"))).toContain(unindented(excerpt));
  }
});

test("the opening lines of Wisp are from a sample", () => {
  for (const part of blocks[0].text.split("\n\n")) expect(readProgram("lists")).toContain(part);
});
