/** Constants that LLVM reads as it did, and prints otherwise. */
import type { Release } from "@wyrm/ir-core";

const FIRST_TO_PRINT_POISON_MASKS = 17;
const FIRST_TO_PRINT_SPLATS = 20;
const UNIFORM_VECTOR = /"[^"]*"|<((?:i\d+|half|bfloat|float|double) (?:true|-?\d[-+\w.]*))(?:, \1)*>/g;
const MASK = /(?<=(?:^|[,}] ?)(?:<\d+ x i32> )?)(?:<i32 [^<>]*>?|(?<=x i32> )undef)(?=$|, !|\{\{[^}]*\}\}$)/;
/** Of a pattern that cannot be the end of a `shufflevector`. */
const OTHER_START = /(?:^|= |\}\} ?)(?!i\d)[a-z]+ [<a-z[]/;

export function reprintConstants(pattern: string, release: Release): string {
  if (!pattern.includes("<")) return pattern;
  const isShuffle = /\bshufflevector\b/.test(pattern);
  const mask = isShuffle || !OTHER_START.test(pattern) ? MASK.exec(pattern) : null;
  // A mask is never a splat.
  const end = mask?.index ?? pattern.length;
  const [start, rest] = [pattern.slice(0, end), pattern.slice(end)];
  const splat = (text: string, element?: string): string =>
    element === undefined || (mask === null && isShuffle && element.startsWith("i32 ")) ? text : `splat (${element})`;
  return (
    (release >= FIRST_TO_PRINT_SPLATS ? start.replace(UNIFORM_VECTOR, splat) : start) +
    (release >= FIRST_TO_PRINT_POISON_MASKS && isShuffle ? rest.replace(/\bundef\b/g, "poison") : rest)
  );
}
