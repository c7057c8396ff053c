/** A worker with one job at a time. A new job ends the one before it, so no stale result can arrive. */
import type { Diagnostic } from "@wyrm/ir-core";
import type { Jobs, Reply, Request, Result } from "../protocol.ts";

const workerUrl = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

export interface Listener<Job extends keyof Jobs> {
  readonly onResult: (result: Result<Job>) => void;
  readonly onProblems: (problems: readonly Diagnostic[]) => void;
  readonly onOutput?: (bytes: Uint8Array) => void;
}

export class Lane {
  isBusy = false;
  private worker: Worker | null = null;
  private readonly onBusyChange: () => void;

  constructor(onBusyChange: () => void) {
    this.onBusyChange = onBusyChange;
  }

  start<Job extends keyof Jobs>(job: Job, request: Request<Job>, listener: Listener<Job>): void {
    this.stop();
    this.worker ??= new Worker(workerUrl);
    this.worker.onmessage = ({ data }: MessageEvent<Reply<Job>>) => {
      if ("output" in data) return listener.onOutput?.(data.output);
      this.setBusy(false);
      if ("result" in data) listener.onResult(data.result);
      else listener.onProblems(data.problems);
    };
    this.worker.onerror = ({ message = "it could not start" }) => {
      this.stop();
      listener.onProblems([{ severity: "error", problem: `the worker failed: ${message}`, at: null }]);
    };
    this.worker.postMessage({ job, request });
    this.setBusy(true);
  }

  stop(): void {
    if (!this.isBusy) return;
    const worker = this.worker!;
    worker.onmessage = null;
    worker.onerror = null;
    worker.terminate();
    this.worker = null;
    this.setBusy(false);
  }

  private setBusy(isBusy: boolean): void {
    this.isBusy = isBusy;
    this.onBusyChange();
  }
}
