/** The `wyrm` command. Its worker threads start from this file too, so that it can be bundled into one. */
import { isMainThread, parentPort, workerData } from "node:worker_threads";
import { runJob } from "./job.ts";
// Not on demand, or the bundler wraps each file that this one reaches in a function that sets it up lazily.
import { run } from "./run.ts";

if (isMainThread) {
  run(process.argv.slice(2)).then((status) => process.exit(status));
} else if (workerData?.wasm) {
  import("./run-wasm.ts").then(async ({ hostProgram }) => parentPort!.postMessage(await hostProgram(workerData)));
} else {
  parentPort!.on("message", async (job) => parentPort!.postMessage(await runJob(job)));
}
