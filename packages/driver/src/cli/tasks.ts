/** What the commands do between reading and writing, and the options that say so. */
import { Argument, InvalidArgumentError, Option } from "commander";
import type { GraphKind } from "../graphs.ts";
import type { Level } from "../optimize.ts";

/** Plain data, since it crosses between threads. */
export type Task = Optimization | Compilation | Execution | Drawing | { readonly kind: "link" };

/** What to show of the passes' work. */
export interface Tracing {
  readonly verifyEach?: boolean;
  readonly printAfter?: readonly string[];
  readonly printAfterAll?: boolean;
  readonly timePasses?: boolean;
  readonly stats?: boolean;
  /** -1 runs every step. */
  readonly optBisectLimit?: number;
  readonly remarks?: boolean;
}

export interface Optimization extends Tracing {
  readonly kind: "opt";
  readonly O?: `${Level}`;
  readonly passes?: string;
  readonly plugin?: readonly string[];
  readonly internalizePublicApiList?: readonly string[];
}

export interface Compilation extends Tracing {
  readonly kind: "compile";
  readonly O?: `${Level}`;
  readonly target?: string;
}

export interface Execution extends Omit<Compilation, "kind"> {
  readonly kind: "run";
  readonly l?: readonly string[];
  readonly L?: readonly string[];
  readonly arguments: readonly string[];
  /** Why native code cannot run here, if that is known. */
  readonly obstacle?: string;
}

export interface Drawing {
  readonly kind: "graph";
  readonly graph: GraphKind;
  readonly function?: readonly string[];
}

export function runsPasses(task: Task | undefined): boolean {
  return task?.kind === "opt" || task?.kind === "compile" || task?.kind === "run";
}

export const levelOf = (flag: `${Level}`): Level => Number(flag) as Level;

const repeated = (item: string, earlier: string[] = []): string[] => [...earlier, item];
const commaList = (list: string, earlier: string[] = []): string[] => earlier.concat(list.split(",").filter(Boolean));

function stepLimit(text: string): number {
  if (!/^(?:-1|\d+)$/.test(text)) throw new InvalidArgumentError("Expected a whole number, or -1 for no limit.");
  return Number(text);
}

export const pluginOption = (): Option =>
  new Option("--plugin <file>", "load GC strategies, and passes for opt, from this ES module").argParser(repeated);

export const optimizationOptions = (): Option[] => [
  new Option("-O <level>", "run a standard pipeline, as in -O2").choices(["0", "1", "2"]).conflicts("passes"),
  new Option("--passes <list>", "run these passes, as in 'function(sroa,gvn),globaldce'"),
  new Option("--internalize-public-api-list <names>", "what internalize keeps beside main").argParser(commaList),
  ...tracingFlags(),
];

export const compilationOptions = (): Option[] => [
  new Option("-O <level>", "optimise this hard (default: 2)").choices(["0", "1", "2"]),
  new Option("--target <triple>", "compile for this target, such as wasm32 (default: the module's, else x86-64 Linux)"),
  ...tracingFlags(),
];

export const linkingOptions = (): Option[] => [
  new Option("-l <library>", "link with this library").argParser(repeated),
  new Option("-L <dir>", "look for libraries here, also when running").argParser(repeated),
];

const tracingFlags = (): Option[] => [
  new Option("--verify-each", "verify after each pass, and name the one at fault"),
  new Option("--print-after <passes>", "show the IR after each run of these passes").argParser(commaList),
  new Option("--print-after-all", "show the IR after each run of any pass"),
  new Option("--time-passes", "show the time that each pass took"),
  new Option("--stats", "show what each pass counted"),
  new Option("--opt-bisect-limit <count>", "list the steps, and skip those after this many").argParser(stepLimit),
  new Option("--remarks", "show what passes did or left undone"),
];

export const graphArgument = (): Argument =>
  new Argument("<graph>", "control flow, dominator trees or calls").choices(["cfg", "dom", "calls"]);

export const drawingOptions = (): Option[] => [
  new Option("--format <format>", "Graphviz or Mermaid (default: by the ending of -o, else dot)").choices([
    "dot",
    "mermaid",
  ]),
  new Option("--function <name>", "draw only this function, or only its calls and callers").argParser(repeated),
];
