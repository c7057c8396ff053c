/** Builds and runs Wisp programs for the tests. */
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compile, type Level } from "@wyrm/driver";
import type { Module } from "@wyrm/ir-core";
import { runTool, toolBytes } from "@wyrm/testing/commands";

const folder = new URL("../programs/", import.meta.url);

export const programs = readdirSync(folder).flatMap((name) => (name.endsWith(".wisp") ? name.slice(0, -5) : []));

export function readProgram(name: string, extension = "wisp"): string {
  return readFileSync(new URL(`${name}.${extension}`, folder), "utf8");
}

export function inFolder<T>(use: (folder: string) => T): T {
  const scratch = mkdtempSync(join(tmpdir(), "wisp-"));
  try {
    return use(scratch);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

export function withExecutable<T>(module: Module, level: Level, use: (path: string) => T): T {
  return inFolder((scratch) => {
    const [object, executable] = [join(scratch, "program.o"), join(scratch, "program")];
    writeFileSync(object, compile(module, { level }).output);
    toolBytes("cc", [object, "-o", executable]);
    return use(executable);
  });
}

/** Standard error follows standard output. */
export function runNatively(module: Module, level: Level): { status: number | null; output: string } {
  const { status, stdout, stderr } = withExecutable(module, level, (path) => runTool(path, []));
  return { status, output: stdout + stderr };
}

const COUNTING = /^(copy|destroy|\w+_(acquire|release))$/;

/** Splits what a checking build printed. Calls on null, and the releases that free an object, are not operations. */
export function talliesIn(printed: string): { output: string; operations: number; leaked: number } {
  const [output, report] = printed.split(/^rc: /m) as [string, string];
  const tallies = new Map([...report.matchAll(/(\w+)=(\d+)/g)].map(([, key, count]) => [key!, Number(count)]));
  const calls = [...tallies].reduce((sum, [key, count]) => sum + (COUNTING.test(key) ? count : 0), 0);
  return { output, operations: calls - tallies.get("last")! - tallies.get("null")!, leaked: tallies.get("leaked")! };
}

/** The counting calls in the code, whether or not they run. */
export function countingCallsIn({ functions }: Module): number {
  const operations = functions.filter(({ name }) => name.startsWith("rc.") && COUNTING.test(name.slice(3)));
  return operations.reduce((sum, { users }) => sum + users.length, 0);
}
