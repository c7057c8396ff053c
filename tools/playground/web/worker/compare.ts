/** Diffs are made here, by lines and then by words. The merge view's own goes by characters, and would hold up the page. */
import { diffArrays } from "diff";
import { type Change, type Comparison, MAX_SHOWN_TEXT } from "../protocol.ts";

const LINE = /[^\n]*\n|[^\n]+/g;
const WORD = /[\w.$%@!#-]+| +|./gsu;
/** A diff costs the square of its number of edits. */
const MAX_LINE_EDITS = 1000;
const MAX_OUTLINE_EDITS = 4000;
const MAX_WORD_EDITS = 100;

type Runs = readonly { readonly count: number; readonly added: boolean; readonly removed: boolean }[];

export function compare(original: string | null, text: string): Comparison {
  if (text.length > MAX_SHOWN_TEXT) {
    const note = "This is only the start of a long text. A download has all of the result.";
    return { text: text.slice(0, MAX_SHOWN_TEXT), diff: null, note };
  }
  if (original === null || original.length > MAX_SHOWN_TEXT) return { text, diff: null, note: "" };
  const changes = changesBetween(original, text);
  if (changes === null) return { text, diff: null, note: "Too much has changed to show a diff." };
  return { text, diff: { original, changes }, note: "" };
}

function changesBetween(original: string, text: string): Change[] | null {
  const [a, b] = [original.match(LINE) ?? [], text.match(LINE) ?? []];
  const runs =
    diffArrays(a, b, { maxEditLength: MAX_LINE_EDITS }) ??
    diffArrays(a.map(outlineOf), b.map(outlineOf), { maxEditLength: MAX_OUTLINE_EDITS });
  if (runs === undefined) return null;
  return rangesOf(runs, a, b).flatMap((lines): Change[] => {
    const [fromA, toA, fromB, toB] = lines;
    const [x, y] = [original.slice(fromA, toA).match(WORD) ?? [], text.slice(fromB, toB).match(WORD) ?? []];
    const words = diffArrays(x, y, { maxEditLength: MAX_WORD_EDITS });
    return words === undefined ? [lines] : rangesOf(words, x, y, fromA, fromB);
  });
}

/** An upgrade may change most lines of a module, but seldom their first word, or that after `=`. */
function outlineOf(line: string): string {
  return /^\s*(?:\S+ = )?([a-z]*)/.exec(line)![1]!;
}

/** The ranges of characters that differ. Pieces that a run pairs up may differ too. */
function rangesOf(runs: Runs, a: readonly string[], b: readonly string[], startA = 0, startB = 0): Change[] {
  const ranges: Change[] = [];
  let [i, j, atA, atB] = [0, 0, startA, startB];
  for (const { count, added, removed } of runs) {
    for (let left = count; left > 0; left--) {
      const [x, y] = [added ? "" : a[i++]!, removed ? "" : b[j++]!];
      const last = ranges.at(-1);
      const joined = last?.[1] === atA && last[3] === atB ? ranges.length - 1 : ranges.length;
      const [fromA, , fromB] = ranges[joined] ?? [atA, atA, atB];
      atA += x.length;
      atB += y.length;
      if (x !== y) ranges[joined] = [fromA, atA, fromB, atB];
    }
  }
  return ranges;
}
