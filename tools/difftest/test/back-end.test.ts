import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { testWithTools } from "@wyrm/testing";
import { expect, onTestFinished } from "vitest";
import { backEnd, csmithPrograms, type ProgramMaker } from "../src/back-end.ts";
import { difftest } from "../src/difftest.ts";
import { signaturePrograms } from "../src/signatures/programs.ts";
import { type Target, targets } from "../src/targets.ts";

const test = testWithTools("csmith", "clang-14", "clang-22", "cc", "prlimit");
/** A short program. */
const SEED = 5;

async function run(target: Target, maker: ProgramMaker) {
  const folder = mkdtempSync(join(tmpdir(), "wyrm-difftest-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return (await difftest(backEnd(target, maker), { count: 1, seed: SEED, jobs: 1, folder }).next()).value;
}

test("a csmith program prints the same from our objects", async () => {
  expect(await run(targets["x86-64"], csmithPrograms)).toEqual({ compared: 1, skipped: 0, failures: [] });
});

test("random signatures pass their values to clang's code and back", async () => {
  expect(await run(targets["x86-64"], signaturePrograms)).toEqual({ compared: 1, skipped: 0, failures: [] });
});

test("a build that prints something else is named", async () => {
  const { link } = targets["x86-64"];
  const spoiled: Target["link"] = (objects, program) =>
    program.includes("-O2/") ? Promise.resolve(["echo", "other"]) : link(objects, program);
  expect((await run({ ...targets["x86-64"], link: spoiled }, csmithPrograms)).failures).toMatchObject([
    { seed: SEED, found: "other", cause: "wrong at -O2 of 5-clang14-unoptimized.bc, -O2 of 5-clang22-O2.bc" },
  ]);
});
