import { AnalysisCache } from "@wyrm/ir-core";
import { parseModule } from "@wyrm/ir-text";
import { expect, test } from "vitest";
import { callGraph, dominators, liveness } from "../src/index.ts";

test.each([
  ["f", "none", ["dominators of f", "liveness of f", "dominators of g", "liveness of g", "calls"]],
  ["f", "instructions", ["dominators of f", "dominators of g", "liveness of g"]],
  ["f", "cfg", ["dominators of g", "liveness of g"]],
  ["the module", "instructions", ["dominators of f", "dominators of g"]],
  ["the module", "cfg", []],
])("a change to %s of the kind %s keeps %j", (unit, change, kept) => {
  const module = parseModule("define void @f() { ret void }\ndefine void @g() { ret void }");
  const [f, g] = module.functions;
  const cache = new AnalysisCache();
  const ask = () => ({
    "dominators of f": cache.get(dominators, f),
    "liveness of f": cache.get(liveness, f),
    "dominators of g": cache.get(dominators, g),
    "liveness of g": cache.get(liveness, g),
    calls: cache.get(callGraph, module),
  });
  const before = ask();
  cache.invalidate(unit === "f" ? f : module, change);
  const after = ask();
  expect(Object.keys(before).filter((name) => before[name] === after[name])).toEqual(kept);
});

test("an analysis runs once, even if its answer is undefined", () => {
  const [fn] = parseModule("define void @f() { ret void }").functions;
  let runs = 0;
  const analysis = { compute: () => void runs++ };
  const cache = new AnalysisCache();
  cache.get(analysis, fn);
  cache.get(analysis, fn);
  expect(runs).toBe(1);
});
