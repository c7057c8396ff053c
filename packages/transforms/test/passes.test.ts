/**
 * Runs the `.ll` files under `passes/`. Each `; RUN: wyrm opt -S -passes=LIST %s | FileCheck %s ...` line is one test.
 * `--extensions` may stand before `-passes`.
 * A file that defines `@main` must also return 0 from it, before and after.
 */
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseModule, printModule } from "@wyrm/ir-text";
import { expectSuccess, testWithTools } from "@wyrm/testing";
import { expect } from "vitest";
import { exportStock, parsePipeline, runPipeline } from "../src/index.ts";

const folder = new URL("passes/", import.meta.url);
const test = testWithTools("FileCheck-22", "llvm-as-22", "lli-22");

function forLlvm(module) {
  exportStock(module);
  return printModule(module);
}

for (const name of readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".ll"))) {
  const path = fileURLToPath(new URL(name, folder));
  const source = readFileSync(path, "utf8");
  const runs = [...source.matchAll(/^; RUN: wyrm opt -S( --extensions)? -passes=(\S+) %s \| FileCheck %s(.*)$/gm)];
  test(name, () => {
    expect(runs.length, "RUN lines of the usual form").toBe(Math.max(1, source.split("; RUN:").length - 1));
    const isProgram = /^define i32 @main\(/m.test(source);
    if (isProgram) expectSuccess("lli-22", [], source.includes("--extensions") ? forLlvm(parseModule(source)) : source);
    for (const [, extensions, list, flags] of runs) {
      const module = parseModule(source, { fileName: name });
      runPipeline(module, parsePipeline(list), { verifyEach: true });
      const output = printModule(module, { extensions: extensions !== undefined });
      expectSuccess("FileCheck-22", [path, ...flags.split(" ").filter(Boolean)], output);
      if (isProgram) expectSuccess("lli-22", [], forLlvm(module));
      else expectSuccess("llvm-as-22", ["-disable-output"], forLlvm(module));
    }
  });
}
