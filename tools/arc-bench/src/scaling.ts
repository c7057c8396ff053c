/** How the time of `rc-opt` grows with its input. */
import { arcPasses } from "@wyrm/arc";
import { Module } from "@wyrm/ir-core";
import { runPipeline } from "@wyrm/transforms";
import { compile } from "./front-end.ts";
import { benchmarks, type Form, sourceOf, styles } from "./index.ts";

export const shapes = ["many functions", "one long function"] as const;
type Shape = (typeof shapes)[number];

interface Sample {
  readonly instructions: number;
  readonly milliseconds: number;
}

/** The list benchmark, with a `run` whose steps each build on the list before. */
function longProgram(steps: number): string {
  const step = (i: number): string => `
    if (total % 3 === ${i % 3}) list = cons(total, list);
    if (list !== null) { const rest = list.tail; total += dot(list, rest); if (total < size) list = rest; }`;
  const body = Array.from({ length: steps }, (_, i) => step(i)).join("");
  const library = sourceOf("lists").replace(/export function run[\s\S]*/, "");
  return `${library} function run(size: number): void { let total = size; let list = range(0, size); ${body} print(total); }`;
}

function sample(shape: Shape, form: Form, count: number): Sample {
  const module = new Module(shape);
  const sources =
    shape === "many functions" ? Array(count).fill(benchmarks).flat().map(sourceOf) : [longProgram(40 * count)];
  for (const source of sources) compile(module, source, styles[form], 1000);
  const instructions = module.functions.reduce((sum, fn) => sum + [...fn.instructions()].length, 0);
  const start = process.cpuUsage();
  runPipeline(module, [arcPasses["rc-opt"]], { isVerified: true });
  const { user, system } = process.cpuUsage(start);
  return { instructions, milliseconds: (user + system) / 1000 };
}

/** A first run is thrown away, since most of its time goes to compiling JavaScript. */
export function scalingOf(shape: Shape, form: Form, count: number): [small: Sample, large: Sample] {
  sample(shape, form, 3 * count);
  return [sample(shape, form, count), sample(shape, form, 10 * count)];
}
