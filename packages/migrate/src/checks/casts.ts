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

function mayHaveTypesOf({ opcode, pointees }: CheckedCast, cast: Cast): boolean {
  const fits = (pointee: string | undefined, index: number): boolean =>
    pointee === undefined || /\{\{|\[\[|%\d/.test(pointee) || pointee === cast.pointees[index];
  return opcode === cast.opcode && pointees.every(fits);
}

type Fate = "none" | "gone" | "kept";

const UNNAMED = "%";
const ANY = "";

/** What a check may call a cast: its name, or the variable that LLVM's update scripts make of that. */
function keysOf({ name }: Cast): string[] {
  return name === "" ? [UNNAMED] : [`%${name}`, name.replace(/^\./, "dot").replace(/[-._]/g, "").toUpperCase()];
}

function keysIn({ result }: CheckedCast): string[] {
  const variable = variableIn(result);
  if (variable === undefined) return result === "" ? [] : [/^%\d+$/.test(result) ? UNNAMED : result];
  return [variable.replaceAll("_", ""), ...(/^TMP\d+$/.test(variable) ? [UNNAMED] : [])];
}

/** The casts in the code of one function, or of all. */
export class Casts {
  /** The name of each that is gone, and of what took its place. */
  readonly replacements = new Map<string, string>();
  isAnyKept = false;
  private readonly byKey = new Map<string, Cast[]>();
  private readonly fates = new Map<string, Fate>();

  add(cast: Cast): void {
    for (const key of [ANY, ...keysOf(cast)]) if (!this.byKey.get(key)?.push(cast)) this.byKey.set(key, [cast]);
    if (cast.replacement === null) this.isAnyKept = true;
    else if (cast.name !== "") this.replacements.set(`%${cast.name}`, cast.replacement);
  }

  /** What became of those that have one of the keys, and may have the check's types. */
  fateOf(checked: CheckedCast, keys: readonly string[]): Fate {
    const fates = keys.map((key) => {
      const question = [key, checked.opcode, ...checked.pointees].join("\n");
      if (!this.fates.has(question)) {
        const alike = this.byKey.get(key)?.filter((cast) => mayHaveTypesOf(checked, cast)) ?? [];
        const isKept = alike.some(({ replacement }) => replacement === null);
        this.fates.set(question, isKept ? "kept" : alike.length > 0 ? "gone" : "none");
      }
      return this.fates.get(question);
    });
    return fates.includes("kept") ? "kept" : fates.includes("gone") ? "gone" : "none";
  }
}

/** `own` are the casts of the function that is checked. */
export function vanishes(checked: CheckedCast, output: Output, own: Casts, all: Casts, facts: CodeFacts): boolean {
  if (checked.types === "unsaid") {
    const fate = own.fateOf(checked, [ANY]);
    const wasOfPointer = fate !== "none" || (facts.hasTypedPointers && runsAny(output, CASTERS_OF_POINTERS));
    return wasOfPointer && !facts.hasOtherCasts && fate !== "kept";
  }
  if (output.simplification === "all") return true;
  const keys = keysIn(checked);
  const named = own.fateOf(checked, keys);
  if (named !== "none") return named === "gone";
  // Passes and front ends still make a `getelementptr` with zero indices, and a cast that is meant to do nothing.
  if (checked.opcode !== "bitcast" || checked.types === "same" || !output.isModule) return false;
  // A pass may have copied the cast from another function.
  const copied = all.fateOf(
    checked,
    keys.filter((key) => key !== UNNAMED),
  );
  const hasOwnName = /^(?:\[\[[A-Z_\d]+:%\.\*\]\]|%[-\w.$]+)$/.test(checked.result);
  return copied !== "kept" && (hasOwnName || own.fateOf(checked, [ANY]) !== "kept");
}
