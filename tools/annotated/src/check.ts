/** Takes a module of programs along each route to machine code, and compares what they print with what they must. */
import { parseModule, printModule } from "@wyrm/ir-text";
import { runTool, toolText } from "@wyrm/testing/commands";
import { parsePipeline, runPipeline } from "@wyrm/transforms";
import type { Lie } from "./annotator.ts";
import { moduleText, programFor } from "./programs.ts";

/** A program that a lie has broken may never end. */
const SECONDS = 60;

export interface CheckOptions {
  readonly seed: number;
  readonly count: number;
  /** Our pipeline. */
  readonly passes: string;
  readonly routes: readonly Route[];
  readonly lie?: Lie | undefined;
  readonly verifyEach?: boolean | undefined;
}

export interface Outcome {
  readonly route: Route;
  /** The seeds of the programs that printed something else, or nothing. */
  readonly failures: readonly number[];
}

export const ROUTES = ["none", "wyrm", "llvm", "wyrm-llvm", "llvm-wyrm"] as const;
export type Route = (typeof ROUTES)[number];

function once(make: () => string): () => string {
  let text: string | undefined;
  return () => {
    text ??= make();
    return text;
  };
}

export function check({ seed, count, passes, routes, lie, verifyEach = false }: CheckOptions): Outcome[] {
  const programs = Array.from({ length: count }, (_, index) => programFor(seed + index));
  const wyrm = (text: string, pipeline: string): string => {
    const module = parseModule(text);
    runPipeline(module, parsePipeline(`${pipeline},export-stock,verify`), { verifyEach });
    return printModule(module);
  };
  const llvm = (text: string): string => toolText("opt-22", ["-O2", "-S"], text);
  const annotated = moduleText(programs, lie ?? "true");
  const ours = once(() => wyrm(annotated, passes));
  const theirs = once(() => llvm(wyrm(annotated, "export-heaps")));
  const makers: Record<Route, () => string> = {
    none: () => moduleText(programs, "none"),
    wyrm: ours,
    llvm: theirs,
    "wyrm-llvm": () => llvm(wyrm(ours(), "export-heaps")),
    "llvm-wyrm": () => wyrm(theirs(), passes),
  };
  return routes.map((route) => {
    const { stdout, stderr } = runTool("timeout", [`${SECONDS}`, "lli-22", "-O0", "-jit-kind=mcjit"], makers[route]());
    if (stdout.length === 0 && lie === undefined)
      throw new Error(`lli-22 ran nothing on the route ${route}:\n${stderr}`);
    const lines = new Set(stdout.toString().split("\n"));
    return { route, failures: programs.filter(({ expected }) => !lines.has(expected)).map((program) => program.seed) };
  });
}
