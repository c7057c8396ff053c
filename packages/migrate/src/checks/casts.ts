/**
 * Which casts leave the code, and which leave the output.
 *
 * With opaque pointers passes make no casts between pointers, so one is in the output only if it was in the input and
 * no pass simplified it. The code keeps its casts, unless the checks could then not be told from that.
 */
import type { Instruction } from "@wyrm/ir-core";
import type { Cast, CodeFacts } from "../code/facts.ts";
import { directivesIn } from "./directives.ts";
import type { CheckedCast } from "./patterns.ts";
import { variableIn } from "./redirects.ts";
import { runsOf } from "./run-lines.ts";
import { type Output, outputOf } from "./tools.ts";

/** Tells which of the casts in a test's code should go. */
export function castRemover(text: string): (cast: Instruction) => boolean {
  const runs = runsOf(text).filter((run) => run.commands.length > 0 && outputOf(run).isModule);
  if (runs.some((run) => outputOf(run).simplification !== "none")) return () => true;
  const prefixes = runs.flatMap((run) => run.prefixes);
  const patterns = directivesIn(text, prefixes).map(({ pattern }) => pattern);
  // A variable does not say whether its cast is the code's or one that a pass made.
  const isUnsure = patterns.some((pattern) => /\]\] = bitcast .*\*/.test(pattern));
  const countsOnCasts = patterns.some((pattern) => /%\d|^\d+:|\bbitcast$/.test(pattern));
  return ({ opcode }) => opcode === "bitcast" && isUnsure && !countsOnCasts;
}

/** Whether a check's name for a value is that of the cast, as it is or as LLVM's update scripts spell it. */
function isNamedAfter({ result }: CheckedCast, { name }: Cast): boolean {
  const variable = variableIn(result);
  if (variable === undefined) return result === `%${name}` || (name === "" && /^%\d+$/.test(result));
  if (name === "") return /^TMP\d+$/.test(variable);
  const spelled = name.replace(/^\./, "dot").replace(/[-.]/g, "_");
  return variable === spelled.toUpperCase();
}

/** `casts` are those in the code of the function that is checked. */
export function vanishes(checked: CheckedCast, output: Output, casts: readonly Cast[], facts: CodeFacts): boolean {
  const alike = casts.filter(({ opcode }) => opcode === checked.opcode);
  const areGone = (some: readonly Cast[]): boolean => some.every(({ replacement }) => replacement !== null);
  if (checked.types === "unsaid")
    return facts.hasTypedPointers && !facts.hasOtherCasts && alike.length > 0 && areGone(alike);
  if (output.simplification === "all") return true;
  const named = alike.filter((cast) => isNamedAfter(checked, cast));
  if (named.length > 0) return areGone(named);
  // Passes and front ends still make a `getelementptr` with zero indices, and a cast that is meant to do nothing.
  if (checked.opcode !== "bitcast" || checked.types === "same") return false;
  const hasOwnName = /^(?:\[\[[A-Z_\d]+:%\.\*\]\]|%[-\w.$]+)$/.test(checked.result);
  return hasOwnName || areGone(alike);
}
