import { join } from "node:path";
import { expect, test } from "vitest";
import { fuzz } from "../src/supervisor.ts";

test.each(["text", "bitcode"] as const)("mutated %s ends in a module or an error with a position", async (format) => {
  const { accepted, refused, failures } = await fuzz({ format, count: 3000, seed: 1 });
  expect(failures.map(({ index, group, detail }) => `case ${index}: ${group}\n${detail}`)).toEqual([]);
  expect(accepted + refused).toBe(3000);
  // Mutations that always or never broke their input would test little.
  expect(accepted).toBeGreaterThan(100);
  expect(refused).toBeGreaterThan(1000);
});

test("hangs, crashes and exceptions are each reported with their input, and the run goes on", async () => {
  const child = join(import.meta.dirname, "unruly-child.ts");
  const { accepted, failures } = await fuzz({ format: "text", count: 8, seed: 1, hangSeconds: 2, child });
  expect(failures.map(({ group, count, input }) => [group, count, input.toString()])).toEqual([
    ["exception", 2, "short"],
    ["hang in case 1", 1, "hang"],
    ["crash in case 3", 1, "crash"],
  ]);
  expect(accepted).toBe(4);
});
