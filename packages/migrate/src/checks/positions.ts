/** Keeps the checks true that name a line and column of their own file, as those of a diagnostic do. */
import type { Finding } from "../finding.ts";
import { type Dialect, renameIntrinsics, respell } from "../spelling/respell.ts";
import { linesOf } from "../text.ts";
import { codeTokens, render } from "../tokens.ts";

const POSITION = /(\[\[#? ?@LINE ?(?:([-+]) ?(\d+))?\]\]|(?<=:)(\d+)(?=:\d+: (?:error|warning)\b))(?::(\d+))?/g;

/** `text` is `original`, migrated. */
export function followPositions(
  original: string,
  text: string,
  dialect: Dialect,
): { text: string; findings: Finding[] } {
  if (text === original || original.search(POSITION) < 0) return { text, findings: [] };
  const [old, now] = [linesOf(original), linesOf(text)];
  const findings: Finding[] = [];
  if (old.length !== now.length) {
    const index = old.findIndex((line) => [...line.matchAll(POSITION)].some((match) => match[3] ?? match[4]));
    const reason = "this check counts lines, and the file now has more or fewer";
    return { text, findings: index < 0 ? [] : [{ line: index + 1, reason }] };
  }
  const lines = now.map((line, index) =>
    line.replace(POSITION, (position, row: string, sign = "+", distance = "0", absolute?: string, column?: string) => {
      const target = absolute === undefined ? index + Number(sign + distance) : Number(absolute) - 1;
      if (column === undefined || old[target] === now[target] || !/^\s*[;#/]/.test(line)) return position;
      const tokens = codeTokens(old[target]!.slice(0, Number(column) - 1));
      const start = render(renameIntrinsics(respell(tokens, dialect, false), new Map()));
      if (now[target]!.startsWith(start)) return `${row}:${start.length + 1}`;
      findings.push({ line: index + 1, reason: "this check names a column of a line that has changed" });
      return position;
    }),
  );
  return { text: lines.join(""), findings };
}
