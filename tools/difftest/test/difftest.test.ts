import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { testWithTools } from "@wyrm/testing";
import { expect, onTestFinished } from "vitest";
import { difftest } from "../src/difftest.ts";
import { optimizer } from "../src/optimizer.ts";

const test = testWithTools("csmith", "clang-22", "lli-22", "prlimit");
/** A short program. */
const SEED = 5;

async function run(passes: string) {
  const folder = mkdtempSync(join(tmpdir(), "wyrm-difftest-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const flags = [`--passes=${passes}`, `--plugin=${join(import.meta.dirname, "planted.js")}`];
  const { value } = await difftest(optimizer(flags), { count: 1, seed: SEED, jobs: 1, folder }).next();
  return { ...value, files: readdirSync(folder).sort() };
}

test("a sound pipeline passes and leaves nothing behind", { timeout: 120_000 }, async () => {
  expect(await run("default<O2>")).toEqual({ compared: 1, skipped: 0, failures: [], files: [] });
});

test("a planted miscompile is caught and blamed on its pass", { timeout: 120_000 }, async () => {
  expect(await run("sroa,miscompile,simplifycfg,globaldce")).toMatchObject({
    failures: [{ seed: SEED, cause: expect.stringMatching(/^the pass miscompile on @crc32_byte changes it/) }],
    files: [`${SEED}.ll`, `${SEED}.optimized.ll`],
  });
});

test("so is a pass that leaves invalid IR", { timeout: 120_000 }, async () => {
  expect((await run("sroa,mistype")).failures).toMatchObject([
    { cause: expect.stringMatching(/^the pass mistype on @crc32_byte left invalid IR/) },
  ]);
});
