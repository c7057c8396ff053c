import { type Diagnostic, IrError } from "@wyrm/ir-core";
import type { Jobs, Reply } from "../protocol.ts";
import { convert, save } from "./convert.ts";
import { draw } from "./draw.ts";
import { open } from "./open.ts";
import { run } from "./run.ts";
import { step } from "./step.ts";

const jobs: Jobs = { open, convert, save, step, draw, run };

const reply = (message: Reply): void => self.postMessage(message);

function problemsOf(error: unknown): Diagnostic[] {
  if (error instanceof IrError && error.kind !== "internal") {
    return [{ severity: "error", problem: error.problem, at: error.at }, ...error.others];
  }
  console.error(error);
  return [{ severity: "error", problem: `internal error, which is a bug in Wyrm: ${error}`, at: null }];
}

self.onmessage = async ({ data }: MessageEvent<{ job: keyof Jobs; request: never }>): Promise<void> => {
  try {
    reply({ result: await jobs[data.job](data.request, (output) => reply({ output })) });
  } catch (error) {
    reply({ problems: problemsOf(error) });
  }
};
