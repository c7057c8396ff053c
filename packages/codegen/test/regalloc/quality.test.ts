import { describe, expect, test } from "vitest";
import { BlockFlag } from "../../src/machine/machine-function.ts";
import { RegisterAllocator } from "../../src/regalloc/allocator.ts";
import { x86 } from "./random-function.ts";
import { Sketch } from "./sketch.ts";

const several = (count: number, make: () => number) => Array.from({ length: count }, make);
const layoutOf = (fn: Sketch) => {
  const { layout, layoutCount } = fn.allocate();
  return [...layout.subarray(0, layoutCount)];
};

describe("a hot loop has no moves", () => {
  test("though it carries values, uses constants and has many values live across it", () => {
    const fn = new Sketch(3);
    const idle = several(30, () => fn.make());
    const step = idle[0]!;
    fn.jump(1, idle.slice(1, 7));
    const next = fn.begin(1, 6).map((value) => fn.update(fn.update(value, step), fn.newConstant(0, 8, false, 0)));
    fn.read(next[0]!);
    fn.edge(1, next);
    fn.edge(2);
    fn.begin(2);
    for (const value of [...idle, ...next]) fn.read(value);
    expect(fn.movesWithin(fn.allocate(), 1)).toBe(0);
  });

  test("though it seldom calls", () => {
    const fn = new Sketch(5);
    fn.jump(
      1,
      several(12, () => fn.make()),
    );
    const next = fn.begin(1, 12).map((value) => fn.update(value));
    fn.read();
    fn.edge(2, [], 1);
    fn.edge(3, [], 1000);
    fn.begin(2);
    fn.call();
    fn.jump(3);
    fn.begin(3);
    fn.read();
    fn.edge(1, next);
    fn.edge(4);
    fn.begin(4);
    fn.read();
    expect(fn.movesWithin(fn.allocate(), 1, 3)).toBe(0);
  });

  test("though it always calls, if callee-saved registers suffice", () => {
    const fn = new Sketch(3);
    const limit = fn.make();
    fn.jump(
      1,
      several(4, () => fn.make()),
    );
    const carried = fn.begin(1, 4);
    fn.call();
    const next = carried.map((value) => fn.update(value, limit));
    fn.read();
    fn.edge(1, next);
    fn.edge(2);
    fn.begin(2);
    fn.read();
    expect(fn.movesWithin(fn.allocate(), 1)).toBe(0);
  });
});

describe("layout", () => {
  test("rotates a loop that tests at its top", () => {
    const fn = new Sketch(4);
    fn.jump(1);
    fn.begin(1);
    fn.read();
    fn.edge(3);
    fn.edge(2);
    fn.begin(2);
    fn.read();
    fn.jump(1);
    fn.begin(3);
    fn.read();
    expect(layoutOf(fn)).toEqual([0, 2, 1, 3]);
  });

  test("puts a cold block last, and jumps over an empty one", () => {
    const fn = new Sketch(4);
    fn.read();
    fn.edge(1);
    fn.edge(2);
    fn.begin(1);
    fn.markBlock(1, BlockFlag.cold);
    fn.read();
    fn.jump(3);
    fn.begin(2);
    fn.jump(3);
    fn.begin(3);
    fn.read();
    expect(layoutOf(fn)).toEqual([0, 3, 1]);
  });

  test("keeps one block of an empty endless loop", () => {
    const fn = new Sketch(3);
    fn.jump(1);
    fn.begin(1);
    fn.jump(2);
    fn.begin(2);
    fn.jump(1);
    expect(layoutOf(fn)).toEqual([0, 1]);
  });
});

test.each([
  [false, 8],
  [true, 80],
])("with callsSetjmp %s, ten spills that are apart take %i bytes", (callsSetjmp, bytes) => {
  const fn = new Sketch(1);
  fn.callsSetjmp = callsSetjmp;
  for (let i = 0; i < 10; i++) {
    const value = fn.make();
    fn.call();
    fn.read(value);
  }
  expect(fn.allocate(false).spillBytes).toBe(bytes);
});

/** Loops nested `count` deep, with `count` values that are live through them all. */
function deepNest(count: number): Sketch {
  const fn = new Sketch(2 * count + 2);
  const values = several(count, () => fn.make());
  fn.jump(1, [values[0]!]);
  let latest = 0;
  for (let block = 1; block <= count; block++) {
    latest = fn.update(fn.begin(block, 1)[0]!, values[block - 1]!);
    fn.jump(block + 1, block < count ? [latest] : []);
  }
  for (let block = count + 1; block <= 2 * count; block++) {
    fn.begin(block);
    fn.call();
    fn.edge(2 * count + 1 - block, [latest]);
    fn.edge(block + 1);
  }
  fn.begin(2 * count + 1);
  for (const value of values) fn.read(value);
  return fn;
}

test("an allocation is still right once exact liveness has run out of steps", () => {
  expect(deepNest(250).allocate().spillBytes).toBeGreaterThan(240 * 8);
});

test.each([false, true])(
  "ten times the function takes about ten times as long (optimize: %s)",
  { timeout: 60_000 },
  (optimize) => {
    const allocator = new RegisterAllocator(optimize);
    const timeOf = (fn: Sketch) => {
      const before = process.cpuUsage();
      allocator.allocate(fn, x86);
      return process.cpuUsage(before).user;
    };
    const small = deepNest(2000);
    const smallTime = Math.max(timeOf(small), 10_000);
    expect(timeOf(deepNest(20_000))).toBeLessThan(30 * smallTime);
  },
);
