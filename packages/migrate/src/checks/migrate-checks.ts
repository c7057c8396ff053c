/** Makes a test's FileCheck lines follow its code. */
import type { Release } from "@wyrm/ir-core";
import type { Cast, CodeFacts } from "../code/facts.ts";
import type { Finding } from "../finding.ts";
import { linesOf } from "../text.ts";
import { vanishes } from "./casts.ts";
import { type Directive, directivesIn, lineOf, lineWithout } from "./directives.ts";
import { doubtAbout } from "./doubts.ts";
import { hasTypedPointer, migratePattern, type Pattern } from "./patterns.ts";
import { runsOf, selectsTypedPointers } from "./run-lines.ts";
import { type Check, migrateStream } from "./stream.ts";
import { outputOf } from "./tools.ts";

/** `text` is `original` with its code migrated, and so has the same checks. */
export function migrateChecks(
  original: string,
  text: string,
  facts: CodeFacts,
  release: Release,
): { text: string; findings: Finding[] } {
  const runs = runsOf(original).map((run) => ({ ...run, output: outputOf(run) }));
  const prefixes = [...new Set(runs.flatMap((run) => run.prefixes))];
  const directives = directivesIn(text, prefixes);
  if (directives.length === 0) return { text, findings: [] };
  const originals = directivesIn(original, prefixes);
  const lineNumbers = new Map(directives.map((directive, at) => [directive, (originals[at] ?? directive).index + 1]));
  const findings: Finding[] = [];
  const report = (directive: Directive, reason: string): void =>
    void findings.push({ line: lineNumbers.get(directive)!, reason });

  // Where the code was opaque already, the tools printed what the checks say.
  const mayBeTyped = !facts.hasOpaquePointers && directives.some(({ pattern }) => hasTypedPointer(pattern));
  const areTyped = facts.hasTypedPointers || mayBeTyped || selectsTypedPointers(original);
  const dialect = { release, hasImplicitTypes: facts.hasImplicitTypes };
  const byFunction = new Map<string | null, Cast[]>([[null, [...facts.casts]]]);
  for (const cast of facts.casts) {
    if (!byFunction.get(cast.functionName)?.push(cast)) byFunction.set(cast.functionName, [cast]);
  }
  const castsOf = (name: string | null): Cast[] => byFunction.get(name) ?? [];

  const patterns = new Map<Directive, Pattern>();
  const results = new Map<Directive, Directive | null>();
  for (const { prefixes: own, output } of runs.filter((run) => run.output.mayHoldIr)) {
    let functionName: string | null = null;
    const checks = directives
      .filter(({ prefix }) => own.includes(prefix))
      .map((directive): Check => {
        const respelled = patterns.get(directive) ?? migratePattern(directive.pattern, dialect, facts, areTyped);
        patterns.set(directive, respelled);
        const named = functionStartedBy(directive);
        functionName = named ?? functionName;
        const { cast } = respelled;
        const isRemovable = cast !== null && directive.kind !== "-NOT" && directive.kind !== "-LABEL";
        const vanished = isRemovable && vanishes(cast, output, castsOf(functionName), facts) ? cast : null;
        return { directive, respelled, functionName, startsFunction: named !== undefined, vanished };
      });
    // FileCheck refuses a test with no checks.
    const isEmptied = checks.length > 0 && checks.every(({ vanished }) => vanished !== null);
    if (isEmptied) report(checks[0]!.directive, "all that this test checks is a cast that is gone");
    const kept = isEmptied ? checks.map((check) => ({ ...check, vanished: null })) : checks;
    for (const [at, { directive: result, problem }] of migrateStream(kept, castsOf).entries()) {
      const check = kept[at]!;
      const { directive } = check;
      const other = results.get(directive);
      if (other === undefined) results.set(directive, result);
      else if ((other && lineOf(other)) !== (result && lineOf(result))) {
        report(directive, "the RUN lines that share this check now need different ones");
        // The stricter of the two stays.
        if (other === null || (result !== null && result.kind === directive.kind)) results.set(directive, result);
      }
      const doubt =
        problem ?? (isEmptied ? null : result && doubtAbout({ check, output, facts, release, isTyped: areTyped }));
      if (doubt !== null) report(directive, doubt);
    }
  }

  const lines = linesOf(text);
  for (const [directive, result] of results) lines[directive.index] = result ? lineOf(result) : lineWithout(directive);
  return { text: lines.join(""), findings };
}

function functionStartedBy({ kind, pattern }: Directive): string | undefined {
  if (kind === "-NOT") return undefined;
  const isHeader = /^define\b/.test(pattern) || /^@[-\w.$]+(?:\(|$)/.test(pattern);
  if (!isHeader && kind !== "-LABEL") return undefined;
  const name = /@(?:"([^"]*)"|([-\w.$]+))/.exec(pattern.replace(/\{\{.*?\}\}/g, " "));
  return name?.[1] ?? name?.[2] ?? (pattern.endsWith(":") ? undefined : /[-\w.$]+(?=['"(]*$)/.exec(pattern)?.[0]);
}
