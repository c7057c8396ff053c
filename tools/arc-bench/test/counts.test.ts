import { testWithTools, toolText } from "@wyrm/testing";
import { expect } from "vitest";
import { twinOf } from "../src/builds.ts";
import { countsAroundOptimizing } from "../src/counts.ts";
import { benchmarks } from "../src/index.ts";

const test = testWithTools("clang-22");

test.each([
  ["ownership", 0.9],
  ["plain", 0.5],
] as const)(
  "in %s form, a share of %d of the operations goes",
  (form, share) => {
    const gone = benchmarks.map((name) => {
      const [before, after] = countsAroundOptimizing(name, form);
      expect(after.output).toBe(toolText(twinOf(name, "manual", 2), []));
      // Only one program has objects that cross threads.
      expect([name, after.atomic > 0]).toEqual([name, name === "pipeline"]);
      return 1 - after.operations / before.operations;
    });
    expect(gone.reduce((sum, each) => sum + each) / gone.length).toBeGreaterThan(share);
  },
  120_000,
);
