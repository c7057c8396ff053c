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
import { type Output, outputOf, runsAny } from "./tools.ts";

/** These passes cast pointers and nothing else. */
const CASTERS_OF_POINTERS = /^(?:rewrite-statepoints-for-gc|hotcoldsplit|safe-stack|coro-split)$/;

/** Tells which of the casts in a test's code should go. */
export function castRemover(text: string): (cast: Instruction) => boolean {
  const runs = runsOf(text).filter((run) => run.commands.length > 0 && outputOf(run).isModule);
  const outputs = runs.map(outputOf);
  if (outputs.some(({ simplification }) => simplification === "all")) return () => true;
  // It gives each instruction a line of its own, and the checks count on those.
  if (outputs.some((output) => runsAny(output, /^debugify$/))) return () => false;
  if (outputs.some(({ simplification }) => simplification === "some")) return () => true;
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
  return variable.replaceAll("_", "") === name.replace(/^\./, "dot").replace(/[-._]/g, "").toUpperCase();
}

function mayHaveTypesOf({ opcode, pointees }: CheckedCast, cast: Cast): boolean {
  const fits = (pointee: string | undefined, index: number): boolean =>
    pointee === undefined || /\{\{|\[\[|%\d/.test(pointee) || pointee === cast.pointees[index];
  return opcode === cast.opcode && pointees.every(fits);
}

/** `casts` are those in the code of the function that is checked. */
export function vanishes(checked: CheckedCast, output: Output, casts: readonly Cast[], facts: CodeFacts): boolean {
  const areGone = (some: readonly Cast[]): boolean => some.every(({ replacement }) => replacement !== null);
  const alike = casts.filter((cast) => mayHaveTypesOf(checked, cast));
  if (checked.types === "unsaid") {
    const wasOfPointer = alike.length > 0 || (facts.hasTypedPointers && runsAny(output, CASTERS_OF_POINTERS));
    return wasOfPointer && !facts.hasOtherCasts && areGone(alike);
  }
  if (output.simplification === "all") return true;
  const named = alike.filter((cast) => isNamedAfter(checked, cast));
  if (named.length > 0) return areGone(named);
  // Passes and front ends still make a `getelementptr` with zero indices, and a cast that is meant to do nothing.
  if (checked.opcode !== "bitcast" || checked.types === "same" || !output.isModule) return false;
  // A pass may have copied the cast from another function.
  const copied = facts.casts.filter(
    (cast) => cast.name !== "" && mayHaveTypesOf(checked, cast) && isNamedAfter(checked, cast),
  );
  const hasOwnName = /^(?:\[\[[A-Z_\d]+:%\.\*\]\]|%[-\w.$]+)$/.test(checked.result);
  return areGone(copied) && (hasOwnName || areGone(alike));
}
