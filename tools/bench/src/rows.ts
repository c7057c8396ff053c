/** What is measured. To add a comparison, add a row. */
import { join } from "node:path";
import { wyrmCommand } from "@wyrm/testing/commands";
import { buildSync } from "esbuild";
import { compilableModule } from "./compilable.ts";
import { generated, longUnoptimized, moduleBitcode, moduleText, smallFiles } from "./inputs.ts";
import type { Command } from "./measure.ts";
import { llc, programMeans } from "./programs.ts";
import type { Metric } from "./report.ts";
import { type Shape, shapes } from "./shapes.ts";
import { wasmCompileRow, wasmMeans } from "./wasm.ts";

export interface Row {
  readonly name: string;
  /** What the second command is, for the report. */
  readonly against: string;
  /** Our command and the one it is compared with. Each writes its result, a file or a folder, to `out`. */
  readonly commands: (out: string) => readonly [ours: Command, reference: Command];
  /** The most that each metric may be. Time and memory are reported with or without a target. */
  readonly targets: Partial<Record<Metric, number>>;
  /** The one metric to report, if the others mean nothing here. */
  readonly only?: Metric;
}

/** The geometric mean of some rows. It is reported when they have all been measured. */
export interface Mean {
  readonly name: string;
  readonly rows: readonly Row[];
  readonly metric: Metric;
  readonly target: number;
}

export const means: readonly Mean[] = [...programMeans, ...wasmMeans];

const wyrm = (...args: string[]): Command => [...wyrmCommand(), ...args];

function bundled(script: string, outfile: string): string {
  const entryPoints = [join(import.meta.dirname, script)];
  buildSync({ entryPoints, outfile, bundle: true, platform: "node", conditions: ["@wyrm/source"] });
  return outfile;
}

/** A row in which both commands end in `INPUT -o OUT`. */
function convert(name: string, input: () => string, ours: string[], llvm: Command, targets: Row["targets"]): Row {
  const commands: Row["commands"] = (out) => [wyrm(...ours, input(), "-o", out), [...llvm, input(), "-o", out]];
  return { name, against: llvm.join(" "), commands, targets };
}

function scaling(shape: Shape): Row {
  const upgrade = (times: number, out: string) =>
    wyrm("upgrade", generated(shape, times * shapes[shape].count), "-o", out);
  return {
    name: `scale-${shape}`,
    against: "a tenth of the input",
    commands: (out) => [upgrade(10, out), upgrade(1, out)],
    targets: { time: 13, memory: 13 },
  };
}

const optPerFile = 'mkdir "$2" && cd "$1" && for file in *.ll; do opt-22 -S "$file" -o "$2/$file" || exit; done';
const optThenLlc = `opt-22 -O2 "$1" -o "$2.bc" && ${llc("-O2").join(" ")} "$2.bc" -o "$2"`;

export const rows: readonly Row[] = [
  convert("upgrade-large", () => moduleText("large"), ["upgrade"], ["opt-22", "-S"], { time: 0.8, memory: 2 }),
  convert("upgrade-10mb", () => moduleText("medium"), ["upgrade"], ["opt-22", "-S"], { time: 1.3 }),
  {
    name: "upgrade-folder",
    against: "opt-22 -S per file",
    commands: (out) => [
      wyrm("upgrade", smallFiles(), "--out-dir", out),
      ["sh", "-c", optPerFile, "sh", smallFiles(), out],
    ],
    targets: { time: 0.05 },
  },
  {
    name: "upgrade-tiny",
    against: "node -e 0",
    commands: (out) => [wyrm("upgrade", generated("functions", 1), "-o", out), [process.execPath, "-e", "0"]],
    targets: { "extra ms": 60 },
  },
  {
    name: "downgrade-large",
    against: "wyrm upgrade",
    commands(out) {
      const upgrade = (...flags: string[]): Command => wyrm("upgrade", moduleText("large"), ...flags, "-o", out);
      return [upgrade("--llvm", "14"), upgrade()];
    },
    targets: { time: 1.5 },
  },
  convert("dis-large", () => moduleBitcode("large"), ["dis"], ["llvm-dis-22"], { time: 1.3, memory: 2 }),
  convert("as-large", () => moduleText("large"), ["as"], ["llvm-as-22"], { time: 0.8, memory: 2, size: 1.1 }),
  convert("bitcode-large", () => moduleBitcode("large"), ["upgrade", "--emit", "bc"], ["opt-22"], {
    time: 0.7,
    memory: 2,
    size: 1.1,
  }),
  {
    name: "list-symbols",
    against: "readBitcode",
    commands: (out) => {
      const script = bundled("timed-read.ts", `${out}.cjs`);
      const call = (name: string): Command => [process.execPath, script, name, moduleBitcode("large")];
      return [call("listSymbols"), call("readBitcode")];
    },
    targets: { time: 0.1 },
  },
  ...(Object.keys(shapes) as Shape[]).map(scaling),
  convert("opt-large", () => moduleBitcode("large"), ["opt", "-O2"], ["opt-22", "-O2"], { time: 0.7, memory: 3 }),
  {
    name: "opt-scale",
    against: "a tenth of the function",
    commands: (out) => {
      const optimize = (loops: number): Command => wyrm("opt", "-O2", longUnoptimized(loops), "-o", out);
      return [optimize(20_000), optimize(2000)];
    },
    targets: { time: 15 },
  },
  convert("compile-large-O0", compilableModule, ["compile", "-O0"], llc("-O0"), { time: 0.7, memory: 3 }),
  {
    name: "compile-large-O2",
    against: "opt-22 -O2, llc-22 -O2",
    commands(out) {
      const input = compilableModule();
      return [wyrm("compile", "-O2", input, "-o", out), ["sh", "-c", optThenLlc, "sh", input, out]];
    },
    targets: { time: 0.5, memory: 3 },
  },
  ...means.flatMap((mean) => mean.rows),
  wasmCompileRow,
];
