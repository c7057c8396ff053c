/** Loads a user's own passes and GC strategies. The command is bundled with its own copy of each library, so it hands them over. */
import { Console } from "node:console";
import { accessSync } from "node:fs";
import { Writable } from "node:stream";
import { pathToFileURL } from "node:url";
import { isMainThread } from "node:worker_threads";
import * as analyses from "@wyrm/analyses";
import * as gc from "@wyrm/gc";
import * as core from "@wyrm/ir-core";
import { placed } from "@wyrm/ir-core/internal";
import * as transforms from "@wyrm/transforms";
import { attempt, UsageError } from "../outcome.ts";
import { STDERR, STDOUT, tell } from "../streams.ts";

/** `import()`, from bin/wyrm.js. */
declare const importModule: (url: string) => Promise<Record<string, unknown>>;

const UNITS: readonly unknown[] = ["function", "cycle", "module"];
const CHANGES: readonly unknown[] = ["none", "instructions", "cfg"];

export interface Plugin {
  readonly file: string;
  readonly passes: readonly core.Pass[];
  readonly gcStrategies: readonly core.GcFacts[];
}

/** One run of the command has one list of plugins, so each thread loads them once. */
let loaded: Promise<Plugin[]> | undefined;

export function loadPlugins(files: readonly string[]): Promise<Plugin[]> {
  loaded ??= (async () => {
    const plugins: Plugin[] = [];
    for (const file of files) plugins.push(await loadPlugin(file));
    return plugins;
  })();
  return loaded;
}

/** Rejects if a plugin is wrong whatever the input, or would have no effect. */
export async function checkPlugins(files: readonly string[], namesPasses: boolean): Promise<void> {
  const plugins = await loadPlugins(files);
  registerStrategies(plugins, new core.Context());
  if (namesPasses || plugins.every(({ gcStrategies }) => gcStrategies.length > 0)) return;
  throw new UsageError("a plugin's passes run only where -passes= names them, as in -passes='default<O2>,mine'");
}

export function registerStrategies(plugins: readonly Plugin[], context: core.Context): void {
  for (const { file, gcStrategies } of plugins) {
    try {
      for (const facts of gcStrategies) context.registerGcStrategy(facts);
    } catch (error) {
      throw placed(error, () => ({ file }));
    }
  }
}

/** Its passes are those that the module exports, and those that its default export gives if that is a function. */
async function loadPlugin(file: string): Promise<Plugin> {
  attempt(file, "read this plugin", () => accessSync(file));
  // Nothing reads a worker's own streams.
  if (!isMainThread) globalThis.console = new Console(streamTo(STDOUT), streamTo(STDERR));
  try {
    const { default: main, gcStrategies: listed = [], ...named } = await importModule(pathToFileURL(file).href);
    const given = [(typeof main === "function" ? await main({ core, analyses, transforms, gc }) : main) ?? []].flat();
    const passes = [...given, ...Object.values(named).filter(isPass)];
    const gcStrategies = [listed].flat().map((facts) => ({ ...(facts as core.GcFacts) }));
    if (passes.length + gcStrategies.length > 0 && passes.every(isPass))
      return { file, passes: passes.map(withCheckedResult), gcStrategies };
  } catch (error) {
    throw new core.IrError("invalid", { file }, `cannot load this plugin: ${String(error)}`);
  }
  const shape = '{ name, unit: "function", "cycle" or "module", run }';
  throw new core.IrError("invalid", { file }, `expected this plugin to export passes, each ${shape}, or gcStrategies`);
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
