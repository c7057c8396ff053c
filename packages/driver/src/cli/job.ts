/** The work on one module, which runs on any thread. */
import { dumpBitcode, writeBitcode } from "@wyrm/bitcode";
import { writeModule } from "@wyrm/ir-text";
import { loadRecorded } from "../load.ts";
import type { Product } from "./arguments.ts";
import { Excerpts } from "./excerpts.ts";
import { attempt, exitStatus, failure, type Message, type Outcome } from "./outcome.ts";
import { printable } from "./printable.ts";
import { type Target, writeTo } from "./target.ts";

export interface Job {
  /** The name in diagnostics. */
  readonly name: string;
  readonly bytes: Uint8Array;
  /** True if its file holds other modules too. */
  readonly hasSiblings: boolean;
  readonly product: Product;
  readonly likeLlvm: boolean;
  readonly wantsReport: boolean;
  /** Null when the product is nothing. */
  readonly target: Target | null;
}

/** Never throws. */
export function runJob(job: Job): Outcome {
  let outcome: Outcome;
  try {
    outcome = produce(job);
  } catch (error) {
    outcome = failure(error, job.name);
  }
  return outcome.messages.length === 0 ? outcome : { ...outcome, messages: withSources(outcome.messages, job.bytes) };
}

function produce({ name, bytes, hasSiblings, product, likeLlvm, wantsReport, target }: Job): Outcome {
  const write = (fill: Parameters<typeof writeTo>[1]): void => {
    if (target === null) return;
    attempt(name, target.name === "-" ? "write to standard output" : `write ${target.name}`, () =>
      writeTo(target, fill),
    );
  };
  if (product === "dump") {
    write((sink) => {
      if (hasSiblings) sink(`${printable(name)}:\n`);
      dumpBitcode(bytes, sink, { fileName: name });
    });
    return { status: exitStatus.success, messages: [] };
  }
  const { module, recorder } = loadRecorded(bytes, { fileName: name, likeLlvm });
  write((sink) => (product === "bc" ? sink(writeBitcode(module)) : writeModule(module, sink)));
  return {
    status: exitStatus.success,
    messages: recorder.warnings,
    report: wantsReport ? recorder.report() : undefined,
  };
}

function withSources(messages: readonly Message[], bytes: Uint8Array): Message[] {
  const excerpts = new Excerpts(bytes);
  return messages.map((message) => {
    const { at } = message;
    return at !== null && "line" in at ? { ...message, source: excerpts.at(at.line, at.column) } : message;
  });
}
