/** Running other programs. Free of vitest, so that the tools can share it. */
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";

type Input = string | Uint8Array;

/** How a tool ended. `status` is null when a signal killed it. */
export interface ToolResult {
  readonly status: number | null;
  readonly stdout: Buffer;
  readonly stderr: string;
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

/** The command line that starts Wyrm: the `WYRM` variable split at spaces, or else this checkout's built command. */
export function wyrmCommand(): [program: string, ...args: string[]] {
  const [program, ...args] = process.env.WYRM?.trim().split(/\s+/) ?? [];
  if (program) return [program, ...args];
  return [process.execPath, join(import.meta.dirname, "../../../packages/driver/bin/wyrm.js")];
}

/** Returns `path`, first calling `make` if nothing is there. An interrupted `make` leaves nothing at `path`. */
export function cached(path: string, make: (temporary: string) => void): string {
  if (existsSync(path)) return path;
  process.stderr.write(`Preparing ${path}\n`);
  const temporary = `${path}.partial-${process.pid}`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    make(temporary);
    if (!existsSync(path)) renameSync(temporary, path);
  } finally {
    rmSync(temporary, { recursive: true, force: true });
  }
  return path;
}
