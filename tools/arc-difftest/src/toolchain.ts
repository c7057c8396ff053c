/** Builds a module of programs with LLVM, and runs it. */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { runtimeModule } from "@wyrm/arc";
import { parseModule, printModule } from "@wyrm/ir-text";
import { toolBytes } from "@wyrm/testing/commands";
import { randomPrograms } from "./generator/program.ts";

/** What watches a run. A module for a sanitizer brings its own runtime. */
export type Watcher = "checking" | "address" | "thread";

/** `output` is null if the program did not end well; `problem` then says what is known. */
export type Outcome =
  { readonly output: string; readonly leaked: number } | { readonly output: null; readonly problem: string };

const environment = {
  ...process.env,
  // Cycles leak by design. The checking runtime compares leaks.
  ASAN_OPTIONS: "detect_leaks=0:symbolize=0:malloc_context_size=0",
  TSAN_OPTIONS: "halt_on_error=1:symbolize=0:atexit_sleep_ms=0",
};

const flags: Readonly<Record<Watcher, readonly string[]>> = {
  checking: [],
  // Calls compile sooner than inline checks.
  address: ["-fsanitize=address", "-fsanitize-address-outline-instrumentation"],
  thread: ["-fsanitize=thread"],
};

export class Toolchain {
  private readonly folder: string;

  /** `folder` is for its files. */
  constructor(folder: string) {
    this.folder = folder;
  }

  /** One outcome for each of the `count` programs in the module's table. */
  run(text: string, count: number, watcher: Watcher): Outcome[] {
    const executable = join(this.folder, "programs");
    const inputs = ["-O0", "-w", ...flags[watcher], "-x", "ir", "-", "-x", "none", ...this.supportFor(watcher)];
    toolBytes("clang-22", [...inputs, "-pthread", "-lstdc++", "-o", executable], text);
    const outcomes: Outcome[] = [];
    while (outcomes.length < count) {
      const { error, status, signal, stdout, stderr } = spawnSync(executable, [`${outcomes.length}`], {
        env: environment,
        encoding: "utf8",
        maxBuffer: Number.POSITIVE_INFINITY,
      });
      if (error) throw error;
      for (const [, output, leaked] of stdout.matchAll(/^(.*) leaked (-?\d+)\n/gm)) {
        outcomes.push({ output: output!, leaked: Number(leaked) });
      }
      const complaint = /rc: error: .*|\w+Sanitizer: (data race|[a-z-]+)|\w+Sanitizer.*/.exec(stderr)?.[0];
      const problem = complaint ?? signal ?? `status ${status}`;
      if (outcomes.length < count) outcomes.push({ output: null, problem });
      else if (status !== 0) throw new Error(`the programs ended, and then came ${problem}`);
    }
    return outcomes;
  }

  /** The harness, and the checking runtime if it is wanted. Each is compiled once. */
  private supportFor(watcher: Watcher): string[] {
    const harness = join(this.folder, `harness-${watcher}.o`);
    const runtime = join(this.folder, "checking-runtime.o");
    if (!existsSync(harness)) {
      const source = join(import.meta.dirname, "harness.c");
      toolBytes("clang-22", ["-c", "-fexceptions", ...flags[watcher], source, "-o", harness]);
    }
    if (watcher !== "checking") return [harness];
    if (!existsSync(runtime)) {
      const text = printModule(runtimeModule(parseModule(randomPrograms([])), { checking: true }));
      toolBytes("clang-22", ["-c", "-x", "ir", "-", "-o", runtime], text);
    }
    return [harness, runtime];
  }
}
