/** Counts the operations that a benchmark executes, with the runtime's checking build. */
import { arcPasses } from "@wyrm/arc";
import { runTool } from "@wyrm/testing/commands";
import { type Pipeline, runPipeline } from "@wyrm/transforms";
import { executableOf } from "./builds.ts";
import { type Benchmark, benchmarkModule, type Form } from "./index.ts";

export interface Counts {
  readonly output: string;
  /** Strong and weak acquires and releases, and locks, but for the releases that free an object. */
  readonly calls: number;
  /** Those of the calls that were not given null. */
  readonly operations: number;
  readonly atomic: number;
  readonly allocations: number;
}

const SIZE = 2;
const COUNTING = /^(copy|destroy|\w+_(acquire|release|lock))$/;

export function countsOf(name: Benchmark, form: Form, pipeline: Pipeline): Counts {
  const module = benchmarkModule(name, form, SIZE);
  runPipeline(module, [...pipeline, arcPasses["rc-runtime-checking"]]);
  const { status, stdout, stderr } = runTool(executableOf(module, "-O0"), []);
  const tallies = new Map([...stderr.matchAll(/(\w+)=(\d+)/g)].map(([, key, count]) => [key!, Number(count)]));
  if (status !== 0 || tallies.get("leaked") !== 0)
    throw new Error(`${name} in ${form} form failed or leaked:\n${stderr}`);
  const all = [...tallies].reduce((sum, [key, count]) => sum + (COUNTING.test(key) ? count : 0), 0);
  const calls = all - tallies.get("last")!;
  return {
    output: stdout.toString(),
    calls,
    operations: calls - tallies.get("null")!,
    atomic: tallies.get("atomic")!,
    allocations: tallies.get("alloc")!,
  };
}

/** The counts before and after `rc-opt`. Throws if the program's output changes. */
export function countsAroundOptimizing(name: Benchmark, form: Form): [before: Counts, after: Counts] {
  const [before, after] = [countsOf(name, form, []), countsOf(name, form, [arcPasses["rc-opt"]])];
  if (before.output !== after.output) throw new Error(`rc-opt changed what ${name} prints in ${form} form`);
  return [before, after];
}
