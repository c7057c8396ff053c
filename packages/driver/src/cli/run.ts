/** From arguments to an exit status. */
import { statSync } from "node:fs";
import { type Product, parseArguments, type Request } from "./arguments.ts";
import { Batch } from "./batch.ts";
import { type Input, InputFinder } from "./inputs.ts";
import { attempt, exitStatus, failure, UsageError } from "./outcome.ts";
import { Outputs } from "./outputs.ts";
import { Reporter } from "./reporter.ts";
import { isTerminal, STDIN } from "./streams.ts";
import type { Target } from "./target.ts";

const binaryProducts: Partial<Record<Product, string>> = { bc: "bitcode", o: "an object file", wasm: "WebAssembly" };

export async function run(args: readonly string[]): Promise<number> {
  const request = parseArguments(args);
  if (request === "answered") return exitStatus.success;
  if (request === "refused") return exitStatus.badUsage;
  if ("migrate" in request) return (await import("./migrate/migrate.ts")).migrate(request);
  const reporter = new Reporter(request.diagnostics);
  try {
    if (request.plugin !== undefined) {
      const namesPasses = request.task?.kind === "opt" && request.task.passes !== undefined;
      await (await import("./opt/plugins.ts")).checkPlugins(request.plugin, namesPasses);
    }
    if (request.task?.kind === "run") {
      const [input] = await findInputs(request, true);
      return (await (await import("./execute.ts")).execute(input!, request, request.task, reporter)) ?? reporter.status;
    }
    await serve(request, reporter);
  } catch (error) {
    reporter.add(null, failure(error, null));
  }
  reporter.stopProgress();
  if (request.task?.kind !== "run") reporter.summarize();
  return reporter.status;
}

async function serve(request: Request, reporter: Reporter): Promise<void> {
  const { paths, product, task, output, outDir } = request;
  const hasSoleOutput = product !== "nothing" && outDir === undefined;
  const takesOne = hasSoleOutput && task?.kind !== "link";
  if (output === "" || outDir === "") throw new UsageError("the path of the output is empty");
  if (takesOne && paths.length > 1) throw new UsageError(`${paths.length} inputs need --out-dir DIR`);
  if (outDir !== undefined) checkOutDir(outDir);
  if (task?.kind === "opt") await (await import("./opt/optimizer.ts")).planFor(task);

  const inputs = await findInputs(request, takesOne);
  const outputs = new Outputs(inputs);
  const soleTarget = hasSoleOutput ? outputs.named(output ?? "-") : null;
  if (soleTarget !== null && product in binaryProducts) await refuseTerminal(soleTarget, product);
  if (inputs.length > 1 && task?.kind !== "link") await reporter.startProgress(inputs.length);

  const batch = new Batch(request, inputs, outputs, soleTarget, reporter);
  // A handler could not run while a write to a pipe waits, and a stream leaves nothing to clean up.
  if (soleTarget === null || "temporaryPath" in soleTarget) cleanUpOnSignal(batch, reporter);
  await batch.run();
}

async function findInputs({ paths, product, task, outDir }: Request, takesOne: boolean): Promise<Input[]> {
  if (paths.length === 0 && (await isTerminal(STDIN))) throw new UsageError("no input; name a file or pipe one in");
  const finder = new InputFinder(outDir, product !== "dump");
  const named = paths.length === 0 ? ["-"] : paths;
  // To link a module twice is not the same as to link it once.
  for (const path of task?.kind === "link" ? named : new Set(named)) finder.add(path);
  if (takesOne && finder.folder !== null) {
    throw new UsageError(`${finder.folder} is a folder${task?.kind === "run" ? "" : ", which needs --out-dir DIR"}`);
  }
  return finder.inputs;
}

function checkOutDir(path: string): void {
  const existing = attempt(path, "write to this folder", () => statSync(path, { throwIfNoEntry: false }));
  if (existing?.isDirectory() === false) throw new UsageError(`--out-dir needs a folder, and ${path} is a file`);
}

async function refuseTerminal(target: Target, product: Product): Promise<void> {
  if ("descriptor" in target && (await isTerminal(target.descriptor))) {
    throw new UsageError(`${binaryProducts[product]} would garble the terminal; use -o FILE or a pipe`);
  }
}

/** Afterwards the signal is raised again, so that the caller sees how the process ended. */
function cleanUpOnSignal(batch: Batch, reporter: Reporter): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(signal, async () => {
      await batch.abandon();
      reporter.stopProgress();
      process.kill(process.pid, signal);
    });
  }
}
