import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { testReadme, testWithTools } from "@wyrm/testing";
import { codeBlocksIn, examplesIn } from "@wyrm/testing/markdown";
import { afterAll, describe, expect, test, vi } from "vitest";
import { exceptions } from "./exceptions.ts";
import { brokenLinks, filesLike, pages, read, root, tokensIn } from "./pages.ts";
import { runSteps } from "./scratch.ts";
import { stepsOf } from "./steps.ts";

vi.setConfig({ maxConcurrency: availableParallelism() });

/** Wisp's tests find the tutorial's opening program, and its excerpts, in the sources. */
const isExcerpt = (lang, index) => index === 0 || lang === "typescript";
const stepsOfPage = (page) => stepsOf(read(page), page === "docs/tutorial.md" ? isExcerpt : undefined);

test.each(pages)("the links of %s resolve", (page) => expect(brokenLinks(page, read(page))).toEqual([]));

// Unless a package's tests already hand a page to testReadme, this does.
const packageTests = filesLike("*.test.ts").filter((path) => !path.startsWith("tools/manual/"));
const pagesOfPackages = packageTests.flatMap((path) => {
  const source = read(path);
  const urls = source.includes("testReadme(") ? [...source.matchAll(/new URL\("(\S+\.md)", import/g)] : [];
  return urls.map(([, url]) => relative(root, join(root, path, "..", url)));
});
for (const page of pages.filter((each) => !pagesOfPackages.includes(each) && examplesIn(read(each)).length > 0)) {
  describe(page, () => testReadme(pathToFileURL(join(root, page)), pathToFileURL(join(root, "packages/driver/"))));
}

test.each(exceptions)("exception %$ is documented, and covered as its entry says", ({ command, coveredBy }) => {
  const lines = pages.flatMap((page) =>
    tokensIn(read(page), "code", "codespan").flatMap(({ text }) => text.split("\n")),
  );
  expect(lines).toContainEqual(expect.stringMatching(command));
  if (coveredBy !== null) expect(read(coveredBy[0])).toContain(coveredBy[1]);
});

test("each npm script that the text mentions is run by a block or by CI, or is an exception", () => {
  const scriptsIn = (text) => [...text.matchAll(/npm run (?:-s )?([\w-]+)/g)].map(([, name]) => name);
  const blocks = pages.flatMap((page) => codeBlocksIn(read(page))).filter(({ lang }) => lang === "sh");
  const covered = [read(".ci/run"), ...blocks.map(({ text }) => text)].flatMap(scriptsIn);
  const mentioned = pages
    .flatMap((page) => tokensIn(read(page), "codespan"))
    .flatMap(({ text }) => (exceptions.some(({ command }) => command.test(text)) ? [] : scriptsIn(text)));
  expect([...new Set(mentioned)].filter((script) => !covered.includes(script))).toEqual([]);
});

describe("the commands of", () => {
  const fixtures = mkdtempSync(join(tmpdir(), "wyrm-fixtures-"));
  afterAll(() => rmSync(fixtures, { recursive: true }));
  let isMade = false;

  const llvm = ["clang-14", "llvm-as-14", "clang-22", "opt-22", "lli-22", "wasm-ld-22"];
  const testPage = testWithTools(...llvm, "cc", "csmith", "gdb", "make").concurrent;
  for (const page of pages) {
    const steps = stepsOfPage(page);
    if (steps.length === 0) continue;
    testPage(page, { timeout: 600_000 }, async () => {
      if (!isMade) execFileSync(join(root, "tools/manual/fixtures/make.sh"), { cwd: fixtures });
      isMade = true;
      await runSteps(steps, fixtures);
    });
  }
});
