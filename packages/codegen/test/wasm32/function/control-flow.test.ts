import { expect, test } from "vitest";
import { Random } from "../../legalize/values.ts";
import {
  type Cfg,
  interpret,
  isIrreducible,
  ladderShape,
  nestedShape,
  randomCfg,
  randomShape,
  textOf,
  wheelShape,
} from "./random-cfg.ts";
import { compiled, LEVELS, load, WASM_HEADER } from "./support.ts";

// For a long run, raise these.
const [seed, count] = [Number(process.env.WYRM_SEED ?? 1), Number(process.env.WYRM_CFGS ?? 100)];
const CFGS_PER_MODULE = 50;
/** Each block has five operations, and each edge three values. */
const MAX_BYTES_PER_BLOCK_OR_EDGE = 18;
const OUT_OF_FUEL = Symbol("out of fuel");

const sizeOf = ({ blocks, edgeCount }: Cfg): number => blocks.length + edgeCount;

/** The blocks and hashes of one random walk, and its result if it ends in time. */
function walk(
  { blocks }: Cfg,
  walkSeed: number,
  fuel: number,
  run: (visit: (block: number, hash: number) => number) => number,
) {
  const random = new Random(walkSeed);
  const path: number[] = [];
  try {
    path.push(
      run((block, hash) => {
        if (path.push(block, hash) > fuel * 2) throw OUT_OF_FUEL;
        return random.below(blocks[block].successors.length || 1);
      }),
    );
  } catch (error) {
    if (error !== OUT_OF_FUEL) throw error;
  }
  return path.join();
}

/** Checks the paths through each function, and gives the module's bytes for each block or edge. */
function check(cfgs: Cfg[], level: 0 | 2, fuel: number): number {
  const text = `${WASM_HEADER}declare i32 @visit(i32, i32)\n${cfgs.map((cfg, i) => textOf(cfg, `f${i}`)).join("")}`;
  const bytes = compiled(text, level);
  let current: (block: number, hash: number) => number;
  const exports = load(bytes, { visit: (block: number, hash: number) => current(block, hash) });
  for (const [i, cfg] of cfgs.entries()) {
    for (let round = 0; round < 8; round++) {
      const actual = walk(cfg, round, fuel, (visit) => {
        current = visit;
        return exports[`f${i}`](round, 5, 7);
      });
      const expected = walk(cfg, round, fuel, (visit) => interpret(cfg, visit, round, 5, 7));
      if (actual !== expected) expect(actual, textOf(cfg, "f")).toBe(expected);
    }
  }
  return bytes.length / cfgs.reduce((sum, cfg) => sum + sizeOf(cfg), 0);
}

test("random graphs validate, follow the right path and have code of linear size", { timeout: count * 200 }, ({
  annotate,
}) => {
  const random = new Random(seed);
  let irreducible = 0;
  let greatest = 0;
  for (let done = 0; done < count; done += CFGS_PER_MODULE) {
    const cfgs = Array.from({ length: CFGS_PER_MODULE }, () =>
      randomCfg(random, randomShape(random, 2 + random.below(random.pick([6, 15, 15, 60])))),
    );
    irreducible += cfgs.filter(isIrreducible).length;
    for (const level of LEVELS) greatest = Math.max(greatest, check(cfgs, level, 150));
  }
  expect(irreducible).toBeGreaterThan(count / 5);
  expect(greatest).toBeLessThan(MAX_BYTES_PER_BLOCK_OR_EDGE);
  return annotate(`${irreducible} of ${count} irreducible; at most ${greatest.toFixed(1)} bytes for a block or edge`);
});

const shapes = {
  random: (size: number) => randomShape(new Random(seed), size, size),
  nested: nestedShape,
  ladder: ladderShape,
  wheel: wheelShape,
};
const large = Number(process.env.WYRM_BLOCKS ?? 600);

test.for(Object.entries(shapes))(
  "a %s graph of any size has as many bytes for each block",
  { timeout: large * 40 },
  ([, shapeOf], { annotate }) => {
    const random = new Random(seed);
    const small = LEVELS.map((level) => check([randomCfg(random, shapeOf(100))], level, 5000))[1];
    const big = check([randomCfg(random, shapeOf(large))], 2, 5000);
    // Indexes and depths take a byte or two more.
    expect(big).toBeLessThan(small * 1.4);
    return annotate(`${small.toFixed(1)} bytes for a block or edge at 100 blocks, and ${big.toFixed(1)} at ${large}`);
  },
);

test("a switch may have more cases than one table holds", { timeout: 60_000 }, () => {
  const cases = Array.from({ length: 8000 }, (_, i) => `i32 ${i * 9 - 50}, label %b${i % 3}`);
  const exits = [0, 1, 2, 3].map((i) => `b${i}:\nret i32 ${i}`);
  const { f } = load(
    compiled(
      `${WASM_HEADER}define i32 @f(i32 %x) {\nswitch i32 %x, label %b3 [${cases.join("\n")}]\n${exits.join("\n")}\n}`,
    ),
  );
  const inputs = [-(2 ** 31), -51, -50, -41, 0, 9 * 4001 - 50, 9 * 7999 - 50, 9 * 8000 - 50, 2 ** 31 - 1];
  expect(inputs.map((x) => f(x))).toEqual([3, 3, 0, 1, 3, 2, 1, 3, 3]);
});

test.each(LEVELS)("a long chain of operations needs no recursion, at level %i", { timeout: 60_000 }, (level) => {
  const length = 12_000;
  const chain = Array.from({ length }, (_, i) => `%v${i + 1} = add i32 %v${i}, %v0`);
  const { f } = load(
    compiled(`${WASM_HEADER}define i32 @f(i32 %v0) {\n${chain.join("\n")}\nret i32 %v${length}\n}`, level),
  );
  expect(f(3)).toBe(3 * (length + 1));
});
