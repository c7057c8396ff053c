/**
 * Runs the `.ll` files under `passes/`. Each `; RUN: wyrm opt -S -passes=LIST %s | FileCheck %s ...` line is one test.
 * A file that defines `@main` also runs with the checking runtime, before and after: it must return 0, print the same
 * and leak no more.
 */
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { printModule } from "@wyrm/ir-text";
import { expectSuccess, testWithTools } from "@wyrm/testing";
import { expect } from "vitest";
import { execute, optimize } from "./programs.ts";

const folder = new URL("passes/", import.meta.url);
const test = testWithTools("FileCheck-22", "llvm-as-22", "lli-22");

for (const name of readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".ll"))) {
  const path = fileURLToPath(new URL(name, folder));
  const source = readFileSync(path, "utf8");
  const runs = [...source.matchAll(/^; RUN: wyrm opt -S -passes=(\S+) %s \| FileCheck %s(.*)$/gm)];
  test(name, () => {
    expect(runs.length, "RUN lines of the usual form").toBe(Math.max(1, source.split("; RUN:").length - 1));
    const before = /^define i32 @main\(/m.test(source) ? execute(source) : null;
    if (before !== null) expect(before).toMatchObject({ status: 0 });
    for (const [, list, flags] of runs) {
      const output = printModule(optimize(source, list, name));
      expectSuccess("FileCheck-22", [path, ...flags.split(" ").filter(Boolean)], output);
      if (before === null) {
        expectSuccess("llvm-as-22", ["-disable-output"], output);
        continue;
      }
      const after = execute(output);
      expect(after).toMatchObject({ status: 0, output: before.output });
      expect(after.counts.leaked).toBeLessThanOrEqual(before.counts.leaked);
    }
  });
}
