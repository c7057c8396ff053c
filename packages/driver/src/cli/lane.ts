/** Runs jobs one after another, on the main thread or on a worker. */
import { totalmem } from "node:os";
import { Worker } from "node:worker_threads";
import { fileKindOf } from "@wyrm/bitcode";
import { IrError } from "@wyrm/ir-core";
import { type Job, runJob } from "./job.ts";
import { failure, type Outcome } from "./outcome.ts";
import { errorCode } from "./streams.ts";

/** Bitcode holds as much IR as this many times its size in text. */
const BITCODE_DENSITY = 5;

/**
 * A module of this much text always gets a worker. A worker that runs out of heap can be reported, while the main
 * thread would crash, and the main thread stays free to answer an interrupt.
 */
const HEAVY_JOB = 4 * 2 ** 20;

export class Lane {
  private readonly mayUseMainThread: boolean;
  private worker: Worker | null = null;

  constructor(mayUseMainThread: boolean) {
    this.mayUseMainThread = mayUseMainThread;
  }

  /** Never rejects. */
  run(job: Job): Promise<Outcome> {
    const weight = job.bytes.length * (fileKindOf(job.bytes) === null ? 1 : BITCODE_DENSITY);
    if (!this.mayUseMainThread || weight >= HEAVY_JOB) return this.runOnWorker(job);
    // Signals are handled only on a turn of the event loop.
    return new Promise((resolve) => setImmediate(resolve, runJob(job)));
  }

  /** Abandons the job under way, whose promise then never settles. */
  async stop(): Promise<void> {
    await this.worker?.terminate();
  }

  private runOnWorker(job: Job): Promise<Outcome> {
    this.worker ??= startWorker();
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

function startWorker(): Worker {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return new Worker(require.main!.filename, {
    // Forwarding the worker's streams would make ours non-blocking. Jobs write to descriptors.
    stdout: true,
    stderr: true,
    // Node's own limit is at most 4 GB, too little for the largest input. `--max-old-space-size` overrides this.
    resourceLimits: { maxOldGenerationSizeMb: (0.75 * memory) / 2 ** 20 },
  });
}

function outOfMemory(): IrError {
  const advice = "NODE_OPTIONS=--max-old-space-size=MEGABYTES sets the limit";
  return new IrError("unsupported", null, `out of memory: this module does not fit in Node's heap; ${advice}`);
}
