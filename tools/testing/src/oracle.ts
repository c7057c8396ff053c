import { expect, type TestAPI, test } from "vitest";
import which from "which";
import { runTool } from "./commands.ts";

/**
 * vitest's `test`, for tests that need the named tools, such as `llvm-as-22`. Where one is not on PATH they are skipped
 * with a message, or fail if `WYRM_REQUIRE_LLVM` is 1.
 */
export function testWithTools(...tools: string[]): TestAPI {
  const missing = tools.filter((tool) => which.sync(tool, { nothrow: true }) === null);
  if (missing.length === 0) return test;
  const problem = `${missing.join(", ")} not found on PATH`;
  const required = process.env.WYRM_REQUIRE_LLVM === "1";
  if (!required) process.stderr.write(`SKIPPED: tests that need ${tools.join(", ")} (${problem})\n`);
  return test.extend<{ tools: undefined }>({
    tools: [
      async ({ skip }) => {
        if (required) throw new Error(`${problem}, and WYRM_REQUIRE_LLVM=1 forbids skipping`);
        skip(problem);
      },
      { auto: true },
    ],
  });
}

/** Runs a tool, which must end well and complain of nothing. */
export function expectSuccess(tool: string, args: readonly string[], input: string | Uint8Array): void {
  const { status, stderr } = runTool(tool, args, input);
  expect({ tool, status, stderr }).toEqual({ tool, status: 0, stderr: "" });
}
