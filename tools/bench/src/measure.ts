import { spawnSync } from "node:child_process";
import { readFileSync, rmSync, statSync } from "node:fs";

export type Command = readonly [program: string, ...args: string[]];

/** The cost of one run. */
export interface Sample {
  readonly milliseconds: number;
  readonly peakBytes: number;
  readonly outputBytes: number;
}

export type Pair = readonly [ours: Sample, reference: Sample];

// Loading extra certificates would add tens of milliseconds to every start of Node.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

function measure(command: Command, out: string): Sample {
  const usageFile = `${out}.usage`;
  rmSync(out, { recursive: true, force: true });
  const start = performance.now();
  const { error, status, stdout, stderr } = spawnSync("time", ["--format=%M", `--output=${usageFile}`, ...command], {
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const elapsed = performance.now() - start;
  if (error) throw error;
  // A script that times one library call prints the result.
  const milliseconds = Number(/^elapsed ([\d.]+)$/m.exec(stdout.toString())?.[1] ?? elapsed);
  if (status !== 0) throw new Error(`${command.join(" ")} ended with ${status}:\n${stderr.toString().slice(0, 2000)}`);
  // Doing nothing is fast, so a command that was given `out` must have made it.
  const outputBytes = command.includes(out) ? statSync(out).size : 0;
  return { milliseconds, peakBytes: Number(readFileSync(usageFile, "utf8")) * 1024, outputBytes };
}

/** Runs two commands in turn, so that a change in the machine's load falls on both. The first pair only warms caches. */
export function measurePairs([ours, reference]: readonly [Command, Command], out: string, runs: number): Pair[] {
  return Array.from({ length: runs + 1 }, (): Pair => [measure(ours, out), measure(reference, out)]).slice(1);
}
