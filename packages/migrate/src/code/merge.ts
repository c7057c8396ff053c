/** Carries a change between two printed forms of a statement over to the form that its author wrote. */
import { diffArrays } from "diff";
import { codeTokens, commentsIn, render, type Token } from "../tokens.ts";

/** Beyond this many differences, as in a large table of constants, the statement is printed anew. */
const MAX_EDITS = 400;

/** For each token of `from`, its index in `to` or -1. Null if the two are too far apart. */
function alignment(from: readonly Token[], to: readonly Token[]): number[] | null {
  const textsOf = (tokens: readonly Token[]): string[] => tokens.map(({ text }) => text);
  const changes = diffArrays(textsOf(from), textsOf(to), { maxEditLength: MAX_EDITS });
  if (changes === undefined) return null;
  const indices: number[] = [];
  let next = 0;
  for (const { added, removed, count } of changes) {
    for (let i = 0; i < count; i++) {
      if (added) next++;
      else indices.push(removed ? -1 : next++);
    }
  }
  return indices;
}

/** `written`, changed as `before` was to give `after`. Null if the change is to something that is spelled otherwise. */
export function merge(written: string, before: string, after: string): string | null {
  if (written === before) return after;
  const [own, old, wanted] = [codeTokens(written), codeTokens(before), codeTokens(after)];
  const [inOwn, inWanted] = [alignment(old, own), alignment(old, wanted)];
  if (inOwn === null || inWanted === null) return null;
  const result = own.map((token) => [token]);
  // Each turn takes what lies between two tokens that stay. The empty token at the end is one.
  for (let start = 0, end = 0, taken = 0; end < old.length; start = ++end) {
    while (inWanted[end]! < 0) end++;
    const added = wanted.slice(taken, inWanted[end]);
    taken = inWanted[end]! + 1;
    const removed = inOwn.slice(start, end);
    if (removed.includes(-1)) return null;
    for (const at of removed) result[at] = [{ gap: commentsIn([own[at]!]), text: "" }];
    if (removed.length > 0) {
      const gap = own[removed[0]!]!.gap;
      const [first, ...others] = added;
      if (first !== undefined) {
        const keepsGap = /[\n;]/.test(gap) || (gap === "") === (first.gap === "");
        result[removed[0]!] = [{ ...first, gap: keepsGap ? gap : first.gap }, ...others];
      }
    } else if (added.length > 0 && inOwn[start - 1]! >= 0 && inOwn[end]! < 0) {
      result[inOwn[start - 1]!]!.push(...added);
    } else if (added.length > 0) {
      result[inOwn.find((at, index) => index >= end && at >= 0)!]!.unshift(...added);
    }
    // The token after a change is set off from it as the printer would.
    const next = result[inOwn[end]!];
    const { gap } = wanted[taken - 1]!;
    if (next !== undefined && gap !== old[end]!.gap && !/[\n;]/.test(next.at(-1)!.gap)) {
      next.push({ ...next.pop()!, gap });
    }
  }
  return render(result.flat());
}
