/**
 * Runs a stand-alone module on a thread of its own, since the main thread's stack holds far fewer calls than a native
 * program's. No signal is handled: there is nothing to clean up, and a handler could not end a write to a full pipe.
 */
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { run } from "@wyrm/codegen/wasm32";
import { IrError } from "@wyrm/ir-core";
import { attempt, failure, type Outcome, withAdvice } from "./outcome.ts";
import { printable } from "./printable.ts";
import type { Reporter } from "./reporter.ts";
import { errorCode, isTerminal, STDERR, STDOUT, tell, writeAll } from "./streams.ts";

/** The engine's frames are several times as large as native ones, which get 8 MiB. */
const STACK_MEGABYTES = 64;
/** As C buffers a file or a pipe. */
const BUFFER_SIZE = 4096;
/** What a shell reports for SIGPIPE. */
const CLOSED_PIPE_STATUS = 141;

interface Launch {
  readonly wasm: Uint8Array;
  readonly file: string;
  readonly args: readonly string[];
  /** What to say if an import is missing. */
  readonly advice: string;
}

class ClosedPipe extends Error {}

/** The program's exit status, or null if it could not run to an end. */
export async function runWasm(launch: Launch, reporter: Reporter): Promise<number | null> {
  const worker = new Worker(require.main!.filename, {
    // The launcher picks a bundle by this.
    argv: ["run"],
    // Forwarding the worker's streams would make ours non-blocking.
    stdout: true,
    stderr: true,
    resourceLimits: { stackSizeMb: STACK_MEGABYTES },
    workerData: launch,
  });
  const [ending] = (await once(worker, "message")) as [number | Outcome];
  if (typeof ending === "number") return ending;
  reporter.add(launch.file, ending);
  return null;
}

/** The worker's side. Never rejects. */
export async function hostProgram({ wasm, file, args, advice }: Launch): Promise<number | Outcome> {
  const write = (descriptor: number, bytes: Uint8Array): void => {
    try {
      writeAll(descriptor, bytes);
    } catch (error) {
      throw errorCode(error) === "EPIPE" ? new ClosedPipe() : error;
    }
  };
  try {
    const { status, trap } = await run(wasm, {
      argv: [file, ...args],
      bufferSize: (await isTerminal(STDOUT)) ? 0 : BUFFER_SIZE,
      onOutput: (bytes, stream) =>
        attempt(file, `write to standard ${stream === "stdout" ? "output" : "error"}`, () =>
          write(stream === "stdout" ? STDOUT : STDERR, bytes),
        ),
    });
    if (trap !== null) tell(STDERR, `wyrm: the program was ended by ${printable(trap)}\n`);
    return status;
  } catch (error) {
    if (error instanceof ClosedPipe) return CLOSED_PIPE_STATUS;
    const lacksImport = error instanceof IrError && error.problem.startsWith("missing import");
    return failure(lacksImport ? withAdvice(error, file, advice) : error, file);
  }
}
