/** Times the benchmarks beside their twins. */
import { arcPipeline, linkRuntime, type RuntimeOptions } from "@wyrm/arc";
import { runTool } from "@wyrm/testing/commands";
import { runPipeline } from "@wyrm/transforms";
import { executableOf, twinOf } from "./builds.ts";
import { type Benchmark, benchmarkModule, type Form, sizes } from "./index.ts";

export type Variant = Form | "shared_ptr" | "manual";

function optimized(name: Benchmark, form: Form, runtime: RuntimeOptions): string {
  const module = benchmarkModule(name, form);
  runPipeline(module, arcPipeline("O2"));
  linkRuntime(module, runtime);
  return executableOf(module, "-O2");
}

/** User and system time, which the machine's load disturbs less than the time on the clock. */
function timed(executable: string): { seconds: number; output: string } {
  const { status, stdout, stderr } = runTool("bash", ["-c", 'TIMEFORMAT="%3U %3S"; time "$0"', executable]);
  if (status !== 0) throw new Error(`${executable} ended with ${status}:\n${stderr}`);
  const [user, system] = stderr.trim().split(" ").map(Number);
  return { seconds: user! + system!, output: stdout.toString() };
}

/** The best of some runs of each variant, in seconds. Throws unless they all print the same. */
export function timesOf(name: Benchmark, runs: number, runtime: RuntimeOptions): Record<Variant, number> {
  const executables: [Variant, string][] = [
    ["shared_ptr", twinOf(name, "shared_ptr", sizes[name])],
    ["manual", twinOf(name, "manual", sizes[name])],
    ["ownership", optimized(name, "ownership", runtime)],
    ["plain", optimized(name, "plain", runtime)],
  ];
  const best = { ownership: Infinity, plain: Infinity, shared_ptr: Infinity, manual: Infinity };
  let expected: string | undefined;
  for (let run = 0; run < runs; run++) {
    for (const [variant, executable] of executables) {
      const { seconds, output } = timed(executable);
      expected ??= output;
      if (output !== expected) throw new Error(`${name} prints something else as ${variant} than as shared_ptr`);
      best[variant] = Math.min(best[variant], seconds);
    }
  }
  return best;
}
