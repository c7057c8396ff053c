/** The `wyrm` command. Its worker threads start from this file too, so that it can be bundled into one. */
import { isMainThread, parentPort, workerData } from "node:worker_threads";
import { runJob } from "./job.ts";

if (isMainThread) {
  import("./run.ts").then(async ({ run }) => process.exit(await run(process.argv.slice(2))));
} else if (workerData?.wasm) {
  import("./run-wasm.ts").then(async ({ hostProgram }) => parentPort!.postMessage(await hostProgram(workerData)));
} else {
  parentPort!.on("message", async (job) => parentPort!.postMessage(await runJob(job)));
}
