/** Rows for the real C programs as WebAssembly, built by Wyrm and by clang. */
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { unoptimizedWasiIr, type Variant, variants, wasiBuildOf } from "@wyrm/programs/inputs";
import { wasiCommand, wasiLinkArguments, wasiText } from "@wyrm/programs/wasi";
import { toolBytes, wyrmCommand } from "@wyrm/testing/commands";
import type { Command } from "./measure.ts";
import { rounds } from "./programs.ts";
import type { Mean, Row } from "./rows.ts";

const PROGRAMS = ["font", "hash", "image"] as const;
const LARGEST = "image";
const AGAINST = "after clang-22 -O2";

const variantOf = (program: string): Variant => variants.find(({ name }) => name === `${program}-O2`)!;
const ourCompiler = (program: string, object: string): Command => [
  ...wyrmCommand(),
  ...["compile", "-O2", unoptimizedWasiIr(variantOf(program)), "-o", object],
];

/** Ours, and clang's. */
function objectsOf(program: string, out: string): [string, string] {
  const [ours, reference] = [`${out}.wyrm.o`, `${out}.clang.o`];
  const [wyrm, ...args] = ourCompiler(program, ours);
  toolBytes(wyrm, args);
  copyFileSync(join(wasiBuildOf(variantOf(program)), "program.o"), reference);
  return [ours, reference];
}

const runRow = (program: (typeof PROGRAMS)[number]): Row => ({
  name: `wasm-run-${program}`,
  against: AGAINST,
  commands(out) {
    const count = String(rounds[program]);
    const [ours, reference] = objectsOf(program, out).map((object) => {
      toolBytes("wasm-ld-22", wasiLinkArguments([object], `${object}.wasm`));
      return `${object}.wasm`;
    }) as [string, string];
    if (wasiText(ours, count) !== wasiText(reference, count)) throw new Error("the two builds print different things");
    return [wasiCommand("--timed", ours, count), wasiCommand("--timed", reference, count)];
  },
  targets: {},
  only: "time",
});

const linkAlone = "wasm-ld-22 --no-entry --no-gc-sections --allow-undefined --compress-relocations --strip-all";
const extractCode = `${linkAlone} "$1" -o "$1.wasm" && llvm-objcopy-22 "--dump-section=CODE=$2" "$1.wasm"`;

const sizeRow = (program: string): Row => ({
  name: `wasm-size-${program}`,
  against: AGAINST,
  commands(out) {
    const [ours, reference] = objectsOf(program, out);
    const codeOf = (object: string): Command => ["sh", "-c", extractCode, "sh", object, out];
    return [codeOf(ours), codeOf(reference)];
  },
  targets: {},
  only: "size",
});

export const wasmMeans: readonly Mean[] = [
  { name: "wasm-run-*", rows: PROGRAMS.map(runRow), metric: "time", target: 1.25 },
  { name: "wasm-size-*", rows: PROGRAMS.map(sizeRow), metric: "size", target: 1.3 },
];

const optThenLlc = 'opt-22 -O2 "$1" -o "$2.bc" && llc-22 -O2 -filetype=obj "$2.bc" -o "$2"';

export const wasmCompileRow: Row = {
  name: "wasm-compile",
  against: "opt-22 -O2, llc-22 -O2",
  commands: (out) => [
    ourCompiler(LARGEST, out),
    ["sh", "-c", optThenLlc, "sh", unoptimizedWasiIr(variantOf(LARGEST)), out],
  ],
  targets: { time: 0.5 },
};
