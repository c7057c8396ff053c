import { testWithTools } from "@wyrm/testing";
import { expect } from "vitest";
import { compiled, compiledByLlvm, levels, linkAndRun } from "./native.ts";
import { randomProgram } from "./random-code.ts";

const COUNT = 120;
const linesOf = (object: Uint8Array) => linkAndRun(object).stdout.toString().trim().split("\n");

testWithTools("llc-22", "cc")("random functions compute what they do through llc", { timeout: 120_000 }, () => {
  const text = randomProgram(1, COUNT);
  const expected = linesOf(compiledByLlvm(text));
  expect(new Set(expected).size).toBe(COUNT);
  for (const level of levels) expect(linesOf(compiled(text, level))).toEqual(expected);
});
