/** Loads a user's own passes. The command is bundled with its own copy of each library, so it hands them over. */
import { Console } from "node:console";
import { accessSync } from "node:fs";
import { Writable } from "node:stream";
import { pathToFileURL } from "node:url";
import { isMainThread } from "node:worker_threads";
import * as analyses from "@wyrm/analyses";
import * as core from "@wyrm/ir-core";
import * as transforms from "@wyrm/transforms";
import { attempt } from "../outcome.ts";
import { STDERR, STDOUT, tell } from "../streams.ts";

/** `import()`, from bin/wyrm.js. */
declare const importModule: (url: string) => Promise<Record<string, unknown>>;

const UNITS: readonly unknown[] = ["function", "cycle", "module"];
const CHANGES: readonly unknown[] = ["none", "instructions", "cfg"];

/** The passes that a module exports, and those that its default export gives if that is a function. */
export async function loadPlugin(file: string): Promise<core.Pass[]> {
  attempt(file, "read this plugin", () => accessSync(file));
  // Nothing reads a worker's own streams.
  if (!isMainThread) globalThis.console = new Console(streamTo(STDOUT), streamTo(STDERR));
  try {
    const { default: main, ...named } = await importModule(pathToFileURL(file).href);
    const given = [(typeof main === "function" ? await main({ core, analyses, transforms }) : main) ?? []].flat();
    const passes = [...given, ...Object.values(named).filter(isPass)];
    if (passes.length > 0 && passes.every(isPass)) return passes.map(withCheckedResult);
  } catch (error) {
    throw new core.IrError("invalid", { file }, `cannot load this plugin: ${String(error)}`);
  }
  const shape = '{ name, unit: "function", "cycle" or "module", run }';
  throw new core.IrError("invalid", { file }, `expected this plugin to export passes, each ${shape}`);
}

function isPass(value: unknown): value is core.Pass {
  const { name, unit, run } = (value ?? {}) as Record<string, unknown>;
  return typeof name === "string" && UNITS.includes(unit) && typeof run === "function";
}

/** No compiler has checked a plugin, and a wrong answer would leave stale analyses to the next pass. */
function withCheckedResult(pass: core.Pass): core.Pass {
  const run = (unit: unknown, context: core.PassContext): core.Change => {
    const change = pass.run(unit as never, context);
    if (CHANGES.includes(change)) return change;
    throw new TypeError(`expected run to return "none", "instructions" or "cfg", found ${String(change)}`);
  };
  return { name: pass.name, unit: pass.unit, run };
}

function streamTo(descriptor: number): Writable {
  return new Writable({
    write(chunk: Buffer, _, done) {
      tell(descriptor, chunk.toString());
      done();
    },
  });
}
