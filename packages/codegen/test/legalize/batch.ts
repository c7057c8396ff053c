/** Puts many cases in one module, runs it as LLVM and as Wyrm compile it, and compares the bytes. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runTool, toolBytes } from "@wyrm/testing/commands";
import { type Case, chooseOperands } from "./cases.ts";
import { floatFamilies, integerFamilies } from "./numeric-cases.ts";
import { otherFamilies, vectorFamilies } from "./structural-cases.ts";
import { integer, type Kind, Random } from "./values.ts";

export const HEADER = `target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"\n`;
export const families = { ...integerFamilies, ...floatFamilies, ...vectorFamilies, ...otherFamilies };
const ROWS_PER_CASE = 24;
const RESULT_BYTES = 256;
const ROW_BYTES = 512;

interface Built {
  readonly source: Case;
  readonly text: string;
  readonly foreign: string;
  readonly rows: readonly bigint[][][];
}

function build(random: Random, source: Case, name: string): Built {
  const { operands, result, constantOperand = random.below(operands.length) } = source;
  const fixed: (bigint[] | undefined)[] = [];
  if (constantOperand >= 0 && random.below(3) === 0) {
    const lanes = chooseOperands(random, source)[constantOperand];
    fixed[constantOperand] = random.below(2) === 0 ? lanes : lanes.map(() => lanes[0]);
  }
  let offset = 0;
  const loads = operands.map((kind, i) => {
    offset += kind.byteCount;
    return `%p${i} = getelementptr i8, ptr %in, i64 ${offset - kind.byteCount}\n%a${i} = load ${kind}, ptr %p${i}, align 1`;
  });
  const code = source.code.replace(/\$(\d)/g, (_, i) => (fixed[i] ? operands[i].constant(fixed[i]) : `%a${i}`));
  const text = `define void @$f(ptr %in, ptr %out, ptr %spare) nounwind {\nentry:\n${loads.join("\n")}\n${code}
    store ${result} %r, ptr %out, align 1\nret void\n}\n${source.local ?? ""}`;
  const rows = Array.from({ length: ROWS_PER_CASE }, () => chooseOperands(random, source, fixed));
  return { source, text: text.replaceAll("$f", name), foreign: (source.foreign ?? "").replaceAll("$f", name), rows };
}

function bytesOf(kind: Kind, lanes: readonly bigint[]): Buffer {
  const bits = lanes.reduceRight((high, lane) => (high << BigInt(kind.bits)) | lane, 0n);
  return Buffer.from(bits.toString(16).padStart(kind.byteCount * 2, "0"), "hex").reverse();
}

/** The lanes of a result, with all NaNs alike, and then the bytes after it. */
function describe(kind: Kind, row: Buffer): string {
  const bits = BigInt(`0x${Buffer.from(row.subarray(0, kind.byteCount)).reverse().toString("hex")}`);
  const lanes = Array.from({ length: kind.laneCount }, (_, i) =>
    BigInt.asUintN(kind.bits, bits >> BigInt(i * kind.bits)),
  );
  const rest = row.subarray(kind.byteCount, RESULT_BYTES).some((byte) => byte !== 0) ? " and bytes past its end" : "";
  const spare = row
    .subarray(RESULT_BYTES)
    .toString("hex")
    .replace(/(aa)*$/, "");
  return `${lanes.map((lane) => (kind.isNaN(lane) ? "nan" : lane.toString(16)))}${rest} ${spare}`;
}

/** No case has `avoided` in its text. */
export function generate(seed: number, count: number, names = Object.keys(families), avoided?: RegExp) {
  const random = new Random(seed);
  const cases = Array.from({ length: count }, (_, i) => {
    for (let attempt = i; ; attempt++) {
      const built = build(random, families[names[attempt % names.length]](random), `f${i}`);
      if (!avoided?.test(built.text)) return built;
    }
  });
  const table = `@cases = constant [${count} x ptr] [${cases.map((_, i) => `ptr @f${i}`)}]\n`;
  return { cases, text: HEADER + table + cases.map(({ text }) => text).join("\n") };
}

export class Batch {
  readonly text: string;
  private readonly cases: readonly Built[];
  /** For each call: the number of its case and the length of its operands, as 32-bit words, and then the operands. */
  readonly input: Buffer;
  private readonly folder: string;
  private readonly expected: Buffer;

  constructor(seed: number, count: number, names?: string[], avoided?: RegExp) {
    ({ cases: this.cases, text: this.text } = generate(seed, count, names, avoided));
    this.input = Buffer.concat(
      this.cases.flatMap(({ source, rows }, index) =>
        rows.flatMap((row) => {
          const operands = Buffer.concat(source.operands.map((kind, i) => bytesOf(kind, row[i])));
          return [bytesOf(integer(32).times(2), [BigInt(index), BigInt(operands.length)]), operands];
        }),
      ),
    );
    const llc = (text: string): Uint8Array =>
      toolBytes("llc-22", ["-O1", "-filetype=obj", "-relocation-model=pic"], text);
    const object = llc(this.text);
    this.folder = mkdtempSync(join(tmpdir(), "wyrm-legalize-"));
    writeFileSync(join(this.folder, "foreign.o"), llc(HEADER + this.cases.map(({ foreign }) => foreign).join("\n")));
    toolBytes("cc", ["-c", join(import.meta.dirname, "driver.c"), "-o", join(this.folder, "driver.o")]);
    this.expected = this.run(object);
  }

  private run(object: Uint8Array): Buffer {
    const [program, ...objects] = ["program", "cases.o", "foreign.o", "driver.o"].map((name) =>
      join(this.folder, name),
    );
    writeFileSync(objects[0], object);
    toolBytes("cc", [...objects, "-o", program, "-lm", "-latomic"]);
    return runTool(program, [], this.input).stdout;
  }

  /** One report for each case on which an object of `text` differs from LLVM's. */
  differences(object: Uint8Array): string[] {
    return this.differencesIn(this.run(object));
  }

  /** The same for what a run has written, as driver.c does. */
  differencesIn(actual: Buffer): string[] {
    const reports: string[] = [];
    for (const [index, { source, rows, text }] of this.cases.entries()) {
      for (const [number, row] of rows.entries()) {
        const start = (index * ROWS_PER_CASE + number) * ROW_BYTES;
        const [ours, theirs] = [actual, this.expected].map((output) => output.subarray(start, start + ROW_BYTES));
        const where = (): string =>
          `${text}\non ${row.map((lanes) => lanes.map((lane) => lane.toString(16))).join(" ; ")}`;
        if (ours.length === 0 || theirs.length === 0)
          return [...reports, `${where()}\ncrashed with ${theirs.length ? "Wyrm" : "LLVM"}`];
        if (ours.equals(theirs) || describe(source.result, ours) === describe(source.result, theirs)) continue;
        reports.push(`${where()}\nWyrm ${describe(source.result, ours)}\nLLVM ${describe(source.result, theirs)}`);
        break;
      }
    }
    return reports;
  }

  dispose(): void {
    rmSync(this.folder, { recursive: true });
  }
}
