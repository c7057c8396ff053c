import type { Pair, Sample } from "./measure.ts";
import type { Mean, Row } from "./rows.ts";

interface MetricDefinition {
  readonly read: (sample: Sample) => number;
  readonly unit: string;
  readonly compare: (ours: number, reference: number) => number;
}

const ratio = (ours: number, reference: number): number => ours / reference;

const metrics = {
  time: { read: (sample) => sample.milliseconds, unit: "ms", compare: ratio },
  memory: { read: (sample) => sample.peakBytes / 1e6, unit: "MB", compare: ratio },
  size: { read: (sample) => sample.outputBytes / 1e3, unit: "kB", compare: ratio },
  "extra ms": { read: (sample) => sample.milliseconds, unit: "ms", compare: (ours, reference) => ours - reference },
} satisfies Record<string, MetricDefinition>;

export type Metric = keyof typeof metrics;

export const heading = ["Row", "Against", "Metric", "Wyrm", "Reference", "Median", "Spread", "Target"];

function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

const brief = (value: number): string => String(Number(value.toPrecision(3)));
const spreadOf = (values: readonly number[]): string =>
  `${brief(Math.min(...values))} to ${brief(Math.max(...values))}`;

function verdict(result: number, target: number | undefined): string {
  return target === undefined ? "" : `${target}: ${result <= target ? "met" : "MISSED"}`;
}

/** The line for the geometric mean of several rows' median ratios. */
export function meanLine({ name, metric, target }: Omit<Mean, "rows">, rows: readonly (readonly Pair[])[]): string[] {
  const { read } = metrics[metric];
  const ratios = rows.map((pairs) => median(pairs.map(([ours, other]) => read(ours) / read(other))));
  const mean = ratios.reduce((product, factor) => product * factor) ** (1 / ratios.length);
  return [name, "geometric mean", metric, "", "", brief(mean), spreadOf(ratios), verdict(mean, target)];
}

/** A row's lines of the report: one for each metric, compared pair by pair. */
export function reportLines(
  { name, against, targets, only }: Omit<Row, "commands">,
  pairs: readonly Pair[],
): string[][] {
  const shown = new Set(only ? [only] : (["time", "memory", ...Object.keys(targets)] as Metric[]));
  return [...shown].map((metric) => {
    const { read, unit, compare } = metrics[metric];
    const side = (index: 0 | 1): string => `${median(pairs.map((pair) => read(pair[index]))).toFixed(0)} ${unit}`;
    const results = pairs.map(([ours, reference]) => compare(read(ours), read(reference)));
    const result = median(results);
    return [
      name,
      against,
      metric,
      side(0),
      side(1),
      brief(result),
      spreadOf(results),
      verdict(result, targets[metric]),
    ];
  });
}
