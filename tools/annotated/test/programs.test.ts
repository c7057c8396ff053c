import { testWithTools } from "@wyrm/testing";
import { expect } from "vitest";
import { LIES } from "../src/annotator.ts";
import { check, ROUTES } from "../src/check.ts";

const test = testWithTools("opt-22", "lli-22");
const passes = "default<O2>";

test("programs with true annotations print the same on every route", () => {
  const outcomes = check({ seed: 1, count: 25, passes, routes: ROUTES });
  expect(outcomes).toEqual(ROUTES.map((route) => ({ route, failures: [] })));
});

/** For each kind of lie, a program in which both optimisers act on it. */
const BROKEN = { tag: 20, lists: 20, nonnull: 1, range: 7, noalias: 3 };

for (const lie of LIES) {
  test(`a false annotation is noticed: ${lie}`, () => {
    const options = { seed: BROKEN[lie], count: 1, passes, routes: ["wyrm", "llvm"] };
    expect(check(options).map(({ failures }) => failures.length)).toEqual([0, 0]);
    expect(check({ ...options, lie }).map(({ failures }) => failures.length)).toEqual([1, 1]);
  });
}
