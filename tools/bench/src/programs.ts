/** Rows that time real programs, optimised by Wyrm and by LLVM and then compiled by the same back end. */
import { clang, unoptimizedIr, type Variant, variants } from "@wyrm/programs/inputs";
import { toolBytes, toolText, wyrmCommand } from "@wyrm/testing/commands";
import type { Command } from "./measure.ts";
import type { Row } from "./rows.ts";

/** How often each program repeats its work, to run for about 0.3 s. */
const rounds = { classes: 1400, font: 750, hash: 80_000, image: 600, json: 40_000 };

function build(variant: Variant, [optimizer, ...args]: Command, program: string): void {
  toolBytes(optimizer, [...args, "-O2", unoptimizedIr(variant, 22), "-o", `${program}.bc`]);
  toolBytes("llc-22", ["-O2", "-relocation-model=pic", "-filetype=obj", `${program}.bc`, "-o", `${program}.o`]);
  toolBytes(clang(variant, 22), [`${program}.o`, "-lm", "-o", program]);
}

export const programRows: readonly Row[] = Object.entries(rounds).map(([name, count]) => ({
  name: `run-${name}`,
  against: "after opt-22 -O2",
  commands(out) {
    const variant = variants.find((candidate) => candidate.name === `${name}-O2`)!;
    const [ours, reference, args] = [`${out}.wyrm`, `${out}.llvm`, [String(count)]];
    build(variant, [...wyrmCommand(), "opt"], ours);
    build(variant, ["opt-22"], reference);
    if (toolText(ours, args) !== toolText(reference, args)) throw new Error("the two builds print different things");
    return [
      [ours, ...args],
      [reference, ...args],
    ];
  },
  targets: {},
}));

/** It is reported when all its rows have been measured. */
export const programMean = { name: "run-*", rows: programRows, target: 1.3 };
