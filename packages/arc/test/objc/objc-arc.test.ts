import { readFileSync } from "node:fs";
import { join } from "node:path";
import { testWithTools } from "@wyrm/testing";
import { expect } from "vitest";
import { compareOn, frontEndOutput, type Run, withExplicitClaims } from "./counting.ts";
import { randomSource } from "./random-source.ts";

const test = testWithTools("clang-22", "opt-22");
const INLINED = "cgscc(inline),function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)";

const total = (runs: Run[]) => runs.reduce((sum, { retains, releases }) => sum + retains + releases, 0);

function expectNoWorseThanLlvm(ir: string, preparation: string) {
  const { before, llvm, ours } = compareOn(ir, preparation);
  expect(ours.map(({ output }) => output)).toEqual(before.map(({ output }) => output));
  const worse = ours.filter((run, index) => run.retains > llvm[index]!.retains || run.releases > llvm[index]!.releases);
  expect(worse).toEqual([]);
  expect(total(llvm)).toBeLessThan(total(before));
}

const source = readFileSync(join(import.meta.dirname, "programs.m"), "utf8");

test("clang's output counts no more than after LLVM's pass", { timeout: 120_000 }, () => {
  expectNoWorseThanLlvm(frontEndOutput(source), "sroa");
});

test("nor does it once inlined, with its claims as calls", { timeout: 120_000 }, () => {
  expectNoWorseThanLlvm(withExplicitClaims(frontEndOutput(source)), INLINED);
});

test("nor do random programs", { timeout: 120_000 }, () => {
  expectNoWorseThanLlvm(withExplicitClaims(frontEndOutput(randomSource(2, 25))), INLINED);
});
