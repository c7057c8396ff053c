/** Runs WASI programs in one worker, since most need less time than Node takes to start. */
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { wasiRunner } from "@wyrm/programs/wasi";
import pLimit from "p-limit";

const POLL_MILLISECONDS = 50;
/** So that the processor time of this process is that of the one program. */
const inTurn = pLimit(1);
let worker: Worker | null = null;

async function failureOf(program: string, output: string, seconds: number): Promise<string | null> {
  if (worker === null) {
    worker = new Worker(wasiRunner, { execArgv: ["--no-warnings"] });
    await once(worker, "online");
  }
  const [running, start] = [worker, process.cpuUsage()];
  running.postMessage({ program, output });
  let watch: NodeJS.Timeout | undefined;
  const overrun = new Promise<null>((resolve) => {
    watch = setInterval(() => process.cpuUsage(start).user > seconds * 1e6 && resolve(null), POLL_MILLISECONDS);
  });
  const reply = await Promise.race([once(running, "message"), overrun]).finally(() => clearInterval(watch));
  running.unref();
  if (reply !== null) return reply[0];
  worker = null;
  await running.terminate();
  return `no end within ${seconds} s`;
}

/** What a program prints, or how it fails. */
export async function wasiBehaviourOf(program: string, seconds: number): Promise<string> {
  const output = `${program}.txt`;
  const found = (await inTurn(failureOf, program, output, seconds)) ?? readFileSync(output, "utf8").trim();
  rmSync(output, { force: true });
  return found || "no output";
}
