/** Runs jobs one after another, on the main thread or on a worker. */
import { availableParallelism, totalmem } from "node:os";
import { getHeapStatistics } from "node:v8";
import { Worker } from "node:worker_threads";
import { fileKindOf } from "@wyrm/bitcode";
import { IrError } from "@wyrm/ir-core";
import type { Request } from "./arguments.ts";
import type { Input } from "./inputs.ts";
import { type Job, runJob } from "./job.ts";
import { failure, type Outcome } from "./outcome.ts";
import { errorCode } from "./streams.ts";
import { runsPasses } from "./tasks.ts";

/** Bitcode holds as much IR as this many times its size in text. */
const BITCODE_DENSITY = 5;
/** Optimising takes about this many times as long as upgrading. */
const OPTIMIZING_EFFORT = 8;

/** Text of this size takes long enough that the main thread should stay free to answer an interrupt. */
const SLOW_JOB = 16 * 2 ** 20;
/** Usual text needs about 5 bytes of heap for each of its own, and dense text several times that. */
const HEAP_PER_BYTE = 64;

/** Each worker compiles the hot code afresh, which costs about as much as the work on this much text. */
const TEXT_PER_WORKER = 16 * 2 ** 20;
const MAX_LANES = 256;

/** As many lanes as were asked for, or else as many as pay. A lane starts no worker until it has a job. */
export function laneCount(inputs: readonly Input[], { jobs: asked, task }: Request): number {
  if (asked !== undefined) return Math.min(asked, MAX_LANES);
  const text = inputs.reduce((sum, { path, size }) => sum + size * (path.endsWith(".ll") ? 1 : BITCODE_DENSITY), 0);
  return Math.max(1, Math.min(availableParallelism(), Math.floor((text * effortOf(task)) / TEXT_PER_WORKER)));
}

function effortOf(task: Request["task"]): number {
  return runsPasses(task) ? OPTIMIZING_EFFORT : 1;
}

export class Lane {
  private readonly mayUseMainThread: boolean;
  private worker: Worker | null = null;

  constructor(mayUseMainThread: boolean) {
    this.mayUseMainThread = mayUseMainThread;
  }

  /** Never rejects. */
  async run(job: Job): Promise<Outcome> {
    if (!this.mayUseMainThread || isHeavy(job)) return this.runOnWorker(job);
    const outcome = await runJob(job);
    // Signals are handled only on a turn of the event loop.
    return new Promise((resolve) => setImmediate(resolve, outcome));
  }

  /** Abandons the job under way, whose promise then never settles. */
  async stop(): Promise<void> {
    await this.worker?.terminate();
  }

  private runOnWorker(job: Job): Promise<Outcome> {
    this.worker ??= startWorker(job);
    const { worker } = this;
    return new Promise((resolve) => {
      const settle = (outcome: Outcome): void => {
        worker.off("message", settle).off("error", crash);
        resolve(outcome);
      };
      const crash = (error: unknown): void => {
        this.worker = null;
        settle(failure(errorCode(error) === "ERR_WORKER_OUT_OF_MEMORY" ? outOfMemory() : error, job.name));
      };
      worker.on("message", settle).on("error", crash);
      // The buffer moves to the worker, so it must not be one that other jobs use.
      const bytes = job.hasSiblings ? job.bytes.slice() : job.bytes;
      worker.postMessage({ ...job, bytes }, [bytes.buffer as ArrayBuffer]);
    });
  }
}

/** A worker that runs out of heap can be reported, while the main thread would crash. */
function isHeavy(job: Job): boolean {
  let size = 0;
  for (const { bytes } of [job, ...job.others])
    size += bytes.length * (fileKindOf(bytes) === null ? 1 : BITCODE_DENSITY);
  return size * effortOf(job.task) >= SLOW_JOB || size * HEAP_PER_BYTE >= getHeapStatistics().heap_size_limit;
}

function startWorker({ task }: Job): Worker {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return new Worker(require.main!.filename, {
    // The launcher picks a bundle by these.
    argv: process.argv.slice(2),
    // Forwarding the worker's streams would make ours non-blocking. Jobs write to descriptors.
    stdout: true,
    stderr: true,
    resourceLimits: {
      // Node's own limit is at most 4 GB, too little for the largest input. `--max-old-space-size` overrides this.
      maxOldGenerationSizeMb: (0.75 * memory) / 2 ** 20,
      // Passes make much garbage that dies young, if given the time. Other jobs keep nearly all that they allocate.
      maxYoungGenerationSizeMb: runsPasses(task) ? 192 : 12,
    },
  });
}

function outOfMemory(): IrError {
  const advice = "NODE_OPTIONS=--max-old-space-size=MEGABYTES sets the limit";
  return new IrError("unsupported", null, `out of memory: this module does not fit in Node's heap; ${advice}`);
}
