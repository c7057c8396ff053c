import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runTool, testWithTools, toolText } from "../src/index.ts";

/** Runs vitest on tests whose tool does not exist. */
function runWithoutTool(required: string): { status: number | null; output: string } {
  const cache = join(import.meta.dirname, "../.cache");
  mkdirSync(cache, { recursive: true });
  const root = mkdtempSync(join(cache, "oracle-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFileSync(join(root, "vitest.config.js"), "export default {};");
  writeFileSync(
    join(root, "absent.test.ts"),
    `import { testWithTools } from "../../src/oracle.ts";
     const test = testWithTools("llvm-as-0");
     test("plain", () => {});
     test.each([1])("each %i", () => {});`,
  );
  const vitest = join(import.meta.dirname, "../../../node_modules/vitest/vitest.mjs");
  const env = { ...process.env, WYRM_REQUIRE_LLVM: required, NO_COLOR: "1" };
  const { status, stdout, stderr } = spawnSync(process.execPath, [vitest, "run"], { cwd: root, env, encoding: "utf8" });
  return { status, output: stdout + stderr };
}

test("a missing tool skips its tests with a message", () => {
  const { status, output } = runWithoutTool("");
  expect(output).toContain("SKIPPED: tests that need llvm-as-0");
  expect(output).toContain("2 skipped");
  expect(status).toBe(0);
});

test("a missing tool fails its tests when LLVM is required", () => {
  const { status, output } = runWithoutTool("1");
  expect(output).toContain("llvm-as-0 not found on PATH");
  expect(output).toContain("2 failed");
  expect(status).toBe(1);
});

testWithTools("opt-22")("a tool's output and its refusal both come back", () => {
  expect(toolText("opt-22", ["-S"], "@g = global i32* null")).toContain("@g = global ptr null");
  expect(runTool("opt-22", ["-S"], "nonsense").status).toBe(1);
  expect(() => toolText("opt-22", ["-S"], "nonsense")).toThrow("opt-22 -S ended with 1");
});
