import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isRelocation, pointersOf, statepointOf } from "@wyrm/ir-core/internal";
import { testWithTools } from "@wyrm/testing";
import { afterAll, expect } from "vitest";
import { compare, complaintsAbout, differences, lowered, referenceFor } from "../src/difftest.ts";
import { randomPrograms } from "../src/generator.ts";
import { objectOf, Toolchain } from "../src/toolchain.ts";

const test = testWithTools("llc-22", "opt-22", "cc");
const options = { timeout: 300_000 };
const folder = mkdtempSync(join(tmpdir(), "wyrm-gc-difftest-"));
const toolchain = new Toolchain(folder);
afterAll(() => rmSync(folder, { recursive: true }));

const seeds = Array.from({ length: 16 }, (_, index) => index + 1);

test("random programs survive a collection at every allocation", options, () => {
  const builds = ["statepoints-O0", "statepoints-O2", "statepoints-O2-last", "shadow-stack-O0", "shadow-stack-O2"];
  expect(compare(seeds, builds, toolchain)).toEqual([]);
});

test("a missing relocation is caught by the verifiers, by our back end and at run time", options, () => {
  const module = lowered(randomPrograms(seeds, "statepoints"));
  const relocation = [...module.getFunction("start")!.instructions()].find(isRelocation)!;
  relocation.replaceAllUsesWith(pointersOf(relocation, statepointOf(relocation.operands[0]!)!)[1]);
  relocation.erase();
  expect(complaintsAbout(module)).toEqual([
    expect.stringContaining("after a statepoint without relocation"),
    expect.stringContaining("unrelocated"),
  ]);
  expect(() => objectOf(module, "wyrm", 0)).toThrow("without relocation");
  const run = toolchain.run(objectOf(module, "llc", 0));
  expect(differences(seeds, referenceFor(seeds, toolchain), run)).not.toEqual([]);
});

// llc-22 crashes on this one.
test.each([0, 2] as const)("vectors of derived pointers, and arguments in memory, at level %i", options, (level) => {
  const module = lowered(readFileSync(new URL("vectors.ll", import.meta.url), "utf8"));
  expect(complaintsAbout(module)).toEqual([]);
  expect(toolchain.run(objectOf(module, "wyrm", level), { hasMain: true })).toEqual({
    lines: ["1 2 3 42 16"],
    failure: null,
  });
});
