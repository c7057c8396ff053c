/** Makes a test's FileCheck lines follow its code. */
import type { Release } from "@wyrm/ir-core";
import type { CodeFacts } from "../code/facts.ts";
import type { Finding } from "../finding.ts";
import { linesOf } from "../text.ts";
import { Casts, vanishes } from "./casts.ts";
import { type Directive, directivesIn, isLiteral, lineOf, lineWithout } from "./directives.ts";
import { doubtAbout } from "./doubts.ts";
import { leftoversIn } from "./leftovers.ts";
import { hasTypedPointer, migratePattern, type Pattern, SURE_POINTER } from "./patterns.ts";
import { editImplicitPatterns, runsOf, selectsTypedPointers } from "./run-lines.ts";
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
  const originals = directivesIn(original, prefixes);
  const lineNumbers = new Map(directives.map((directive, at) => [directive, (originals[at] ?? directive).index + 1]));
  const findings: Finding[] = [];
  const report = (directive: Directive, reason: string): void =>
    void findings.push({ line: lineNumbers.get(directive)!, reason });

  // Where the code was opaque already, the tools printed what the checks say.
  const mayBeTyped = !facts.hasOpaquePointers && directives.some(({ pattern }) => hasTypedPointer(pattern));
  const areTyped = facts.hasTypedPointers || mayBeTyped || selectsTypedPointers(original);
  const dialect = { release, hasImplicitTypes: facts.hasImplicitTypes };
  const [all, none] = [new Casts(), new Casts()];
  const byFunction = new Map<string | null, Casts>([[null, all]]);
  for (const cast of facts.casts) {
    if (!byFunction.has(cast.functionName)) byFunction.set(cast.functionName, new Casts());
    for (const name of [cast.functionName, null]) byFunction.get(name)!.add(cast);
  }
  const castsOf = (name: string | null): Casts => byFunction.get(name) ?? none;
  const isAboutIr =
    facts.hasTypedPointers || facts.hasOpaquePointers || directives.some(({ pattern }) => SURE_POINTER.test(pattern));
  const irRuns = runs.filter(({ output }) => output.mayHoldIr && (output.isFromIrTool || isAboutIr));

  const patterns = new Map<Directive, Pattern>();
  const results = new Map<Directive, Directive | null>();
  for (const { prefixes: own, output } of irRuns) {
    let functionName: string | null = null;
    const checks = directives
      .filter(({ prefix }) => own.includes(prefix))
      .map((directive, at, stream): Check => {
        const respelled =
          patterns.get(directive) ?? migratePattern(directive.pattern, dialect, facts, areTyped, isLiteral(directive));
        patterns.set(directive, respelled);
        const named = functionStartedBy(directive);
        functionName = named ?? functionName;
        const { cast } = respelled;
        const hasMoreIndices = cast?.opcode === "getelementptr" && stream[at + 1]?.kind === "-SAME";
        const isRemovable =
          cast !== null && directive.kind !== "-NOT" && directive.kind !== "-LABEL" && !hasMoreIndices;
        const vanished = isRemovable && vanishes(cast, output, castsOf(functionName), all, facts) ? cast : null;
        return { directive, respelled, functionName, startsFunction: named !== undefined, vanished };
      });
    // FileCheck refuses a test with no checks.
    const isEmptied = checks.length > 0 && checks.every(({ vanished }) => vanished !== null);
    if (isEmptied) report(checks[0]!.directive, "all that this test checks is a cast that is gone");
    else
      for (const { directive } of lastOfEmptiedFunctions(checks))
        report(directive, "all that is checked in this function is a cast that is gone");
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
        problem ??
        (isEmptied ? null : result && doubtAbout({ check, output, facts, casts: all, release, isTyped: areTyped }));
      if (doubt !== null) report(directive, doubt);
    }
  }

  const lines = linesOf(text);
  for (const [directive, result] of results) lines[directive.index] = result ? lineOf(result) : lineWithout(directive);
  const followed = new Set([...results.keys()].map((directive) => lineNumbers.get(directive)!));
  const respell = (pattern: string): string =>
    irRuns.length === 0 ? pattern : migratePattern(pattern, dialect, facts, areTyped, false).text;
  return {
    text: editImplicitPatterns(lines.join(""), respell),
    findings: [...findings, ...leftoversIn(original, followed, release)],
  };
}

function lastOfEmptiedFunctions(checks: readonly Check[]): Check[] {
  let isEmpty = false;
  return checks.filter(({ directive, startsFunction, vanished }, at) => {
    isEmpty = startsFunction || (isEmpty && (vanished !== null || directive.kind === "-SAME"));
    return isEmpty && vanished !== null && (checks[at + 1]?.startsFunction ?? true);
  });
}

function functionStartedBy({ kind, pattern }: Directive): string | undefined {
  if (kind === "-NOT") return undefined;
  const isHeader = /^define\b/.test(pattern) || /^@[-\w.$]+(?:\(|$)/.test(pattern);
  if (!isHeader && kind !== "-LABEL") return undefined;
  const name = /@(?:"([^"]*)"|([-\w.$]+))/.exec(pattern.replace(/\{\{.*?\}\}/g, " "));
  return name?.[1] ?? name?.[2] ?? (pattern.endsWith(":") ? undefined : /[-\w.$]+(?=['"(]*$)/.exec(pattern)?.[0]);
}
