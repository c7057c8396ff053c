import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runTool, testWithTools } from "@wyrm/testing";
import { expect, onTestFinished, test } from "vitest";
import { withoutBodies } from "../src/compilable.ts";
import { type Command, measurePairs, type Pair } from "../src/measure.ts";
import { meanLine, reportLines } from "../src/report.ts";
import { shapes, unoptimizedFunction } from "../src/shapes.ts";

testWithTools("llvm-as-14").each(Object.entries(shapes))("the %s module is valid typed-pointer IR", (_, shape) => {
  expect(runTool("llvm-as-14", ["-disable-output"], shape.generate(3))).toMatchObject({ status: 0, stderr: "" });
});

testWithTools("llvm-as-14")("so is the function for the optimiser", () => {
  expect(runTool("llvm-as-14", ["-disable-output"], unoptimizedFunction(3))).toMatchObject({ status: 0, stderr: "" });
});

test("a refused function becomes a declaration", () => {
  const define = (name: string) => `define internal fastcc i32 @${name}(i32 %0) unnamed_addr #1 {\n  ret i32 %0\n}\n`;
  expect(withoutBodies(define("f") + define("f.1"), new Set(["f"]))).toBe(
    `declare fastcc i32 @f(i32 %0)\n${define("f.1")}`,
  );
});

const pair = (ours: number, reference: number): Pair => [
  { milliseconds: ours, peakBytes: 30e6, outputBytes: 0 },
  { milliseconds: reference, peakBytes: 10e6, outputBytes: 0 },
];

test("the mean of rows is geometric", () => {
  const rows = [[pair(400, 100)], [pair(10, 10), pair(90, 10), pair(5, 10)]];
  expect(meanLine({ name: "all", metric: "time", target: 1.3 }, rows).slice(5)).toEqual(["2", "1 to 4", "1.3: MISSED"]);
});

test("the report gives the median and spread of pairwise comparisons, and judges the median", () => {
  const row = { name: "row", against: "other", targets: { time: 0.8, memory: 2, "extra ms": 0 } };
  expect(reportLines(row, [pair(50, 100), pair(300, 200), pair(70, 100)]).map((line) => line.slice(2))).toEqual([
    ["time", "70 ms", "100 ms", "0.7", "0.5 to 1.5", "0.8: met"],
    ["memory", "30 MB", "10 MB", "3", "3 to 3", "2: MISSED"],
    ["extra ms", "70 ms", "100 ms", "-30", "-50 to 100", "0: met"],
  ]);
});

testWithTools("time", "truncate")("only a command that succeeds and writes its output is measured", () => {
  const folder = mkdtempSync(join(tmpdir(), "wyrm-bench-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const out = join(folder, "out");
  const write = (bytes: number): Command => ["truncate", `--size=${bytes}`, out];
  expect(measurePairs([write(7), write(9)], out, 1)).toMatchObject([[{ outputBytes: 7 }, { outputBytes: 9 }]]);
  expect(() => measurePairs([["false"], write(9)], out, 1)).toThrow("false ended with 1");
  expect(() => measurePairs([write(7), ["true", out]], out, 1)).toThrow("ENOENT");
});
