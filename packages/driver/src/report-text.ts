import type { Place, Release } from "@wyrm/ir-core";
import type { Report } from "./report.ts";

/** The report for people, as `--report` prints it, without a last newline. */
export function formatReport(report: Report, fileName = "<input>"): string {
  return reportLines(fileName, report).join("\n");
}

export function reportLines(file: string, report: Report): string[] {
  const { format, producer, earliest, latest, clues, rules, dropped } = report;
  const era = earliest > latest ? "that mixes the spellings of several releases" : `from ${span(earliest, latest)}`;
  return [
    `${file}: ${format} ${era}${producer === "" ? "" : `, written by ${producer}`}`,
    ...section(
      "Clues",
      clues.map(({ spelling, since, until, at }) => [span(since, until), spelling + where(at)]),
    ),
    ...section(
      "Rules applied",
      rules.map(({ id, release, count, at }) => [span(release, release), `${id}, ${times(count)}${where(at)}`]),
    ),
    ...section(
      "Dropped",
      dropped.map(({ what, matters, at }) => [matters ? "warning" : "harmless", what + where(at)]),
    ),
  ];
}

function section(title: string, rows: readonly (readonly [label: string, text: string])[]): string[] {
  if (rows.length === 0) return [`  ${title}: none`];
  const width = rows.reduce((widest, [label]) => Math.max(widest, label.length), 0);
  return [`  ${title}:`, ...rows.map(([label, text]) => `    ${label.padEnd(width)}  ${text}`)];
}

function span(first: Release, last: Release): string {
  const name = (release: Release): string => release.toFixed(release < 4 ? 1 : 0);
  return first === last ? `LLVM ${name(first)}` : `LLVM ${name(first)} to ${name(last)}`;
}

function times(count: number): string {
  return count === 1 ? "once" : `${count} times`;
}

function where(at: Place | null): string {
  if (at !== null && "line" in at) return ` (line ${at.line})`;
  return at !== null && "bit" in at ? ` (bit ${at.bit})` : "";
}
