import { parseModule, printFunction } from "@wyrm/ir-text";
import { expect, test } from "vitest";
import { passes, runPipeline } from "../../src/index.ts";
import { compile, POISON, UNDEFINED_BEHAVIOUR } from "./evaluate.ts";
import { randomFunction, seeded } from "./generate.ts";

const valuesOf = ({ type }) => [POISON, ...Array(2 ** type.bits).keys()];

/** Arguments for which `after` does something that `before` may not, or null. */
function counterexample(fn, before, after) {
  const [firsts, seconds] = fn.arguments.map(valuesOf);
  for (const a of firsts) {
    for (const b of seconds) {
      const expected = before([a, b]);
      if (expected === UNDEFINED_BEHAVIOUR) continue;
      const found = after([a, b]);
      if (found === UNDEFINED_BEHAVIOUR || (expected !== POISON && found !== expected))
        return { a, b, expected, found };
    }
  }
  return null;
}

test("instcombine refines random integer functions, for all arguments and for poison", () => {
  const below = seeded(1);
  const sources = Array.from({ length: 3000 }, (_, index) => randomFunction(`f${index}`, below));
  const module = parseModule(sources.join(""));
  const originals = module.functions.map(compile);
  const counts = {};
  runPipeline(module, [passes.instcombine], {
    verifyEach: true,
    onStatistic: (_pass, statistic, amount) => {
      counts[statistic] = (counts[statistic] ?? 0) + amount;
    },
  });
  for (const [index, before] of originals.entries()) {
    const fn = module.functions[index];
    const found = counterexample(fn, before, compile(fn));
    if (found !== null) expect(found, `${sources[index]}became\n${printFunction(fn)}`).toBeNull();
  }

  expect(counts).not.toHaveProperty(["functions left unfinished"]);
  const families = ["arithmetic", "shifts", "bitwise operations", "integer conversions", "comparisons", "selects"];
  const statistics = [
    ...[...families, "phis", "conditions"].map((family) => `${family} rewritten`),
    ...["unused bits dropped", "rotations and byte swaps found", "pairs of comparisons merged"],
    "operations folded into selects and phis",
  ];
  for (const statistic of statistics) expect(counts[statistic], statistic).toBeGreaterThan(10);
}, 60_000);

test("the check tells a rewrite that adds poison from one that removes it", () => {
  const { functions } = parseModule(`
    define i1 @select(i1 %a, i1 %b) {
      %r = select i1 %a, i1 %b, i1 false
      ret i1 %r
    }
    define i1 @and(i1 %a, i1 %b) {
      %r = and i1 %a, %b
      ret i1 %r
    }`);
  const [select, and] = functions.map(compile);
  expect(counterexample(functions[0], select, and)).toEqual({ a: 0, b: POISON, expected: 0, found: POISON });
  expect(counterexample(functions[0], and, select)).toBeNull();
});
