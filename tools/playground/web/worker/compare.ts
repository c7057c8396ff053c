/** Diffs are made here, by lines and then by words. The merge view's own goes by characters, and would hold up the page. */
import { diffArrays } from "diff";
import { type Change, type Comparison, MAX_SHOWN_TEXT } from "../protocol.ts";

interface Grain {
  readonly piece: RegExp;
  /** Pieces with the same key are paired. */
  readonly keyOf: (piece: string) => string;
  /** A diff costs the square of its number of edits. */
  readonly maxEditLength: number;
}

const LINE = /[^\n]*\n|[^\n]+/g;
/** An upgrade may change most lines of a module, but seldom the name or the first word of one. Numbers do shift. */
const OUTLINE = /^\s*(?:[%@!#]\d+ = |(\S+ = ))?([a-z]*)/;

const lines: Grain = { piece: LINE, keyOf: (line) => line, maxEditLength: 1000 };
const outlines: Grain = { piece: LINE, keyOf: (line) => OUTLINE.exec(line)!.slice(1).join(""), maxEditLength: 4000 };
const words: Grain = { piece: /[\w.$%@!#-]+| +|./gsu, keyOf: (word) => word, maxEditLength: 100 };

export function compare(original: string | null, text: string): Comparison {
  if (text.length > MAX_SHOWN_TEXT) {
    const note = "This is only the start of a long text. A download has all of the result.";
    return { text: text.slice(0, MAX_SHOWN_TEXT), diff: null, note };
  }
  if (original === null || original.length > MAX_SHOWN_TEXT) return { text, diff: null, note: "" };
  const whole: Change = [0, original.length, 0, text.length];
  const refine = (changes: Change[], grain: Grain): Change[] =>
    changes.flatMap((change) => changesWithin(change, original, text, grain) ?? [change]);
  const coarse = refine(refine([whole], lines), outlines);
  if (coarse[0] === whole) return { text, diff: null, note: "Too much has changed to show a diff." };
  return { text, diff: { original, changes: refine(coarse, words) }, note: "" };
}

/** One change for each pair of pieces that differ, and one for each stretch between pairs. Null if there are too many. */
function changesWithin(range: Change, original: string, text: string, grain: Grain): Change[] | null {
  let [atA, endA, atB, endB] = range;
  const { piece, keyOf, maxEditLength } = grain;
  const [a, b] = [original.slice(atA, endA).match(piece) ?? [], text.slice(atB, endB).match(piece) ?? []];
  const runs = diffArrays(a.map(keyOf), b.map(keyOf), { maxEditLength });
  if (runs === undefined) return null;
  const changes: Change[] = [];
  let [i, j, fromA, fromB] = [0, 0, atA, atB];
  const cut = (isChange: boolean): void => {
    if (isChange) changes.push([fromA, atA, fromB, atB]);
    [fromA, fromB] = [atA, atB];
  };
  for (const { count, added, removed } of runs) {
    const isPaired = !added && !removed;
    if (isPaired) cut(fromA < atA || fromB < atB);
    for (let left = count; left > 0; left--) {
      const [x, y] = [added ? "" : a[i++]!, removed ? "" : b[j++]!];
      atA += x.length;
      atB += y.length;
      if (isPaired) cut(x !== y);
    }
  }
  cut(fromA < atA || fromB < atB);
  return changes;
}
