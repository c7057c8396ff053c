/** Compares programs under a collector that always moves everything with the same programs under none. */
import { gcPipeline } from "@wyrm/gc";
import { type Module, verifyGc, verifyModule } from "@wyrm/ir-core";
import { parseModule, printModule } from "@wyrm/ir-text";
import { runTool, toolText } from "@wyrm/testing";
import { type Pipeline, pipelines, runPipeline } from "@wyrm/transforms";
import type { Lowering } from "./body.ts";
import { randomPrograms } from "./generator.ts";
import { backEnds, objectOf, type Run, type Toolchain } from "./toolchain.ts";

interface Build {
  readonly lowering: Lowering;
  readonly level: 0 | 2;
  readonly make: (text: string) => Module;
}

export function lowered(text: string, optimization: Pipeline = []): Module {
  const module = parseModule(text);
  runPipeline(module, gcPipeline(module, optimization));
  return module;
}

function optimizedAgain(module: Module): Module {
  runPipeline(module, pipelines.O2);
  return module;
}

const stockO2 = (text: string): string => toolText("opt-22", ["-O2", "-S"], text);

const orders = {
  O0: (text: string) => lowered(text),
  O2: (text: string) => lowered(text, pipelines.O2),
  "O2-last": (text: string) => optimizedAgain(lowered(text)),
  "llvm-first": (text: string) => lowered(stockO2(text)),
  "llvm-last": (text: string) => parseModule(stockO2(printModule(lowered(text)))),
};

/** Each goes through both back ends. */
const builds = new Map<string, Build>(
  (["statepoints", "shadow-stack"] as const).flatMap((lowering) =>
    Object.entries(orders).map(([name, make]) => [
      `${lowering}-${name}`,
      { lowering, level: name === "O0" ? 0 : 2, make },
    ]),
  ),
);
export const buildNames: readonly string[] = [...builds.keys()];

export function referenceFor(seeds: readonly number[], toolchain: Toolchain): readonly string[] {
  const { lines, failure } = toolchain.run(objectOf(parseModule(randomPrograms(seeds, "none")), "llc", 0), {
    isStressed: false,
  });
  if (failure !== null || lines.length !== seeds.length) throw new Error(`the reference failed: ${failure}`);
  return lines;
}

/** A program that crashes hides those after it. */
export function differences(seeds: readonly number[], expected: readonly string[], { lines, failure }: Run): string[] {
  const wrong = lines.flatMap((line, i) =>
    line === expected[i] ? [] : [`seed ${seeds[i]} gives ${line}, not ${expected[i]}`],
  );
  return failure === null && lines.length === seeds.length
    ? wrong
    : [...wrong, `seed ${seeds[lines.length]} stops: ${failure}`];
}

/** What both verifiers, and LLVM's own of safepoints, have against a module. */
export function complaintsAbout(module: Module): string[] {
  const ours = [...verifyModule(module), ...verifyGc(module)].map(({ problem }) => problem);
  const { status, stderr } = runTool(
    "opt-22",
    ["-passes=verify<safepoint-ir>", "-disable-output"],
    printModule(module),
  );
  return status === 0 ? ours : [...ours, `opt-22: ${stderr.split("\n", 3).join(" ")}`];
}

/** Gives what went wrong. */
export function compare(seeds: readonly number[], names: readonly string[], toolchain: Toolchain): string[] {
  const expected = referenceFor(seeds, toolchain);
  return names.flatMap((name) => {
    const { lowering, level, make } = builds.get(name)!;
    const module = make(randomPrograms(seeds, lowering));
    // LLVM's optimiser reads the numbers in an aggregate later than its own verifier allows.
    const complaints = lowering === "statepoints" && !name.endsWith("llvm-last") ? complaintsAbout(module) : [];
    if (complaints.length > 0) return complaints.map((problem) => `${name}: ${problem}`);
    return backEnds.flatMap((backEnd) =>
      differences(seeds, expected, toolchain.run(objectOf(module, backEnd, level))).map(
        (it) => `${name} by ${backEnd}: ${it}`,
      ),
    );
  });
}
