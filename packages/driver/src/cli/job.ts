/** The work on one module, which runs on any thread. */

import { dumpBitcode, writeBitcode } from "@wyrm/bitcode";
import type { Release } from "@wyrm/ir-core";
import { writeModule } from "@wyrm/ir-text";
import { loadRecorded } from "../load.ts";
import { lowerExtensions } from "../stock.ts";
import type { Product } from "./arguments.ts";
import { tuneEngine } from "./engine.ts";
import { Excerpts } from "./excerpts.ts";
import type { Trace } from "./opt/trace.ts";
import { attempt, type Code, exitStatus, failure, type Message, type Outcome } from "./outcome.ts";
import { contextWith } from "./plugin-context.ts";
import { printable } from "./printable.ts";
import { type Target, writeTo } from "./target.ts";
import type { Task } from "./tasks.ts";

export interface Source {
  /** The name in diagnostics. */
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface Job extends Source {
  /** The modules to link to this one. */
  readonly others: readonly Source[];
  /** True if its file holds other modules too. */
  readonly hasSiblings: boolean;
  readonly product: Product;
  readonly task: Task | undefined;
  readonly plugin: readonly string[] | undefined;
  readonly likeLlvm: boolean;
  readonly release?: Release | undefined;
  readonly extensions: boolean;
  readonly wantsReport: boolean;
  /** Null when the product is nothing. */
  readonly target: Target | null;
  readonly engineFlags: readonly string[];
}

/** Never rejects. */
export async function runJob(job: Job): Promise<Outcome> {
  tuneEngine(job.engineFlags);
  const trace: Trace = {};
  const outcome = await produce(job, trace).catch((error) => failure(error, job.others.length > 0 ? null : job.name));
  return { ...outcome, messages: withSources(outcome.messages, job), trace };
}

/** What is imported on demand is only in the full bundle: see tsup.cli.config.ts. */
async function produce(job: Job, trace: Trace): Promise<Outcome> {
  const { name, bytes, hasSiblings, product, task, likeLlvm, release, extensions, wantsReport, target } = job;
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
  const context = await contextWith(job.plugin);
  const { module, recorder } =
    task?.kind === "link"
      ? (await import("./link.ts")).link([job, ...job.others], likeLlvm, context)
      : loadRecorded(bytes, { fileName: name, likeLlvm, context });
  if (task?.kind === "opt") await (await import("./opt/optimizer.ts")).optimizeAsAsked(module, task, trace);
  let code: Code | undefined;
  if (task?.kind === "run") {
    code = (await import("./compile.ts")).compileToRun(module, name, task, trace);
  } else if (task?.kind === "compile") {
    const emit = product === "s" || product === "wasm" ? product : "o";
    const output = (await import("./compile.ts")).compileAsAsked(module, task, emit, trace);
    write((sink) => sink(output));
  } else if (task?.kind === "graph") {
    const pieces = (await import("./graph/draw.ts")).draw(module, task, product === "dot" ? "dot" : "mermaid");
    write((sink) => pieces.forEach(sink));
  } else {
    if (!extensions && (target !== null || release !== undefined)) lowerExtensions(module);
    if (release !== undefined)
      (await import("@wyrm/downgrade")).downgradeModule(module, { release, listener: recorder });
    const options = { release, extensions };
    write((sink) => (product === "bc" ? sink(writeBitcode(module, options)) : writeModule(module, sink, options)));
  }
  return {
    status: exitStatus.success,
    messages: recorder.warnings,
    report: wantsReport ? recorder.report() : undefined,
    code,
  };
}

function withSources(messages: readonly Message[], job: Job): readonly Message[] {
  if (messages.length === 0) return messages;
  const excerpts = new Map([job, ...job.others].map(({ name, bytes }) => [name, new Excerpts(bytes)]));
  return messages.map((message) => {
    const { at } = message;
    return at !== null && "line" in at
      ? { ...message, source: excerpts.get(at.file)?.at(at.line, at.column) }
      : message;
  });
}
