import { spawnSync } from "node:child_process";
import { type TestAPI, test } from "vitest";
import which from "which";

type Input = string | Uint8Array;

/** How a tool ended. `status` is null when a signal killed it. */
export interface ToolResult {
  readonly status: number | null;
  readonly stdout: Buffer;
  readonly stderr: string;
}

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

/** Runs a tool with `input` on its standard input, whatever its exit status. */
export function runTool(tool: string, args: readonly string[], input: Input = ""): ToolResult {
  const { error, status, stdout, stderr } = spawnSync(tool, args, { input, maxBuffer: Number.POSITIVE_INFINITY });
  // A tool may exit before it has read all its input; its status then tells the story.
  if (error && (error as NodeJS.ErrnoException).code !== "EPIPE") throw error;
  return { status, stdout, stderr: stderr.toString() };
}

/** The standard output of a tool that must succeed. Throws with the tool's message if it does not. */
export function toolBytes(tool: string, args: readonly string[], input?: Input): Uint8Array {
  const { status, stdout, stderr } = runTool(tool, args, input);
  if (status !== 0) throw new Error(`${[tool, ...args].join(" ")} ended with ${status ?? "a signal"}:\n${stderr}`);
  return new Uint8Array(stdout);
}

/** As {@link toolBytes}, decoded as UTF-8. */
export function toolText(tool: string, args: readonly string[], input?: Input): string {
  return new TextDecoder().decode(toolBytes(tool, args, input));
}
