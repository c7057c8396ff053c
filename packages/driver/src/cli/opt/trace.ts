/** What `wyrm opt` was asked to tell about a run, and its form as text. */
import { quoteName } from "@wyrm/ir-core/internal";
import type { Remark } from "@wyrm/transforms";

export interface TracedStep {
  readonly number: number;
  readonly pass: string;
  /** Null for the whole module. */
  readonly functions: readonly string[] | null;
}

/** Plain data, filled in while the passes run, so that it outlasts one that fails. */
export interface Trace {
  steps?: (TracedStep & { readonly isSkipped: boolean })[];
  dumps?: (TracedStep & { readonly ir: string })[];
  remarks?: Remark[];
  statistics?: { readonly pass: string; readonly statistic: string; count: number }[];
  times?: { readonly pass: string; runs: number; milliseconds: number }[];
}

/** The lines to show, in groups that each fit in one string. */
export function* traceSections(file: string, { steps, dumps, remarks, statistics, times }: Trace): Generator<string[]> {
  if (steps !== undefined) {
    yield steps.map((step) => `BISECT: ${step.isSkipped ? "NOT " : ""}running pass (${step.number}) ${stepText(step)}`);
  }
  for (const dump of dumps ?? []) yield [`; After ${stepText(dump)}`, ...dump.ir.split("\n")];
  if (remarks !== undefined) yield remarks.map((remark) => remarkLine(file, remark));
  if (statistics !== undefined) {
    const sorted = statistics.toSorted((a, b) => compare(a.pass, b.pass) || compare(a.statistic, b.statistic));
    const lines = sorted.map(({ count, pass, statistic }) => `${column(count)}  ${pass}: ${statistic}`);
    yield [`${file}: statistics`, ...lines];
  }
  if (times !== undefined) {
    const sorted = times.toSorted((a, b) => b.milliseconds - a.milliseconds);
    const sum = (key: "runs" | "milliseconds"): number => times.reduce((total, time) => total + time[key], 0);
    const rows = [...sorted, { pass: "total", runs: sum("runs"), milliseconds: sum("milliseconds") }];
    const lines = rows.map(
      ({ pass, runs, milliseconds }) => `${column(milliseconds.toFixed(1))}${column(runs)}  ${pass}`,
    );
    yield [`${file}: time of each pass`, `${column("ms")}${column("runs")}  pass`, ...lines];
  }
}

const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);
const column = (value: number | string): string => String(value).padStart(10);

function stepText({ pass, functions }: TracedStep): string {
  return `${pass} on ${functions?.map((name) => `@${quoteName(name)}`).join(", ") ?? "the module"}`;
}

function remarkLine(file: string, { pass, symbol, message, at }: Remark): string {
  const place = at !== null && "line" in at ? `${file}:${at.line}:${at.column}` : file;
  return `${place}: remark: ${pass} in @${quoteName(symbol)}: ${message}`;
}
