/** Rows that time real programs, built by Wyrm and by LLVM. */
import { librariesOf, unoptimizedIr, variants } from "@wyrm/programs/inputs";
import { toolBytes, toolText, wyrmCommand } from "@wyrm/testing/commands";
import type { Command } from "./measure.ts";
import type { Mean, Row } from "./rows.ts";

/** How often each program repeats its work, to run for about 0.3 s. */
export const rounds = { classes: 1400, font: 750, hash: 80_000, image: 600, json: 40_000 };

/** Makes an object file of a module. */
type Compiler = (input: string, object: string) => void;

interface Comparison {
  readonly name: string;
  readonly against: string;
  /** The level at which clang makes the unoptimised IR. */
  readonly level: "0" | "2";
  readonly compilers: readonly [ours: Compiler, reference: Compiler];
  /** For the geometric mean. */
  readonly target: number;
}

/** Code that was not optimised gets this share of the rounds. */
const UNOPTIMIZED_SHARE = 0.1;

export const llc = (level: string): Command => ["llc-22", level, "-relocation-model=pic", "-filetype=obj"];

const by =
  (...[program, ...args]: Command): Compiler =>
  (input, output) =>
    toolBytes(program, [...args, input, "-o", output]);

const thenLlc =
  (optimizer: Compiler, level = "-O2"): Compiler =>
  (input, object) => {
    optimizer(input, `${object}.bc`);
    by(...llc(level))(`${object}.bc`, object);
  };

const comparisons: readonly Comparison[] = [
  {
    name: "run",
    against: "after opt-22 -O2",
    level: "2",
    compilers: [thenLlc(by(...wyrmCommand(), "opt", "-O2")), thenLlc(by("opt-22", "-O2"))],
    target: 1.3,
  },
  {
    name: "native-O0",
    against: "after llc-22 -O0",
    level: "0",
    // `opt -O0` only inlines `alwaysinline` functions, some of which no library has.
    compilers: [by(...wyrmCommand(), "compile", "-O0"), thenLlc(by("opt-22", "-O0"), "-O0")],
    target: 1,
  },
  {
    name: "native-O2",
    against: "after clang-22 -O2",
    level: "2",
    compilers: [by(...wyrmCommand(), "compile", "-O2"), by("clang-22", "-O2", "-c")],
    target: 1.5,
  },
];

function rowsOf({ name, against, level, compilers }: Comparison): Row[] {
  return Object.entries(rounds).map(([program, count]) => ({
    name: `${name}-${program}`,
    against,
    commands(out) {
      const variant = variants.find((candidate) => candidate.name === `${program}-O${level}`)!;
      const args = [String(level === "0" ? Math.round(count * UNOPTIMIZED_SHARE) : count)];
      const [ours, reference] = [`${out}.wyrm`, `${out}.llvm`];
      for (const [side, file] of [ours, reference].entries()) {
        compilers[side]!(unoptimizedIr(variant, 22), `${file}.o`);
        toolBytes("cc", [`${file}.o`, ...librariesOf(variant), "-o", file]);
      }
      if (toolText(ours, args) !== toolText(reference, args)) throw new Error("the two builds print different things");
      return [
        [ours, ...args],
        [reference, ...args],
      ];
    },
    targets: {},
  }));
}

export const programMeans: readonly Mean[] = comparisons.map((comparison) => ({
  name: `${comparison.name}-*`,
  rows: rowsOf(comparison),
  metric: "time",
  target: comparison.target,
}));
