/** Unified diffs, byte for byte, as `git apply` and `patch -p1` take them. */
import { isAbsolute, parse, relative, sep } from "node:path";
import { diffArrays } from "diff";

const CONTEXT = 3;
/** If the lines that both files have are further apart than this, finding the fewest changes would take too long. */
const MAX_EDITS = 5000;

interface Row {
  readonly sign: " " | "-" | "+";
  /** With its end. A character stands for a byte. */
  readonly line: string;
}

function linesOf(bytes: Uint8Array): string[] {
  const text = Buffer.from(bytes).toString("latin1");
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** A migration changes most lines, and the cost of a diff grows with the changes. So lines that cannot match sit out. */
function rowsOf(before: Uint8Array, after: Uint8Array): Row[] {
  const [old, now] = [linesOf(before), linesOf(after)];
  const [inOld, inNow] = [new Set(old), new Set(now)];
  const changes = diffArrays(
    old.filter((line) => inNow.has(line)),
    now.filter((line) => inOld.has(line)),
    { maxEditLength: MAX_EDITS },
  );
  const rows: Row[] = [];
  let [oldAt, nowAt] = [0, 0];
  const advance = (isShared: (line: string, other: Set<string>) => boolean): void => {
    while (oldAt < old.length && !isShared(old[oldAt]!, inNow)) rows.push({ sign: "-", line: old[oldAt++]! });
    while (nowAt < now.length && !isShared(now[nowAt]!, inOld)) rows.push({ sign: "+", line: now[nowAt++]! });
  };
  for (const { added, removed, value } of changes ?? []) {
    for (const line of value) {
      advance((candidate, other) => other.has(candidate));
      rows.push({ sign: added ? "+" : removed ? "-" : " ", line });
      if (!added) oldAt++;
      if (!removed) nowAt++;
    }
  }
  advance(() => false);
  return rows;
}

/** For each line of the old file, from 1, the line of the new one that is in its place. */
export function newLineNumbers(before: Uint8Array, after: Uint8Array): number[] {
  const numbers = [0];
  let [count, removed] = [0, 0];
  const settle = (start: number): void => {
    for (let i = 1; i <= removed; i++) numbers.push(Math.max(1, Math.min(start + i, count)));
    removed = 0;
  };
  let lastShared = 0;
  for (const { sign } of rowsOf(before, after)) {
    if (sign === " ") {
      settle(lastShared);
      lastShared = count + 1;
      numbers.push(lastShared);
    }
    if (sign === "-") removed++;
    else count++;
  }
  settle(lastShared);
  return numbers;
}

/** The name is relative to the working folder or, for a file outside that, to the root. */
export function patchOf(realPath: string, before: Uint8Array, after: Uint8Array): Buffer {
  const fromHere = relative(process.cwd(), realPath);
  const isOutside = fromHere.startsWith(`..${sep}`) || isAbsolute(fromHere);
  const name = (isOutside ? relative(parse(realPath).root, realPath) : fromHere).replaceAll(sep, "/");
  let text = `--- ${quoted(`a/${name}`)}\n+++ ${quoted(`b/${name}`)}\n`;
  const rows = rowsOf(before, after);
  const isShown = new Uint8Array(rows.length);
  rows.forEach(({ sign }, at) => void (sign !== " " && isShown.fill(1, Math.max(0, at - CONTEXT), at + CONTEXT + 1)));
  let [oldAt, nowAt] = [0, 0];
  for (let start = 0, end = 0; start < rows.length; start = end) {
    while (end < rows.length && isShown[end] === isShown[start]) end++;
    const run = rows.slice(start, end);
    const countWithout = (other: string): number => run.filter(({ sign }) => sign !== other).length;
    const [oldCount, nowCount] = [countWithout("+"), countWithout("-")];
    if (isShown[start]) {
      text += `@@ -${oldAt + Math.min(1, oldCount)},${oldCount} +${nowAt + Math.min(1, nowCount)},${nowCount} @@\n`;
      for (const { sign, line } of run)
        text += sign + (line.endsWith("\n") ? line : `${line}\n\\ No newline at end of file\n`);
    }
    oldAt += oldCount;
    nowAt += nowCount;
  }
  return Buffer.from(text, "latin1");
}

/** As Git writes a name: in quotes and with octal escapes if it is not plain, and ended by a tab if it has a space. */
function quoted(name: string): string {
  const bytes = Buffer.from(name).toString("latin1");
  const escaped = bytes.replace(/[^ !#-[\]-~]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return escaped !== bytes ? `"${escaped}"` : name.includes(" ") ? `${name}\t` : name;
}
