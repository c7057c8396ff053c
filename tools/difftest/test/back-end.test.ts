import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { testWithTools, toolBytes } from "@wyrm/testing";
import { expect, onTestFinished } from "vitest";
import { backEnd, csmithPrograms, type ProgramMaker } from "../src/back-end.ts";
import { difftest } from "../src/difftest.ts";
import { signaturePrograms } from "../src/signatures/programs.ts";
import { type Target, targets } from "../src/targets.ts";

const test = testWithTools("csmith", "clang-14", "clang-22", "cc", "prlimit", "wasm-ld-22");
/** A short program. */
const SEED = 5;

async function run(target: Target, maker: ProgramMaker) {
  const folder = mkdtempSync(join(tmpdir(), "wyrm-difftest-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return (await difftest(backEnd(target, maker), { count: 1, seed: SEED, jobs: 1, folder }).next()).value;
}

test.each(Object.values(targets))("a csmith program prints the same from our $name objects", async (target) => {
  expect(await run(target, csmithPrograms)).toEqual({ compared: 1, skipped: 0, failures: [] });
});

test.each(Object.values(targets))("random signatures pass values to clang's $name code and back", async (target) => {
  expect(await run(target, signaturePrograms)).toEqual({ compared: 1, skipped: 0, failures: [] });
});

test("a WASI program that prints nothing, fails or never ends does not pass", async () => {
  const folder = mkdtempSync(join(tmpdir(), "wyrm-difftest-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { clangFlags, link, run } = targets.wasm32;
  const behaviourOf = async (body: string) => {
    const [object, program] = [join(folder, "main.o"), join(folder, "main.wasm")];
    toolBytes("clang-22", [...clangFlags, "-c", "-xc", "-", "-o", object], `int main() { ${body} }`);
    await link([object], program);
    return run(program, 0.3);
  };
  expect(await behaviourOf("for (;;);")).toBe("no end within 0.3 s");
  expect(await behaviourOf("return 0;")).toBe("no output");
  expect(await behaviourOf("return 3;")).toBe("status 3");
  expect(await behaviourOf("__builtin_trap();")).toBe("RuntimeError: unreachable");
});

test("a build that prints something else is named", async () => {
  const spoiled: Target["run"] = (program, seconds) =>
    program.includes("-O2/") ? Promise.resolve("other") : targets["x86-64"].run(program, seconds);
  expect((await run({ ...targets["x86-64"], run: spoiled }, csmithPrograms)).failures).toMatchObject([
    { seed: SEED, found: "other", cause: "wrong at -O2 of 5-clang14-unoptimized.bc, -O2 of 5-clang22-O2.bc" },
  ]);
});
