/** `wyrm run`: compiles one module, and runs it natively if it can, and else as WebAssembly. */
import type { Request } from "./arguments.ts";
import { engineFlagsFor } from "./engine.ts";
import type { Input } from "./inputs.ts";
import { Lane } from "./lane.ts";
import { exitStatus, type Outcome, UsageError } from "./outcome.ts";
import { type Part, partsOf } from "./parts.ts";
import type { Reporter } from "./reporter.ts";
import { Workbench, whyNotNative } from "./run-native.ts";
import { runWasm } from "./run-wasm.ts";
import type { Execution } from "./tasks.ts";

/** The program's exit status, or null if it did not get to run. */
export async function execute(
  input: Input,
  request: Request,
  asked: Execution,
  reporter: Reporter,
): Promise<number | null> {
  const [part, ...others] = partsOf(input);
  if (others.length > 0) throw new UsageError(`${input.path} holds ${others.length + 1} modules; wyrm link joins them`);

  const attemptWith = async (task: Execution): Promise<number | null> => {
    const outcome = await compile(part!, request, task);
    const { code } = outcome;
    if (code !== undefined && "wasm" in code) {
      reporter.add(input.path, outcome);
      return runWasm({ ...code, file: input.path, args: task.arguments }, reporter);
    }
    if (task.obstacle !== undefined || (code === undefined && outcome.status !== exitStatus.badInput)) {
      reporter.add(input.path, outcome);
      return null;
    }
    const bench = new Workbench();
    try {
      const isLinked = code !== undefined && bench.link(code.object, code.libraries, task);
      // Trying cc on a trivial program takes as long as linking, so only a failure is worth it.
      if (isLinked || (await bench.canLink())) {
        reporter.add(input.path, outcome);
        return code === undefined ? null : await bench.run(input.path, task.arguments);
      }
    } finally {
      bench.close();
    }
    return attemptWith({ ...task, obstacle: "this cc cannot link any program" });
  };
  return attemptWith({ ...asked, obstacle: whyNotNative() });
}

async function compile({ name, module }: Part, request: Request, task: Execution): Promise<Outcome> {
  const { product, plugin, likeLlvm = false, report: wantsReport = false } = request;
  // A worker takes the buffer for itself, and there may be a second attempt.
  const source = { name, bytes: new Uint8Array(module.bytes), others: [], hasSiblings: false };
  const lane = new Lane(true);
  const outcome = await lane.run({
    ...source,
    product,
    task,
    plugin,
    likeLlvm,
    wantsReport,
    extensions: false,
    target: null,
    engineFlags: engineFlagsFor(module.bytes.length, false),
  });
  await lane.stop();
  return outcome;
}
