/** `wyrm run`: compiles one module, links it with the system's `cc`, and runs it. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { IrError } from "@wyrm/ir-core";
import type { Request } from "./arguments.ts";
import { tuneEngineFor } from "./engine.ts";
import type { Input } from "./inputs.ts";
import { Lane } from "./lane.ts";
import { attempt, exitStatus, type Outcome, UsageError } from "./outcome.ts";
import { Outputs } from "./outputs.ts";
import { partsOf } from "./parts.ts";
import type { Reporter } from "./reporter.ts";
import { errorCode, STDERR, tell } from "./streams.ts";
import type { Execution } from "./tasks.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The program's exit status, or null if it did not get to run. */
export async function execute(
  input: Input,
  request: Request,
  task: Execution,
  reporter: Reporter,
): Promise<number | null> {
  const folder = attempt(tmpdir(), "write to this folder", () => mkdtempSync(join(tmpdir(), "wyrm-run-")));
  const cleanUp = (): void => rmSync(folder, { recursive: true, force: true });
  let onSignal = (signal: NodeJS.Signals): void => {
    cleanUp();
    process.exit(statusFor(signal));
  };
  for (const signal of SIGNALS) process.on(signal, () => onSignal(signal));
  try {
    const [object, program] = [join(folder, "program.o"), join(folder, "program")];
    const outcome = await compileTo(object, input, request);
    reporter.add(input.path, outcome);
    if (outcome.status !== exitStatus.success) return null;
    link(input.path, object, program, task, outcome.libraries ?? []);
    const child = spawn(program, task.arguments, { stdio: "inherit", argv0: input.path });
    onSignal = (signal) => {
      // A terminal sends its interrupt to the program too.
      if (signal !== "SIGINT" || !process.stdin.isTTY) child.kill(signal);
    };
    const [status, signal] = (await once(child, "exit")) as [number, null] | [null, NodeJS.Signals];
    if (signal === null) return status;
    if (signal !== "SIGINT" && signal !== "SIGPIPE") tell(STDERR, `wyrm: the program was ended by ${signal}\n`);
    return statusFor(signal);
  } finally {
    cleanUp();
  }
}

/** As a shell reports it. */
function statusFor(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

async function compileTo(path: string, input: Input, request: Request): Promise<Outcome> {
  const [part, ...others] = partsOf(input);
  if (others.length > 0) throw new UsageError(`${input.path} holds ${others.length + 1} modules; wyrm link joins them`);
  const outputs = new Outputs([input]);
  const target = outputs.named(path);
  const { product, task, plugin, likeLlvm = false, report: wantsReport = false } = request;
  const source = { name: part!.name, bytes: part!.module.bytes, others: [], hasSiblings: false };
  tuneEngineFor([input]);
  const lane = new Lane(true);
  const outcome = await lane.run({
    ...source,
    product,
    task,
    plugin,
    likeLlvm,
    wantsReport,
    extensions: false,
    target,
  });
  await lane.stop();
  if (outcome.status === exitStatus.success) outputs.commit(target, part!.name);
  return outcome;
}

function link(file: string, object: string, program: string, task: Execution, needed: readonly string[]): void {
  const folders = (task.L ?? []).map((folder) => resolve(folder));
  const paths = folders.flatMap((folder) => [`-L${folder}`, "-Xlinker", "-rpath", "-Xlinker", folder]);
  const libraries = [...(task.l ?? []), ...needed].map((name) => `-l${name}`);
  const { error, status } = spawnSync("cc", [object, "-o", program, ...paths, ...libraries], {
    stdio: ["ignore", STDERR, STDERR],
  });
  if (errorCode(error) === "ENOENT") {
    throw new IrError(
      "unsupported",
      { file },
      "running this needs a C compiler named cc to link it, and PATH has none",
    );
  }
  if (status !== 0) throw new IrError("invalid", { file }, "cc could not link the program; -l and -L add libraries");
}
