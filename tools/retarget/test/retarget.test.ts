import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { prepareFolder } from "@wyrm/difftest/programs";
import { testWithTools } from "@wyrm/testing";
import pLimit from "p-limit";
import { expect, onTestFinished } from "vitest";
import { faultsAmong } from "../src/builds.ts";
import { randomProgram } from "../src/programs.ts";

/** A short program. */
const SEED = 5;

testWithTools(
  "csmith",
  "clang-22",
  "llc-14",
  "llc-22",
  "cc",
  "prlimit",
)("a random program passes for LLVM 14, and planted faults are named", { timeout: 120_000 }, async () => {
  const folder = mkdtempSync(join(tmpdir(), "wyrm-retarget-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const work = join(folder, "work");
  prepareFolder(work);
  const planted = (name: string, text: string) => {
    writeFileSync(join(folder, name), text);
    return { modules: [join(folder, name)], libraries: [], expected: "" };
  };
  const random = (await randomProgram(SEED, work))!;
  const failing = planted("failing.ll", "define i32 @main() {\n  ret i32 3\n}");
  const refused = planted("refused.ll", 'declare void @f(target("image"))');
  expect(random.modules).toHaveLength(2);

  const faults = await faultsAmong([random, failing, refused], {
    releases: [14],
    level: 0,
    jobs: 1,
    limit: pLimit(1),
    work,
  });
  const of = (program: object) => faults.filter((fault) => fault.program === program);
  expect(of(random)).toEqual([]);
  expect(of(failing).map(({ build, found }) => `${build}: ${found}`)).toEqual([
    "text for LLVM 14: status 3",
    "text for LLVM 14, upgraded again: status 3",
    "bitcode for LLVM 14: status 3",
  ]);
  expect(of(refused).map(({ found }) => /LLVM 16/.test(found))).toEqual([true, true]);
});
